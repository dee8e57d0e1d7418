file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
weft_add_package(expressions SOURCES ${sources} USES weft_algorithms)
weft_add_kernels(weft_expressions src/run/kernels.h)
weft_set_source_options_(weft_expressions src/run/tiles.c C)
