# What bench/run.py compares Weft with. None of these uses Weft.
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(BENCH_HDF5 REQUIRED IMPORTED_TARGET hdf5)
find_package(ZLIB REQUIRED)

function(weft_add_baseline name)
  file(GLOB source ${name}.c ${name}.cu)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE ${ARGN})
  set_target_properties(bench_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

weft_add_baseline(make_frd PkgConfig::ISAL)
weft_add_baseline(read_parallel Threads::Threads)
weft_add_baseline(write_plain)
weft_add_baseline(zlib_alone PkgConfig::BENCH_HDF5 ZLIB::ZLIB)
if(WEFT_HAS_CUDA)
  weft_add_baseline(copy_pinned CUDA::cudart_static)
  weft_add_baseline(tiny_graph)
endif()

add_library(bench_drop_writes MODULE drop_writes.c)
set_target_properties(bench_drop_writes PROPERTIES C_VISIBILITY_PRESET default PREFIX ""
  OUTPUT_NAME drop_writes LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
