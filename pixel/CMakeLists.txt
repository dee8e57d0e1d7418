weft_add_package(pixel SOURCES src/types.c USES weft_core)
