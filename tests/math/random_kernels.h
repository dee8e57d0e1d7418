#ifndef RANDOM_KERNELS_H
#define RANDOM_KERNELS_H

#include <weft/random.h>

typedef struct draws {
  uint64_t bits;
  double uniform, normal;
  float uniformf, normalf;
} draws;

WEFT_FUNCTION draws draw_each(weft_event_id id, uint64_t stream, uint32_t row) {
  weft_random random = weft_random_for(id, stream, row);
  draws d;
  d.bits = weft_random_bits(&random);
  d.uniform = weft_uniform(&random);
  d.normal = weft_normal(&random);
  d.uniformf = weft_uniformf(&random);
  d.normalf = weft_normalf(&random);
  return d;
}

WEFT_KERNEL(draw_for_events, (const weft_event_id *, ids), (draws *, out), (uint32_t, n)) {
  WEFT_FOR_ELEMENTS(i, n) out[i] = draw_each(ids[i], 7, i % 3);
}

#endif
