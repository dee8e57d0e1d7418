/* The gain calibration, as a table of one row. */
#ifndef PIXEL_GAINS_H
#define PIXEL_GAINS_H

#include <weft/kernel.h>
#include <weft/pixel.h>

/* `layout` has a start and a stride for each module. A pixel's gain and pedestal codes are the two
 * bytes of `codes` at `start + col * stride + 2 * block`. Its block is `row * block_scale >> 16`,
 * which saves a division. */
#define PIXEL_GAIN_COLUMNS(X)                                                                      \
  X(list(uint8_t), codes)                                                                          \
  X(list(uint32_t), layout)                                                                        \
  X(uint32_t, block_scale)                                                                         \
  X(float, min_gain)                                                                               \
  X(float, gain_step)                                                                              \
  X(float, min_pedestal)                                                                           \
  X(float, pedestal_step)                                                                          \
  X(uint32_t, dead_code)                                                                           \
  X(uint32_t, noisy_code)
WEFT_TABLE(pixel_gains, PIXEL_GAIN_COLUMNS);

/* That row, read once for many digis. */
typedef struct pixel_calibration {
  const uint8_t *codes;
  const uint32_t *layout;
  uint32_t code_bytes, modules, block_scale;
  float min_gain, gain_step, min_pedestal, pedestal_step;
  uint32_t dead_code, noisy_code;
} pixel_calibration;

WEFT_FUNCTION pixel_calibration pixel_calibration_of(const pixel_gains *gains) {
  const uint32_t modules = gains->layout.length[0] / 2;
  const pixel_calibration calibration = {gains->codes.values + gains->codes.start[0],
                                         gains->layout.values + gains->layout.start[0],
                                         gains->codes.length[0],
                                         modules < PIXEL_MODULES ? modules
                                                                 : (uint32_t)PIXEL_MODULES,
                                         gains->block_scale[0],
                                         gains->min_gain[0],
                                         gains->gain_step[0],
                                         gains->min_pedestal[0],
                                         gains->pedestal_step[0],
                                         gains->dead_code[0],
                                         gains->noisy_code[0]};
  return calibration;
}

#define PIXEL_NO_CODES 0xFFFFFFFFu

/* Where a pixel's codes are. Any numbers are safe, as is any table. */
WEFT_FUNCTION uint32_t pixel_find_codes(const pixel_calibration *calibration, size_t module,
                                        uint32_t row, uint32_t col) {
  if (module >= calibration->modules || row >= PIXEL_ROWS || col >= PIXEL_COLS)
    return PIXEL_NO_CODES;
  const uint32_t at = calibration->layout[2 * module] + col * calibration->layout[2 * module + 1] +
                      2 * (row * calibration->block_scale >> 16);
  return (uint64_t)at + 2 <= calibration->code_bytes ? at : PIXEL_NO_CODES;
}

/* The gain code, and above it the pedestal code. */
WEFT_FUNCTION uint32_t pixel_read_codes(const pixel_calibration *calibration, uint32_t at) {
  if (at == PIXEL_NO_CODES) return PIXEL_NO_CODES;
  const uint8_t *codes = calibration->codes + at;
  return codes[0] | (uint32_t)codes[1] << 8;
}

#endif
