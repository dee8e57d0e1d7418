# Compiles kernels once per backend. This file is also part of the installed package, so it reads
# only WEFT_HAS_CUDA, WEFT_CUDA_ARCHITECTURES and WEFT_CUDA_COMPILER.
#
# weft_add_kernels(<target> <header>...)
#   Adds the kernels of each header to the target. A header named *.hpp is C++17.
# weft_add_device_library(<target> <source>...)
#   Makes a static library of WEFT_LIBRARY_FUNCTIONs, which host code and kernels can call.
# weft_link_device_library(<target> <library>...)
#   Lets the target's kernels call them.

# CMake enables a language per directory and never inside a function, hence the macros.
macro(weft_enable_cuda_)
  if(WEFT_HAS_CUDA AND NOT CMAKE_CUDA_COMPILER_LOADED)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
      set(CMAKE_CUDA_ARCHITECTURES ${WEFT_CUDA_ARCHITECTURES})
    endif()
    if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX} AND EXISTS "${WEFT_CUDA_COMPILER}")
      set(CMAKE_CUDA_COMPILER ${WEFT_CUDA_COMPILER} CACHE FILEPATH "The CUDA compiler")
    endif()
    enable_language(CUDA)
  endif()
endmacro()

macro(weft_add_kernels target)
  weft_enable_cuda_()
  weft_add_kernel_sources_(${target} ${ARGN})
endmacro()

macro(weft_add_device_library target)
  weft_enable_cuda_()
  weft_add_library_sources_(${target} ${ARGN})
endmacro()

function(weft_link_device_library target)
  target_link_libraries(${target} PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
endfunction()

# No fused multiply-add, so that every backend gives the same bits; and a launch with a pointer of
# the wrong type is an error, which in C it need not be. nvcc may call constexpr functions, which is
# how <cmath> defines calls such as copysign(x, 1).
function(weft_set_kernel_options_ target)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:C,CXX>:-ffp-contract=off>
    "$<$<COMPILE_LANGUAGE:C>:-Werror=incompatible-pointer-types;-Werror=int-conversion>"
    "$<$<COMPILE_LANGUAGE:C>:-Werror=pointer-sign>"
    $<$<COMPILE_LANG_AND_ID:C,GNU>:-Werror=discarded-qualifiers>)
  if(WEFT_HAS_CUDA)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-Xcompiler=-ffp-contract=off>"
      $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
    get_target_property(architectures ${target} CUDA_ARCHITECTURES)
    if(NOT architectures)
      set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
    endif()
    set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY Static)
  endif()
endfunction()

# Adds a source that holds `preamble` and includes `file`, and names it in `wrapper`.
function(weft_wrap_ target file suffix preamble)
  cmake_path(ABSOLUTE_PATH file NORMALIZE)
  cmake_path(GET file STEM stem)
  string(MD5 hash "${file}")
  string(SUBSTRING ${hash} 0 6 hash)
  set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels/${stem}.${hash}.${suffix})
  file(CONFIGURE OUTPUT ${wrapper} CONTENT "@preamble@\n#include \"@file@\"\n" @ONLY)
  target_sources(${target} PRIVATE ${wrapper})
  set(wrapper ${wrapper} PARENT_SCOPE)
endfunction()

# Options for one source of kernels. Nothing reads errno or the floating-point flags, and a loop
# vectorises only if the compiler knows that. A project that asks for no optimisation level gets one.
function(weft_set_source_options_ target source language)
  set(options ${ARGN})
  if(NOT language STREQUAL CUDA)
    list(APPEND options -fno-math-errno -fno-trapping-math)
  endif()
  # At -O2, GCC would vectorise no loop of unknown length.
  if(CMAKE_${language}_COMPILER_ID STREQUAL GNU)
    list(APPEND options -ftree-vectorize)
  endif()
  get_target_property(given ${target} COMPILE_OPTIONS)
  if(NOT "${given} ${CMAKE_${language}_FLAGS}" MATCHES "(^|[ ;:])-O")
    list(APPEND options $<$<CONFIG:>:-O3>)
  endif()
  set_property(SOURCE ${source} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS ${options})
endfunction()

function(weft_add_kernel_sources_ target)
  weft_set_kernel_options_(${target})
  include(CheckCCompilerFlag)
  set(poison_locals -ftrivial-auto-var-init=pattern)
  check_c_compiler_flag(${poison_locals} WEFT_CAN_POISON_LOCALS)
  if(NOT WEFT_CAN_POISON_LOCALS)
    set(poison_locals "")
  endif()
  # The compiler names only the calls that it keeps: see <weft/kernel/text.h>.
  set(keep_calls memchr memcmp memmove strcat strchr strcmp strcpy strlen strncat strncmp strncpy
                 strnlen strrchr strstr)
  list(TRANSFORM keep_calls PREPEND -fno-builtin-)
  foreach(header IN LISTS ARGN)
    set(language C)
    set(suffix c)
    set(preamble "#include <weft/kernel.h>")
    if(header MATCHES "\\.hpp$")
      weft_use_cxx_(${target} ${header})
      set(language CXX)
      set(suffix cpp)
      string(PREPEND preamble "#define WEFT_WRITTEN_IN_CXX_\n")
    endif()
    set(for_cpu "#define WEFT_FOR_CPU_")
    if(WEFT_HAS_CUDA)
      weft_wrap_(${target} ${header} cuda.cu "#define WEFT_FOR_CUDA_\n${preamble}")
      if(language STREQUAL CXX)
        # nvcc warns of Eigen's defaulted functions, which are harmless. Of a call to a function
        # that a GPU lacks it only warns, and drops the code.
        weft_set_source_options_(${target} ${wrapper} CUDA --diag-suppress=20012 --diag-error=20011,20014)
      endif()
      string(APPEND for_cpu "\n#define WEFT_WITH_CUDA_")
    endif()
    weft_wrap_(${target} ${header} cpu.${suffix} "${for_cpu}\n${preamble}")
    weft_set_source_options_(${target} ${wrapper} ${language})
    weft_wrap_(${target} ${header} sim.${suffix} "#define WEFT_FOR_SIM_\n${preamble}")
    weft_set_source_options_(${target} ${wrapper} ${language} ${poison_locals} ${keep_calls})
  endforeach()
endfunction()

function(weft_use_cxx_ target header)
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "${header} is C++, so the project needs that language: project(... C CXX)")
  endif()
  target_compile_features(${target} PRIVATE cxx_std_17)
  if(WEFT_HAS_CUDA)
    target_compile_features(${target} PRIVATE cuda_std_17)
  endif()
endfunction()

function(weft_add_library_sources_ target)
  add_library(${target} STATIC)
  target_link_libraries(${target} PUBLIC Weft::device)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CUDA_SEPARABLE_COMPILATION ON)
  weft_set_kernel_options_(${target})
  target_compile_definitions(${target} PRIVATE WEFT_FOR_LIBRARY_)
  foreach(source IN LISTS ARGN)
    if(WEFT_HAS_CUDA) # nvcc compiles the host's copy as well
      weft_wrap_(${target} ${source} cu "")
      weft_set_source_options_(${target} ${wrapper} CUDA)
    else()
      target_sources(${target} PRIVATE ${source})
      weft_set_source_options_(${target} ${source} C)
    endif()
  endforeach()
endfunction()
