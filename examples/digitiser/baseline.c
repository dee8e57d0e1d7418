#include "baseline_kernels.h"

#include <weft/module.h>

typedef struct {
  raw_waveforms_port raw;
  channel_constants_port constants;
  waveforms_port waveforms;
  amplitudes_port amplitudes;
} subtractor;

static weft_status produce(weft_context *ctx) {
  const subtractor *self = weft_self(ctx);
  raw_waveforms raw;
  channel_constants constants;
  waveforms_out out;
  amplitudes_out peaks;
  weft_reason unknown;
  WEFT_TRY(weft_get(ctx, self->raw, &raw));
  WEFT_TRY(weft_get(ctx, self->constants, &constants));
  WEFT_TRY(weft_make_reason(ctx, &unknown, "a channel is not below %u, the rows of the constants",
                            constants.capacity));
  WEFT_TRY(weft_put_like(ctx, self->amplitudes, self->raw, &peaks));
  WEFT_TRY(weft_put_like(ctx, self->waveforms, self->raw, &out));
  WEFT_TRY(weft_put_values(ctx, out.samples, raw.samples.capacity));
  WEFT_TRY(WEFT_LAUNCH(weft_stream_of(ctx), check_channels, raw.events, raw, constants, unknown));
  return WEFT_LAUNCH(weft_stream_of(ctx), subtract_baseline, raw.capacity, raw, constants, out,
                     peaks);
}

const weft_module_type baseline_type = {
    .name = "digitiser_baseline",
    .help = "Subtracts each channel's baseline, and finds the highest sample.",
    .size = sizeof(subtractor),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(subtractor, raw, raw_waveforms, WEFT_ROWS, "in ADC counts"),
            WEFT_INPUT(subtractor, constants, channel_constants, WEFT_NO_EVENTS, "per channel"),
            WEFT_OUTPUT(subtractor, waveforms, waveforms, WEFT_ROWS, "in mV above the baseline",
                        .like = "raw"),
            WEFT_OUTPUT(subtractor, amplitudes, amplitudes, WEFT_ROWS, "a row per waveform",
                        .like = "raw"),
            {0},
        },
    .device.produce = produce,
};
