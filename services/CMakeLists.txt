pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

weft_add_package(services
  SOURCES src/device_setup.c src/json_file.c src/memory_monitor.c src/names.c src/nvtx.c
          src/services.c src/spans.c src/timeline.c src/timing.c src/trace.c src/types.c
  USES weft_core
  PRIVATE PkgConfig::JANSSON Threads::Threads ${CMAKE_DL_LIBS})

# NVTX is only headers, which come with the CUDA toolkit.
if(WEFT_HAS_CUDA)
  target_include_directories(weft_services SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(weft_services PRIVATE WEFT_WITH_NVTX)
endif()
