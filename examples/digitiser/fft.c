#include "fft_kernels.h"

#include <cufft.h>
#include <weft/cuda.h>
#include <weft/module.h>

typedef struct {
  waveforms_port waveforms;
  spectra_port spectra;
  uint32_t samples;
} transformer;

enum { PLAN_ROWS = 512 }; /* a plan is for a fixed number of waveforms */

static weft_status checked(cufftResult result) {
  if (result == CUFFT_SUCCESS) return WEFT_OK;
  if (result == CUFFT_ALLOC_FAILED) return weft_fail(WEFT_ERROR_MEMORY, "cuFFT is out of memory");
  return weft_fail(WEFT_ERROR_DEVICE, "cuFFT failed with code %d", result);
}

static weft_status make_plan(weft_context *ctx) {
  const transformer *self = weft_self(ctx);
  (void)weft_cuda_stream(weft_stream_of(ctx)); /* a plan belongs to the thread's current device */
  return checked(cufftPlan1d(weft_workspace(ctx), (int)self->samples, CUFFT_R2C, PLAN_ROWS));
}

static void destroy_plan(void *plan) {
  cufftDestroy(*(cufftHandle *)plan);
}

static weft_status produce(weft_context *ctx) {
  const transformer *self = weft_self(ctx);
  cufftHandle plan = *(cufftHandle *)weft_workspace(ctx);
  weft_stream *stream = weft_stream_of(ctx);
  const uint32_t samples = self->samples, frequencies = samples / 2 + 1;
  waveforms in;
  spectra_out out;
  float *signal;
  cufftComplex *terms;
  WEFT_TRY(weft_get(ctx, self->waveforms, &in));
  WEFT_TRY(weft_put_like(ctx, self->spectra, self->waveforms, &out));
  WEFT_TRY(weft_put_values(ctx, out.magnitude, (size_t)in.capacity * frequencies));
  size_t rows = (size_t)(in.capacity + PLAN_ROWS - 1) / PLAN_ROWS * PLAN_ROWS;
  WEFT_TRY(weft_scratch(ctx, rows * samples, &signal));
  WEFT_TRY(weft_scratch(ctx, rows * frequencies, &terms));

  WEFT_TRY(WEFT_LAUNCH(stream, line_up, rows, in, rows, samples, signal));
  WEFT_TRY(checked(cufftSetStream(plan, weft_cuda_stream(stream))));
  for (size_t r = 0; r < rows; r += PLAN_ROWS)
    WEFT_TRY(checked(cufftExecR2C(plan, signal + r * samples, terms + r * frequencies)));
  return WEFT_LAUNCH(stream, take_magnitudes, in.capacity, in, (const float *)terms, samples, out);
}

static const weft_module_type fft_type = {
    .name = "digitiser_fft",
    .help = "The spectrum of each waveform, from cuFFT.",
    .size = sizeof(transformer),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(transformer, waveforms, waveforms, WEFT_ROWS, "with no baseline"),
            WEFT_OUTPUT(transformer, spectra, spectra, WEFT_ROWS, "a row per waveform",
                        .like = "waveforms"),
            WEFT_PARAM(transformer, samples, "each waveform is cut or padded to this many",
                       .fallback = "1000", .min = 2, .max = 1 << 20),
            {0},
        },
    .device.produce = produce,
    .backends = WEFT_ON_CUDA,
    .workspace_size = sizeof(cufftHandle),
    .create_workspace = make_plan,
    .destroy_workspace = destroy_plan,
};

WEFT_PLUGIN(&fft_type);
