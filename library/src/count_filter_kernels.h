#ifndef WEFT_COUNT_FILTER_KERNELS_H
#define WEFT_COUNT_FILTER_KERNELS_H

#include <weft/events.h>
#include <weft/kernel.h>

/* A table with one row per event has no offsets. */
WEFT_KERNEL(decide_by_rows, (const uint32_t *, offsets), (uint32_t, fewest), (uint32_t, most),
            (weft_decisions_out, out)) {
  WEFT_FOR_ELEMENTS(e, out.events) {
    uint32_t rows = offsets ? offsets[e + 1] - offsets[e] : 1;
    out.pass[e] = rows >= fewest && rows <= most;
  }
}

#endif
