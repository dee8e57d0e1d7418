pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

# A folder may include only itself and those before it.
set(layers registry config memory graph environment store batch api scheduler job)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS src/*.h)
set(check ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake)
add_custom_command(OUTPUT layers_checked
  COMMAND ${CMAKE_COMMAND} "-DLAYERS=${layers}" -DROOT=${CMAKE_CURRENT_SOURCE_DIR}/src -P ${check}
  COMMAND ${CMAKE_COMMAND} -E touch layers_checked
  DEPENDS ${sources} ${headers} ${check}
  COMMENT "Checking the layers of core/src"
  VERBATIM)

weft_add_package(core
  SOURCES ${sources} layers_checked
  USES weft_dataformats
  PRIVATE PkgConfig::YAML ${CMAKE_DL_LIBS} Threads::Threads)
weft_add_kernels(weft_core src/memory/reshape_kernels.h)
target_compile_definitions(weft_core PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
