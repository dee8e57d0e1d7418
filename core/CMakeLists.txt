pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

weft_add_package(core USES weft_dataformats PRIVATE PkgConfig::YAML ${CMAKE_DL_LIBS} Threads::Threads)
target_compile_definitions(weft_core PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
add_subdirectory(src/config)
