cmake_minimum_required(VERSION 3.22)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
project(HotPixels C)

set(WEFT_GIT_URL "" CACHE STRING "Build Weft from this repository, in place of an installed one")
set(WEFT_GIT_TAG main CACHE STRING "Its branch, tag or commit")
if(WEFT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(weft GIT_REPOSITORY ${WEFT_GIT_URL} GIT_TAG ${WEFT_GIT_TAG})
  FetchContent_MakeAvailable(weft)
elseif(NOT TARGET Weft::weft) # it exists when this is built as part of Weft
  find_package(Weft 0.1 REQUIRED)
endif()

weft_add_plugin(hot_pixels
  SOURCES plugin.c hot_pixels.c hot_filter.c adc_histogram.c
  KERNELS hot_kernels.h adc_kernels.h
  CUDA_SOURCES adc_sum.c adc_sum.cu)

enable_testing()
add_executable(test_hot_pixels test_hot_pixels.c)
target_link_libraries(test_hot_pixels PRIVATE Weft::weft)
foreach(backend cpu sim cuda)
  add_test(NAME hot_pixels.${backend} COMMAND test_hot_pixels $<TARGET_FILE:hot_pixels> ${backend})
  set_tests_properties(hot_pixels.${backend} PROPERTIES SKIP_RETURN_CODE 77 LABELS ${backend})
endforeach()
