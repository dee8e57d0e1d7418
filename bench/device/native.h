/* The kernels of bench_kernels.h, written and launched in plain CUDA. */
#ifndef BENCH_NATIVE_H
#define BENCH_NATIVE_H

#include <weft/stream.h>

enum { MOST_CHAINS = 16 };

WEFT_EXTERN weft_status native_add_scaled(weft_stream *stream, float *y, const float *x, float a,
                                          uint32_t n);

/* Launch i goes to stream and counter i % chains. */
WEFT_EXTERN weft_status native_ticks(weft_stream **streams, uint32_t *counters, int chains,
                                     int launches);

#endif
