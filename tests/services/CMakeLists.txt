weft_add_python_test(services BACKENDS sim cuda)

if(WEFT_HAS_CUDA)
  add_library(nvtx_recorder MODULE nvtx_recorder.c)
  target_include_directories(nvtx_recorder SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  weft_add_python_test(nvtx)
endif()
