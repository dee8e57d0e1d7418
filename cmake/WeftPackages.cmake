# weft_add_package(<name> SOURCES <file>... [USES <target>...] [PRIVATE <target>...])
#
# A package is an object library, weft_<name>, that sees only the headers of what it USES. That
# keeps the dependencies one-way, although several packages share one shared library.
function(weft_add_package name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;PRIVATE")
  add_library(weft_${name} OBJECT ${arg_SOURCES})
  target_include_directories(weft_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/include PRIVATE src)
  target_link_libraries(weft_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
endfunction()

# weft_publish_library(<target> <package>...)
#
# Gives a shared library its SONAME and symbol versions. The packages' headers, but for those under
# internal/, are its public interface.
function(weft_publish_library target)
  list(TRANSFORM ARGN REPLACE ".+" ${PROJECT_SOURCE_DIR}/\\0/include/weft/*.h OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${patterns})
  list(FILTER headers EXCLUDE REGEX /weft/internal/)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  set(generator ${PROJECT_SOURCE_DIR}/cmake/WeftSymbols.cmake)
  add_custom_command(OUTPUT ${script} DEPENDS ${headers} ${generator} VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DHEADERS=${headers}" -DABI=${weft_abi} -DVERSION=${PROJECT_VERSION}
            -DOUTPUT=${script} -P ${generator})
  target_sources(${target} PRIVATE ${script})
  target_link_options(${target} PRIVATE $<HOST_LINK:LINKER:--version-script=${script}>)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${script} WEFT_HEADERS "${headers}"
    SOVERSION ${weft_abi})
  if(NOT SKBUILD) # a wheel has no symbolic links
    set_target_properties(${target} PROPERTIES VERSION ${weft_abi}.${PROJECT_VERSION})
  endif()
endfunction()

# Adds every folder here that has a CMakeLists.txt.
function(weft_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
