weft_add_package(dataformats SOURCES src/compare.c src/schema.c src/values.c USES weft_device PRIVATE m)
