/* The kernels of loop_kernels.h as tables, which end with a loop that has no name. */
#ifndef BENCH_LOOPS_H
#define BENCH_LOOPS_H

#include <weft/stream.h>

typedef struct loop {
  const char *name;
  size_t item; /* the size of a float or a double */
  weft_status (*launch)(weft_stream *stream, uint32_t groups, const void *x, void *out, uint32_t n,
                        int calls);
} loop;

extern const loop weft_loops[], platform_loops[];

enum { MANY_CALLS = 32 };

#endif
