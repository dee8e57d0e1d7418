#ifndef FROZEN_KERNELS_H
#define FROZEN_KERNELS_H

#include "tables.h"

#include <math.h>
#include <weft/events.h>
#include <weft/kernel.h>

enum { CHANNELS = 16, SAMPLES = 3 };

WEFT_FUNCTION uint32_t mixed(uint64_t seed, uint32_t index) {
  return (uint32_t)(((seed + index) * 0x9E3779B97F4A7C15u) >> 40);
}

WEFT_KERNEL(count_pulses, (seeds, in), (uint32_t, most), (uint32_t *, rows)) {
  WEFT_FOR_ELEMENTS(e, in.events) rows[e] = mixed(in.seed[e], 0) % (most + 1);
}

WEFT_KERNEL_WITH_LANES(fill_pulses, 32, (seeds, in), (const uint32_t *, first), (pulses_out, out)) {
  WEFT_FOR_GROUPS(e, in.events) {
    WEFT_FOR_LANES(i, first[e + 1] - first[e]) {
      uint32_t row = first[e] + i, bits = mixed(in.seed[e], i + 1);
      out.channel[row] = (uint16_t)(bits % CHANNELS);
      out.height[row] = sqrtf((float)(bits % 1000));
      out.samples.start[row] = row * SAMPLES;
      out.samples.length[row] = i % (SAMPLES + 1);
      for (uint32_t s = 0; s < SAMPLES; s++)
        out.samples.values[row * SAMPLES + s] = (int16_t)((int)(bits % 50) - 20 * (int)s);
    }
  }
}

WEFT_KERNEL(apply_gains, (pulses, in), (energies, gains), (energies_out, out)) {
  WEFT_FOR_ELEMENTS(row, weft_rows(in)) {
    out.energy[row] = in.height[row] * gains.energy[in.channel[row]];
  }
}

WEFT_KERNEL(decide, (energies, in), (double, least), (uint32_t, needed), (uint8_t *, pass)) {
  WEFT_FOR_GROUPS(e, in.events) {
    WEFT_LOCAL uint32_t above;
    uint32_t first = in.offsets[e];
    WEFT_ONCE above = 0;
    WEFT_FOR_LANES(i, in.offsets[e + 1] - first) {
      if (in.energy[first + i] >= least) weft_atomic_add(&above, 1u);
    }
    WEFT_ONCE pass[e] = above >= needed;
  }
}

WEFT_KERNEL(fill_bins, (energies, in), (double, width), (counts_out, bins)) {
  WEFT_FOR_ELEMENTS(row, weft_rows(in)) {
    uint32_t bin = (uint32_t)(in.energy[row] / width);
    if (bin < bins.capacity) weft_atomic_add(&bins.count[bin], (uint64_t)1);
  }
}

#endif
