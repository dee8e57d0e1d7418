/* The rules of clustering, for one digi and for one cluster: see docs/reference/pixel-data.md. */
#ifndef PIXEL_CLUSTER_RULES_H
#define PIXEL_CLUSTER_RULES_H

#include "../conditions/gains.h"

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
WEFT_FUNCTION uint16_t pixel_charge(const pixel_cluster_input *input,
                                    const pixel_calibration *calibration, uint32_t digi) {
  const pixel_digis *digis = &input->digis;
  const uint32_t module = digis->module[digi], adc = digis->adc[digi];
  const uint32_t at = pixel_find_codes(calibration, module, digis->row[digi], digis->col[digi]);
  const uint32_t codes = pixel_read_codes(calibration, at);
  const uint32_t gain_code = codes & 255, pedestal_code = codes >> 8;
  if (codes == PIXEL_NO_CODES || pedestal_code == calibration->dead_code ||
      pedestal_code == calibration->noisy_code)
    return 0;
  const pixel_settings settings = pixel_settings_of(input, module);
  const float gain = (float)gain_code * calibration->gain_step + calibration->min_gain;
  const float pedestal =
      (float)pedestal_code * calibration->pedestal_step + calibration->min_pedestal;
  const float signal = (float)adc * gain - pedestal * gain;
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
