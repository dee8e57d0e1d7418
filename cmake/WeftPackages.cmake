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

# Adds every folder here that has a CMakeLists.txt.
function(weft_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
