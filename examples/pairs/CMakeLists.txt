cmake_minimum_required(VERSION 3.22)
project(pairs LANGUAGES C)
if(NOT TARGET Weft::weft)
  find_package(Weft REQUIRED)
endif()

weft_add_plugin(pairs SOURCES hits.c pairs.c plugin.c KERNELS kernels.h)
