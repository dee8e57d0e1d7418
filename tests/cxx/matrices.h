#ifndef MATRICES_H
#define MATRICES_H

#include <weft/stream.h>

/* Each case has a square matrix, by columns. */
enum { SIDE = 8, ITEMS = SIDE * SIDE };

typedef struct outcome {
  float square[ITEMS], sum, inverse[16], sines[SIDE];
  float method, of_float, length, has_text;
  double of_double, mixed_length;
} outcome;

WEFT_EXTERN weft_status launch_algebra(weft_stream *stream, const float *matrices, outcome *out,
                                       uint32_t n);

#endif
