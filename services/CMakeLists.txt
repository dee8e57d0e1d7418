weft_add_package(services SOURCES src/types.c USES weft_core)
