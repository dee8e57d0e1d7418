# libweft: the framework's packages in one shared library, above libweft_device.
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
add_library(weft SHARED src/builtins.c src/count_filter.c src/empty.c src/lumi_mask.c src/prescale.c
                        src/harness/harness.c src/harness/modules.c)
weft_add_kernels(weft src/count_filter_kernels.h)
add_library(Weft::weft ALIAS weft)
target_compile_definitions(weft PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_include_directories(weft PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(weft PUBLIC weft_device PRIVATE $<BUILD_INTERFACE:PkgConfig::JANSSON>)
weft_publish_library(weft dataformats core algorithms expressions services io exchange pixel library)

foreach(package dataformats core algorithms expressions services io exchange pixel)
  target_link_libraries(weft PRIVATE $<BUILD_INTERFACE:weft_${package}>)
  target_include_directories(weft PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${package}/include>)
endforeach()
