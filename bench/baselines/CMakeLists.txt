# What bench/run.py compares Weft with. None of these uses Weft.
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(BENCH_HDF5 REQUIRED IMPORTED_TARGET hdf5)

function(weft_add_baseline name)
  add_executable(bench_${name} ${name}.c)
  target_link_libraries(bench_${name} PRIVATE ${ARGN})
  set_target_properties(bench_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

weft_add_baseline(make_frd PkgConfig::ISAL)
weft_add_baseline(read_parallel Threads::Threads)
weft_add_baseline(write_hdf5 PkgConfig::BENCH_HDF5)
weft_add_baseline(write_plain)
if(WEFT_HAS_CUDA)
  weft_add_baseline(copy_pinned CUDA::cudart_static)
endif()
