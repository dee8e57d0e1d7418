set(all cpu sim cuda)

weft_add_test(language KERNELS language_kernels.h BACKENDS ${all})
if(WEFT_HAS_CUDA)
  target_sources(test_backends_language PRIVATE language_variant.cu)
endif()

add_library(test_order_kernels OBJECT)
target_link_libraries(test_order_kernels PUBLIC Weft::device Threads::Threads)
weft_add_kernels(test_order_kernels order_kernels.h)

weft_add_test(opening)
weft_add_test(sim KERNELS mistaken_kernels.h USES test_order_kernels BACKENDS sim)
foreach(name IN ITEMS memory streams task_graphs tasks)
  weft_add_test(${name} USES test_order_kernels BACKENDS ${all})
endforeach()
weft_add_test(text KERNELS text_kernels.h BACKENDS ${all})
weft_add_test(algorithms BACKENDS ${all})

weft_add_device_library(test_response library/response.c)
weft_add_test(library KERNELS library/by_element_kernels.h library/by_lane_kernels.h BACKENDS ${all})
weft_link_device_library(test_backends_library test_response)

add_library(test_wrong_launch OBJECT EXCLUDE_FROM_ALL wrong_launch.c)
target_link_libraries(test_wrong_launch PRIVATE Weft::device)
target_compile_options(test_wrong_launch PRIVATE -Wno-error)
set_target_properties(test_wrong_launch PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
weft_add_kernels(test_wrong_launch)
weft_register_test(wrong_launch "" ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target test_wrong_launch)
set_tests_properties(backends.wrong_launch PROPERTIES
  RUN_SERIAL ON PASS_REGULAR_EXPRESSION "error[^\n]*incompatible.pointer")

foreach(backend IN LISTS all)
  add_test(NAME backends.stencil.${backend} COMMAND stencil ${backend})
  set_tests_properties(backends.stencil.${backend} PROPERTIES
    LABELS ${backend} SKIP_REGULAR_EXPRESSION "no usable GPU")
endforeach()
