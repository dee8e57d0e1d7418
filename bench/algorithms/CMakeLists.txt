add_executable(algorithms_bench algorithms_bench.c)
target_link_libraries(algorithms_bench PRIVATE Weft::weft)
if(WEFT_HAS_CUDA)
  # CUB's sorts take nvcc minutes, so this is built only when it is asked for.
  set_target_properties(algorithms_bench PROPERTIES EXCLUDE_FROM_ALL ON)
  target_sources(algorithms_bench PRIVATE cub_sort.cu)
  target_compile_definitions(algorithms_bench PRIVATE WITH_CUDA)
endif()
