cmake_minimum_required(VERSION 3.22)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
project(Skim C)

if(NOT TARGET Weft::weft) # it exists when this is built as part of Weft
  find_package(Weft 0.1 REQUIRED)
endif()

weft_add_plugin(skim SOURCES fed_errors.c KERNELS fed_error_kernels.h)
