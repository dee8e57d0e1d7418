cmake_minimum_required(VERSION 3.22)
project(noisy_pixels LANGUAGES C)
if(NOT TARGET Weft::weft)
  find_package(Weft REQUIRED)
endif()

weft_add_plugin(noisy_pixels SOURCES count.c find.c lookup.c plugin.c KERNELS kernels.h)
