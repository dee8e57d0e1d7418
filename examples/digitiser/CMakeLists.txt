cmake_minimum_required(VERSION 3.22)
project(digitiser LANGUAGES C)
if(NOT TARGET Weft::weft)
  find_package(Weft REQUIRED)
endif()

weft_add_plugin(digitiser SOURCES baseline.c plugin.c source.c KERNELS baseline_kernels.h)

# A plugin of its own, so that the first also loads on a machine with no cuFFT.
if(WEFT_HAS_CUDA)
  find_package(CUDAToolkit REQUIRED)
  if(TARGET CUDA::cufft)
    weft_add_plugin(digitiser_fft SOURCES fft.c KERNELS fft_kernels.h CUDA_LIBRARIES CUDA::cufft)
  endif()
endif()
