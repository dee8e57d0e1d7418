# weft_add_plugin(<name> SOURCES <file>... [KERNELS <header>...]
#                 [CUDA_SOURCES <file>...] [CUDA_LIBRARIES <target>...])
#
# Builds lib<name>.so, with its kernels for every backend that this Weft has. If cuda is one of them,
# the sources see WEFT_HAS_CUDA defined; if not, CUDA_SOURCES and CUDA_LIBRARIES (such as
# CUDA::cufft) are left out. <name> is an ordinary target. This file is part of the installed package.

# A macro, since CMake cannot enable a language inside a function.
macro(weft_add_plugin name)
  weft_enable_cuda_()
  weft_add_plugin_target_(${name} ${ARGN})
endmacro()

function(weft_add_plugin_target_ name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;CUDA_SOURCES;CUDA_LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "weft_add_plugin(${name}) takes SOURCES <file>..., and then any of KERNELS, "
                        "CUDA_SOURCES and CUDA_LIBRARIES")
  endif()

  add_library(${name} MODULE ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE Weft::weft m)
  set_target_properties(${name} PROPERTIES
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
  if(CMAKE_CXX_COMPILER_LOADED)
    target_compile_features(${name} PRIVATE cxx_std_17)
  endif()
  weft_add_kernels(${name} ${arg_KERNELS})
  if(NOT WEFT_HAS_CUDA)
    return()
  endif()

  target_compile_definitions(${name} PRIVATE WEFT_HAS_CUDA)
  if(arg_CUDA_SOURCES OR arg_CUDA_LIBRARIES)
    find_package(CUDAToolkit REQUIRED)
    target_sources(${name} PRIVATE ${arg_CUDA_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_CUDA_LIBRARIES} CUDA::cudart_static)
  endif()
endfunction()
