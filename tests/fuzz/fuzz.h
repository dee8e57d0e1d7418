/* What the fuzz targets share. */
#ifndef WEFT_FUZZ_H
#define WEFT_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/status.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                                         \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      fprintf(stderr, "%s:%d: not true: %s\nlast message: %s\n", __FILE__, __LINE__, #condition,   \
              weft_message());                                                                     \
      abort();                                                                                     \
    }                                                                                              \
  } while (0)

#endif
