#include "hits.h"
#include "detector.h"
#include "random.h"

#include <weft/internal/basics.h>

enum { MODULE_PIXELS = PIXEL_ROWS * PIXEL_COLS, LONGEST_TRACK = 12 };

static uint32_t nominal_hits(const pixel_sample *sample) {
  return (uint32_t)(sample->occupancy * PIXEL_USUAL_DIGIS + 0.5);
}

/* Each region may pass its share by one track. */
uint32_t pixel_hit_limit(const pixel_sample *sample) {
  return nominal_hits(sample) + PIXEL_REGIONS * 2 * LONGEST_TRACK;
}

typedef struct canvas {
  uint64_t random;
  pixel_hit *next;
  uint16_t module;
  uint8_t taken[PIXEL_COLS][PIXEL_ROWS / 8]; /* tracks may cross, but a pixel is read out once */
} canvas;

static void light(canvas *self, uint32_t row, uint32_t col, uint32_t adc) {
  if (row >= PIXEL_ROWS || col >= PIXEL_COLS || self->taken[col][row / 8] >> row % 8 & 1) return;
  self->taken[col][row / 8] |= (uint8_t)(1 << row % 8);
  *self->next++ = (pixel_hit){self->module, (uint16_t)col, (uint8_t)row, (uint8_t)adc};
}

/* Peaks near 70, with a long tail that saturates. Takes 12 bits. */
static uint32_t draw_adc(uint64_t bits) {
  const uint32_t tail = bits >> 5 & 127, adc = 40 + (bits & 31) + (tail * tail * tail >> 13);
  return WEFT_MIN(adc, 255);
}

/* A track lights a line along the columns, longer the more it grazes the sensor. It shares its
 * charge with the next row for part of the way. */
static void add_track(canvas *self, uint32_t longest) {
  const uint64_t shape = pixel_random(&self->random);
  const uint32_t row = (uint32_t)(shape & 0xFFFF) * PIXEL_ROWS >> 16;
  const uint32_t col = (uint32_t)(shape >> 16 & 0xFFFF) * PIXEL_COLS >> 16;
  const uint32_t slope = shape >> 32 & 255, length = 1 + (slope * slope * longest >> 16);
  const uint32_t shared_from = (uint32_t)(shape >> 40 & 255) * (length + 1) >> 8;
  for (uint32_t step = 0; step < length; step++) {
    const uint64_t charges = pixel_random(&self->random);
    light(self, row, col + step, draw_adc(charges));
    if (step >= shared_from) light(self, row + 1, col + step, draw_adc(charges >> 12));
  }
}

/* Returns how many hits it made: `wanted`, or a few more to finish the last track. */
static uint32_t fill_module(canvas *self, uint32_t wanted, uint32_t longest) {
  const pixel_hit *first = self->next;
  while (self->next < first + wanted) add_track(self, longest);
  for (const pixel_hit *hit = first; hit < self->next; hit++)
    self->taken[hit->col][hit->row / 8] = 0;
  return (uint32_t)(self->next - first);
}

static uint32_t make_clusters(uint64_t random, uint32_t count, pixel_hit *hits) {
  canvas self = {.random = random, .next = hits};
  for (uint32_t index = 0; index < PIXEL_REGIONS; index++) {
    const pixel_region region = pixel_regions[index];
    uint32_t left = (uint32_t)((uint64_t)count * region.percent / 100);
    for (uint32_t i = 0; i < region.modules && left > 0; i++) {
      const uint32_t share = pixel_random_below(&self.random, 2 * left + 1);
      const uint32_t rounding = pixel_random_below(&self.random, region.modules - i);
      const uint32_t wanted = WEFT_MIN((share + rounding) / (region.modules - i), left);
      self.module = (uint16_t)(region.first_module + i);
      const uint32_t made =
          fill_module(&self, WEFT_MIN(wanted, MODULE_PIXELS / 2), index == 0 ? LONGEST_TRACK : 5);
      left -= WEFT_MIN(made, left);
    }
  }
  return (uint32_t)(self.next - hits);
}

/* Up one column, a step across, down the next but one, and so on. */
static pixel_hit snake_hit(uint32_t index) {
  enum { TURN = PIXEL_ROWS + 1, LENGTH = PIXEL_COLS / 2 * TURN };
  const uint32_t turn = index % LENGTH / TURN, step = index % TURN;
  const uint32_t climbed = WEFT_MIN(step, PIXEL_ROWS - 1);
  return (pixel_hit){.module = (uint16_t)(index / LENGTH),
                     .col = (uint16_t)(2 * turn + (step == PIXEL_ROWS)),
                     .row = (uint8_t)(turn % 2 ? PIXEL_ROWS - 1 - climbed : climbed)};
}

static pixel_hit lit_hit(uint32_t index) {
  return (pixel_hit){.module = (uint16_t)(index / MODULE_PIXELS),
                     .col = (uint16_t)(index % MODULE_PIXELS / PIXEL_ROWS),
                     .row = (uint8_t)(index % PIXEL_ROWS)};
}

static uint32_t make_extreme(uint64_t random, pixel_pattern pattern, uint32_t count,
                             pixel_hit *hits) {
  for (uint32_t i = 0; i < count; i++) {
    hits[i] = pattern == PIXEL_SNAKE ? snake_hit(i) : lit_hit(pattern == PIXEL_LIT ? i : 0);
    hits[i].adc = (uint8_t)draw_adc(pixel_random(&random));
  }
  return count;
}

uint32_t pixel_make_hits(const pixel_sample *sample, uint32_t event, pixel_hit *hits) {
  uint64_t seed = sample->seed;
  uint64_t mixed = pixel_random(&seed) + event, random = pixel_random(&mixed);
  const uint32_t count = sample->pattern == PIXEL_CLUSTERS
                             ? make_clusters(random, nominal_hits(sample), hits)
                             : make_extreme(random, sample->pattern, nominal_hits(sample), hits);
  for (uint32_t left = count; sample->shuffle && left > 1; left--) {
    const uint32_t other = pixel_random_below(&mixed, left);
    const pixel_hit hit = hits[other];
    hits[other] = hits[left - 1];
    hits[left - 1] = hit;
  }
  return count;
}
