set(all cpu sim cuda)

weft_add_test(language KERNELS language_kernels.h BACKENDS ${all})
if(WEFT_HAS_CUDA)
  target_sources(test_backends_language PRIVATE language_variant.cu)
endif()
