weft_add_package(algorithms SOURCES src/jagged.c src/order.c src/reduce.c src/tables.c USES weft_core)
weft_add_kernels(weft_algorithms src/kernels.h)
