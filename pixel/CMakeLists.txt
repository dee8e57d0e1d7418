weft_add_package(pixel USES weft_core SOURCES
  src/types.c src/conditions/files.c src/conditions/providers.c src/unpack/module.c
  src/unpack/avx2.c src/unpack/avx512.c src/cluster/avx2.c src/cluster/avx512.c
  src/cluster/labels.c src/cluster/module.c src/cluster/serial.c)
weft_add_kernels(weft_pixel
  src/unpack/parallel.h src/unpack/serial.h src/cluster/parallel.h src/cluster/calibrate.h
  src/cluster/sums.h)

add_subdirectory(generator)
