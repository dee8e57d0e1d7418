set(all cpu sim cuda)

weft_add_test(language KERNELS language_kernels.h BACKENDS ${all})
if(WEFT_HAS_CUDA)
  target_sources(test_backends_language PRIVATE language_variant.cu)
endif()

add_library(test_order_kernels OBJECT)
target_link_libraries(test_order_kernels PUBLIC Weft::device Threads::Threads)
weft_add_kernels(test_order_kernels order_kernels.h)

weft_add_test(opening)
weft_add_test(sim USES test_order_kernels BACKENDS sim)
foreach(name IN ITEMS memory streams task_graphs tasks)
  weft_add_test(${name} USES test_order_kernels BACKENDS ${all})
endforeach()
weft_add_test(algorithms BACKENDS ${all})

weft_add_device_library(test_response library/response.c)
weft_add_test(library KERNELS library/by_element_kernels.h library/by_lane_kernels.h BACKENDS ${all})
weft_link_device_library(test_backends_library test_response)
