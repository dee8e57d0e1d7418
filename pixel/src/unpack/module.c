/* The module `pixel_unpack`. */
#include "parallel.h"
#include "serial.h"
#include "types.h"

#include <stdlib.h>

typedef struct unpacker {
  raw_fragments_port raw;
  pixel_cabling_port cabling;
  pixel_digis_port digis;
  pixel_errors_port errors;
} unpacker;

static weft_status get_inputs(weft_context *ctx, raw_fragments *raw, pixel_cabling *cabling) {
  const unpacker *self = weft_self(ctx);
  WEFT_TRY(weft_get(ctx, self->raw, raw));
  WEFT_TRY(weft_get(ctx, self->cabling, cabling));
  if (cabling->capacity != PIXEL_CHIPS)
    return weft_fail(WEFT_ERROR_CONFIG, "'cabling' has %u rows, where pixel_cabling gives %d",
                     cabling->capacity, PIXEL_CHIPS);
  return WEFT_OK;
}

/* Any word may be a digi or an error, and no device is asked which. */
static weft_status put_outputs(weft_context *ctx, uint64_t words, pixel_digis_out *digis,
                               pixel_errors_out *errors) {
  const unpacker *self = weft_self(ctx);
  WEFT_TRY(weft_put(ctx, self->digis, words, digis));
  return weft_put(ctx, self->errors, words, errors);
}

static weft_status take_tallies(weft_context *ctx, uint32_t fragments, pixel_tallies *tallies) {
  const uint32_t shares = pixel_share_count(fragments);
  const size_t each = (size_t)fragments + shares;
  uint32_t *counts = NULL;
  WEFT_TRY(weft_scratch(ctx, 2 * each, &counts));
  *tallies = (pixel_tallies){.shares = shares,
                             .digis = {counts, counts + fragments},
                             .errors = {counts + each, counts + each + fragments}};
  return WEFT_OK;
}

static weft_status produce_on_device(weft_context *ctx) {
  raw_fragments raw;
  pixel_cabling cabling;
  pixel_digis_out digis;
  pixel_errors_out errors;
  pixel_tallies tallies;
  weft_stream *stream = weft_stream_of(ctx);
  WEFT_TRY(get_inputs(ctx, &raw, &cabling));
  WEFT_TRY(put_outputs(ctx, raw.words.capacity, &digis, &errors));
  WEFT_TRY(take_tallies(ctx, raw.capacity, &tallies));
  WEFT_TRY(WEFT_LAUNCH(stream, pixel_count_rows, tallies.shares, raw, cabling.chip, tallies));
  return WEFT_LAUNCH(stream, pixel_put_rows, tallies.shares + raw.events + 1, raw, cabling.chip,
                     tallies, digis, errors);
}

static int compare_keys(const void *left, const void *right) {
  const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

/* Sorts each event's rows by FED, and returns the words of all pixel fragments. */
static uint64_t order_by_fed(const raw_fragments *raw, const uint32_t *chips, uint64_t *order) {
  uint64_t words = 0;
  for (uint32_t event = 0; event < raw->events; event++) {
    const uint32_t begin = raw->offsets[event], end = raw->offsets[event + 1];
    bool sorted = true;
    for (uint32_t row = begin; row < end; row++) {
      order[row] = (uint64_t)raw->fed[row] << 32 | row;
      sorted = sorted && (row == begin || order[row - 1] < order[row]);
      if (pixel_is_pixel_fed(chips, raw->fed[row])) words += raw->words.length[row];
    }
    if (!sorted) qsort(order + begin, end - begin, sizeof *order, compare_keys);
  }
  return words;
}

static weft_status produce_on_host(weft_context *ctx) {
  raw_fragments raw;
  pixel_cabling cabling;
  pixel_digis_out digis;
  pixel_errors_out errors;
  uint64_t *order = NULL;
  WEFT_TRY(get_inputs(ctx, &raw, &cabling));
  WEFT_TRY(weft_scratch(ctx, weft_rows(raw), &order));
  const uint64_t words = order_by_fed(&raw, cabling.chip, order);
  WEFT_TRY(put_outputs(ctx, words + PIXEL_SPARE_DIGIS, &digis, &errors));
  return WEFT_LAUNCH(weft_stream_of(ctx), pixel_unpack_serial, 1, raw, cabling.chip, order, digis,
                     errors);
}

const weft_module_type pixel_unpack_type = {
    .name = "pixel_unpack",
    .help = "Turns the raw data of the CMS Phase-1 pixel detector into digis.",
    .size = sizeof(unpacker),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(unpacker, raw, raw_fragments, WEFT_ROWS,
                       "The fragments. Those of other detectors are skipped."),
            WEFT_INPUT(unpacker, cabling, pixel_cabling, WEFT_NO_EVENTS, "From pixel_cabling."),
            WEFT_OUTPUT(unpacker, digis, pixel_digis, WEFT_ROWS,
                        "The pixels that were hit, by FED and then in the order of their words."),
            WEFT_OUTPUT(unpacker, errors, pixel_errors, WEFT_ROWS,
                        "Damaged frames and words, and errors that the hardware reported."),
            {0}},
    .host.produce = produce_on_host,
    .device.produce = produce_on_device,
};
