# weft_add_kernels()
