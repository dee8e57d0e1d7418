add_library(pixel_test_support STATIC fixture.c reference.c)
target_include_directories(pixel_test_support PUBLIC
  ${PROJECT_SOURCE_DIR}/pixel/src ${PROJECT_SOURCE_DIR}/pixel/generator/src)
target_link_libraries(pixel_test_support PUBLIC weft_test_support weft_pixel_generator)

weft_add_test(conditions USES pixel_test_support)
weft_add_test(unpack USES pixel_test_support BACKENDS cpu sim cuda)
weft_add_test(cluster USES pixel_test_support BACKENDS cpu sim cuda)
weft_add_python_test(reference_data BACKENDS cpu sim cuda)
weft_add_python_test(commands)
