include(WeftTesting)

add_library(weft_test_support STATIC support/support.c)
target_include_directories(weft_test_support PUBLIC support)
target_link_libraries(weft_test_support PUBLIC Weft::device PkgConfig::CMOCKA m)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
