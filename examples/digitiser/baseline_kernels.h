#ifndef DIGITISER_BASELINE_KERNELS_H
#define DIGITISER_BASELINE_KERNELS_H

#include "tables.h"

#include <weft/reasons.h>

WEFT_KERNEL(check_channels, (raw_waveforms, raw), (channel_constants, constants),
            (weft_reason, unknown)) {
  WEFT_FOR_GROUPS(event, raw.events) {
    uint32_t first = raw.offsets[event], rows = raw.offsets[event + 1] - first;
    WEFT_FOR_LANES(r, rows)
      if (raw.channel[first + r] >= constants.capacity) weft_fail_event_for(unknown, event);
  }
}

WEFT_KERNEL(subtract_baseline, (raw_waveforms, raw), (channel_constants, constants),
            (waveforms_out, out), (amplitudes_out, peaks)) {
  WEFT_FOR_GROUPS(r, weft_rows(raw)) {
    WEFT_LOCAL uint32_t highest;
    uint32_t start = raw.samples.start[r], length = raw.samples.length[r];
    bool known = raw.channel[r] < constants.capacity;
    float baseline = known ? constants.baseline[raw.channel[r]] : 0;
    float gain = known ? constants.gain[raw.channel[r]] : 0;
    WEFT_ONCE highest = 0;
    WEFT_FOR_LANES(s, length) {
      uint32_t adc = raw.samples.values[start + s];
      out.samples.values[start + s] = ((float)adc - baseline) * gain;
      weft_atomic_max(&highest, adc);
    }
    WEFT_ONCE {
      out.channel[r] = peaks.channel[r] = raw.channel[r];
      out.samples.start[r] = start;
      out.samples.length[r] = length;
      peaks.amplitude[r] = ((float)highest - baseline) * gain;
    }
  }
}

#endif
