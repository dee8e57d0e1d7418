pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)

weft_add_package(io
  SOURCES src/deflate/deflation.c src/deflate/inflation.c src/deflate/runs.c src/discard.c
          src/input_file.c src/types.c
  USES weft_core PRIVATE PkgConfig::ISAL Threads::Threads)
weft_add_kernels(weft_io src/deflate/deflate_kernels.h src/deflate/inflate_kernels.h)
add_subdirectory(src/hdf5)
add_subdirectory(src/raw)

# io/ uses no more of core/ than a plugin can, so each of core's internal headers is an error here.
set(core_headers ${PROJECT_SOURCE_DIR}/core/include)
set(off_limits ${CMAKE_CURRENT_BINARY_DIR}/off_limits)
file(GLOB internal CONFIGURE_DEPENDS RELATIVE ${core_headers} ${core_headers}/weft/internal/*.h)
file(REMOVE_RECURSE ${off_limits})
foreach(header IN LISTS internal)
  file(WRITE ${off_limits}/${header} "#error \"io/ may not include ${header}, which is core's own\"\n")
endforeach()
target_include_directories(weft_io BEFORE PRIVATE ${off_limits})
