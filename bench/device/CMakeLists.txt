add_executable(device_bench device_bench.c)
target_link_libraries(device_bench PRIVATE Weft::device)
# Where a short loop happens to start can change its speed by more than what is measured here.
target_compile_options(device_bench PRIVATE $<$<COMPILE_LANGUAGE:C>:-falign-loops=64>)
weft_add_kernels(device_bench bench_kernels.h)
if(WEFT_HAS_CUDA)
  target_sources(device_bench PRIVATE native.cu)
  target_compile_definitions(device_bench PRIVATE WITH_CUDA)
endif()
