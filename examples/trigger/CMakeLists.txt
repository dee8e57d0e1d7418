cmake_minimum_required(VERSION 3.22)
project(trigger LANGUAGES C)
if(NOT TARGET Weft::weft)
  find_package(Weft REQUIRED)
endif()

weft_add_plugin(trigger
  SOURCES hits.c doublets.c quadruplets.c fit.c plugin.c
  KERNELS hit_kernels.h doublet_kernels.h quadruplet_kernels.h fit_kernels.h)
