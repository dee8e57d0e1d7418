/* The gain calibration, with a row per module. */
#ifndef PIXEL_GAINS_H
#define PIXEL_GAINS_H

#include <weft/pixel.h>

/* A pixel's gain and pedestal codes are the two bytes at `col * stride + 2 * block` of `codes`.
 * Its block is `row * block_scale >> 16`, which saves a division. */
#define PIXEL_GAIN_COLUMNS(X)                                                                      \
  X(list(uint8_t), codes)                                                                          \
  X(uint32_t, stride)                                                                              \
  X(uint32_t, block_scale)                                                                         \
  X(float, min_gain)                                                                               \
  X(float, gain_step)                                                                              \
  X(float, min_pedestal)                                                                           \
  X(float, pedestal_step)                                                                          \
  X(uint32_t, dead_code)                                                                           \
  X(uint32_t, noisy_code)
WEFT_TABLE(pixel_gains, PIXEL_GAIN_COLUMNS);

#endif
