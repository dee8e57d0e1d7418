#ifndef DIGITISER_FFT_KERNELS_H
#define DIGITISER_FFT_KERNELS_H

#include "tables.h"

#include <math.h>
#include <weft/kernel.h>

/* Lists may lie anywhere, and cuFFT wants `rows` whole waveforms end to end. The rest is zeros. */
WEFT_KERNEL(line_up, (waveforms, in), (uint32_t, rows), (uint32_t, samples), (float *, signal)) {
  WEFT_FOR_GROUPS(r, rows) {
    uint32_t length = r < weft_rows(in) ? in.samples.length[r] : 0;
    WEFT_FOR_LANES(s, samples) {
      signal[(size_t)r * samples + s] = s < length ? in.samples.values[in.samples.start[r] + s] : 0;
    }
  }
}

/* `terms` are pairs of real and imaginary parts. */
WEFT_KERNEL(take_magnitudes, (waveforms, in), (const float *, terms), (uint32_t, samples),
            (spectra_out, out)) {
  const uint32_t frequencies = samples / 2 + 1;
  WEFT_FOR_GROUPS(r, weft_rows(in)) {
    WEFT_FOR_LANES(f, frequencies) {
      size_t at = (size_t)r * frequencies + f;
      out.magnitude.values[at] = hypotf(terms[2 * at], terms[2 * at + 1]) / (float)samples;
    }
    WEFT_ONCE {
      out.channel[r] = in.channel[r];
      out.magnitude.start[r] = r * frequencies;
      out.magnitude.length[r] = frequencies;
    }
  }
}

#endif
