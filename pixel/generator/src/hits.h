/* The digis of synthetic events. */
#ifndef PIXEL_HITS_H
#define PIXEL_HITS_H

#include <weft/internal/pixel_generator.h>

typedef struct pixel_hit {
  uint16_t module, col;
  uint8_t row, adc;
} pixel_hit;

/* The most hits that an event of the sample has. */
uint32_t pixel_hit_limit(const pixel_sample *sample);

/* Returns the number of hits. They depend on the sample and `event` alone. */
uint32_t pixel_make_hits(const pixel_sample *sample, uint32_t event, pixel_hit *hits);

#endif
