/* The rules of clustering, for one digi and for one cluster: see docs/pixel.md. */
#ifndef PIXEL_CLUSTER_RULES_H
#define PIXEL_CLUSTER_RULES_H

#include "../conditions/gains.h"

#include <weft/kernel.h>

enum { PIXEL_MIN_CHARGE = 100, PIXEL_MAX_CHARGE = 65535 };

typedef struct pixel_settings {
  float factor, offset;
  uint32_t threshold; /* from 1, so that a removed digi alone is never kept, to 2^31 - 1 */
} pixel_settings;

typedef struct pixel_cluster_input {
  pixel_digis digis;
  pixel_gains gains;
  pixel_settings layer1, outer;
} pixel_cluster_input;

WEFT_FUNCTION pixel_settings pixel_settings_of(const pixel_cluster_input *input, uint32_t module) {
  return module < PIXEL_LAYER1_MODULES ? input->layer1 : input->outer;
}

/* 0 for a digi that is dead, noisy or outside the detector. */
WEFT_FUNCTION uint16_t pixel_charge(const pixel_cluster_input *input, uint32_t digi) {
  const pixel_gains *gains = &input->gains;
  const uint32_t module = input->digis.module[digi];
  const uint32_t row = input->digis.row[digi], col = input->digis.col[digi];
  if (module >= PIXEL_MODULES || row >= PIXEL_ROWS || col >= PIXEL_COLS) return 0;
  const uint32_t at = col * gains->stride[module] + 2 * (row * gains->block_scale[module] >> 16);
  if ((uint64_t)at + 2 > gains->codes.length[module]) return 0;
  const uint8_t *codes = gains->codes.values + gains->codes.start[module] + at;
  if (codes[1] == gains->dead_code[module] || codes[1] == gains->noisy_code[module]) return 0;
  const pixel_settings settings = pixel_settings_of(input, module);
  const float gain = codes[0] * gains->gain_step[module] + gains->min_gain[module];
  const float pedestal = codes[1] * gains->pedestal_step[module] + gains->min_pedestal[module];
  const float signal = input->digis.adc[digi] * gain - pedestal * gain;
  const float electrons = signal * settings.factor + settings.offset;
  /* In this order a NaN becomes the minimum, on every backend. */
  const float raised = electrons > PIXEL_MIN_CHARGE ? electrons : (float)PIXEL_MIN_CHARGE;
  return (uint16_t)(raised < PIXEL_MAX_CHARGE ? raised : (float)PIXEL_MAX_CHARGE);
}

/* Over a cluster's digis. Integers, so that their order does not matter. */
typedef struct pixel_sums {
  uint64_t charge, row_moment, col_moment;
  uint32_t size, module;
} pixel_sums;

WEFT_FUNCTION void pixel_sums_add(pixel_sums *sums, uint32_t charge, uint32_t row, uint32_t col) {
  sums->charge += charge;
  sums->row_moment += charge * row;
  sums->col_moment += charge * col;
  sums->size++;
}

/* A pixel's centre is half a pixel beyond its number. */
WEFT_FUNCTION float pixel_centre(uint64_t moment, uint64_t charge) {
  return (float)((double)(int64_t)(2 * moment + charge) / (double)(int64_t)(2 * charge));
}

WEFT_FUNCTION void pixel_put_cluster(const pixel_clusters_out *clusters, uint32_t at,
                                     const pixel_sums *sums) {
  clusters->module[at] = (uint16_t)sums->module;
  clusters->size[at] = sums->size;
  clusters->charge[at] = sums->charge < UINT32_MAX ? (uint32_t)sums->charge : UINT32_MAX;
  clusters->x[at] = pixel_centre(sums->row_moment, sums->charge);
  clusters->y[at] = pixel_centre(sums->col_moment, sums->charge);
}

#endif
