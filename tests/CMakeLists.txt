include(WeftTesting)

add_library(weft_test_support STATIC support/support.c)
target_include_directories(weft_test_support PUBLIC support)
target_link_libraries(weft_test_support PUBLIC Weft::device PkgConfig::CMOCKA m)

weft_add_subfolders()
