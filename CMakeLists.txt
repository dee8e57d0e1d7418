cmake_minimum_required(VERSION 3.22)
project(Weft VERSION 0.1.0 LANGUAGES C DESCRIPTION "Chains of modules over detector events, on CPUs and GPUs")

option(WEFT_CUDA "Build the cuda backend if nvcc is found" ON)
option(WEFT_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_WERROR "Treat compiler warnings as errors" OFF)
set(WEFT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(WeftCompiler)
include(WeftCuda)
include(WeftKernels)
include(WeftPackages)

add_subdirectory(utilities)
add_subdirectory(backends)

if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
