weft_add_package(dataformats SOURCES src/binning.c src/bins.c
  src/compare.c src/copy.c src/schema.c src/values.c src/view.c
  USES weft_device PRIVATE m)
