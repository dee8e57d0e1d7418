/* The first step of clustering on a CPU. It is a kernel so that it can have tuned variants. */
#ifndef PIXEL_CLUSTER_CALIBRATE_H
#define PIXEL_CLUSTER_CALIBRATE_H

#include "rules.h"

/* Sets charges[begin] to charges[end - 1]. */
WEFT_KERNEL(pixel_calibrate, (pixel_cluster_input, input), (uint32_t, begin), (uint32_t, end),
            (uint16_t *, charges)) {
  const pixel_calibration calibration = pixel_calibration_of(&input.gains);
  WEFT_FOR_ELEMENTS(i, end - begin)
    charges[begin + i] = pixel_charge(&input, &calibration, begin + i);
}

#endif
