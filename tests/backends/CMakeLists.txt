weft_add_test(language KERNELS language_kernels.h BACKENDS cpu)
