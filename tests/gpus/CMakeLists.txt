# Machines that we do not have. Each test links its own copy of the device library, and replaces
# some calls of the CUDA runtime in it.
if(NOT WEFT_HAS_CUDA)
  return()
endif()

function(replace_calls name)
  list(TRANSFORM ARGN PREPEND LINKER:--wrap=)
  target_link_options(test_gpus_${name} PRIVATE ${ARGN})
  target_sources(test_gpus_${name} PRIVATE $<TARGET_OBJECTS:weft_device>)
  target_link_libraries(test_gpus_${name} PRIVATE weft_utilities CUDA::cudart_static stdc++)
endfunction()

weft_add_test(shared_node SOURCES fake_node.c USES Weft::weft)
replace_calls(shared_node cudaGetDeviceCount cudaDeviceGetAttribute cudaGetDevice cudaSetDevice
  cudaMalloc cudaFree cudaHostAlloc cudaFreeHost cudaHostRegister cudaHostUnregister
  cudaGetDeviceProperties cudaGetDeviceProperties_v2 cudaMemGetInfo
  cudaMemcpyAsync cudaStreamSynchronize gpu_probe_launch)

weft_add_test(pinning BACKENDS cuda)
replace_calls(pinning cudaHostRegister)
