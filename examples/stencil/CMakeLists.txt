add_executable(stencil stencil.c)
target_link_libraries(stencil PRIVATE Weft::device)
weft_add_kernels(stencil stencil_kernels.h)
