/* The first steps of clustering on a CPU. They are kernels so that they can have tuned variants. */
#ifndef PIXEL_CLUSTER_CALIBRATE_H
#define PIXEL_CLUSTER_CALIBRATE_H

#include "labels.h"
#include "rules.h"

WEFT_FUNCTION uint32_t pixel_place_of(const pixel_digis *digis,
                                      const pixel_calibration *calibration, size_t digi) {
  return pixel_find_codes(calibration, digis->module[digi], digis->row[digi], digis->col[digi]);
}

WEFT_FUNCTION void pixel_calibrate_digi(const pixel_cluster_input *input,
                                        const pixel_calibration *calibration, size_t digi,
                                        uint16_t *charge, uint32_t *cell) {
  *charge = pixel_charge(input, calibration, (uint32_t)digi);
  *cell = *charge ? pixel_cell(input->digis.row[digi], input->digis.col[digi])
                  : (uint32_t)PIXEL_NO_CELL;
}

/* Sets places[i] to where the codes of digi `begin + i` are. */
WEFT_KERNEL(pixel_locate, (pixel_cluster_input, input), (uint32_t, begin), (uint32_t, count),
            (uint32_t *, places)) {
  const pixel_calibration calibration = pixel_calibration_of(&input.gains);
  WEFT_FOR_ELEMENTS(i, count) places[i] = pixel_place_of(&input.digis, &calibration, begin + i);
}

/* Sets charges[i] and cells[i] for that digi. */
WEFT_KERNEL(pixel_calibrate, (pixel_cluster_input, input), (uint32_t, begin), (uint32_t, count),
            (const uint32_t *, places), (uint16_t *, charges), (uint32_t *, cells)) {
  const pixel_calibration calibration = pixel_calibration_of(&input.gains);
  (void)places; /* pixel_charge() finds them again */
  WEFT_FOR_ELEMENTS(i, count)
    pixel_calibrate_digi(&input, &calibration, begin + i, &charges[i], &cells[i]);
}

#endif
