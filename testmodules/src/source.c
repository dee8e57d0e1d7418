/* A source that cannot seek. It puts one table while it reads, and a kernel makes another. */
#include "common.h"

#include <inttypes.h>
#include <weft/source.h>

typedef struct {
  test_values_port read, values;
  uint64_t events, events_per_run, bytes, breaks_at;
  uint64_t done;
} stream_source;

static weft_status read_events(weft_context *ctx) {
  stream_source *self = weft_self(ctx);
  uint64_t first = self->done + 1;
  if (first == self->breaks_at)
    return weft_fail(WEFT_ERROR_IO, "the input breaks off at number %" PRIu64, first);
  for (; self->done < self->events && self->done + 1 != self->breaks_at; self->done++) {
    uint32_t run = 1 + (uint32_t)(self->events_per_run ? self->done / self->events_per_run : 0);
    weft_source_event event = {.id = {run, 1, self->done + 1}, .bytes = self->bytes};
    if (!weft_batch_takes(ctx, &event)) break;
    WEFT_TRY(weft_add_event(ctx, &event));
  }
  if (self->done < first) return WEFT_OK;
  test_values_out out;
  WEFT_TRY(weft_put_per_event(ctx, self->read, &out));
  for (uint32_t e = 0; e < out.events; e++) out.value[e] = first + e;
  return WEFT_OK;
}

static weft_status produce(weft_context *ctx) {
  const stream_source *self = weft_self(ctx);
  weft_events events;
  test_values_out out;
  WEFT_TRY(weft_get_events(ctx, &events));
  WEFT_TRY(weft_put_per_event(ctx, self->values, &out));
  return WEFT_LAUNCH(weft_stream_of(ctx), scale, weft_groups_for(out.events), events.ids, NULL,
                     NULL, 3, 0, out.events, out.value);
}

const weft_module_type source_type = {
    .name = "test_source",
    .help = "Events numbered from 1, from an input that cannot seek.",
    .kind = WEFT_SOURCE,
    .size = sizeof(stream_source),
    .fields =
        (const weft_field[]){
            WEFT_OUTPUT(stream_source, read, test_values, WEFT_PER_EVENT,
                        "the number, on the host"),
            WEFT_OUTPUT(stream_source, values, test_values, WEFT_PER_EVENT,
                        "3 times the number, on the device"),
            WEFT_PARAM(stream_source, events, "how many"),
            WEFT_PARAM(stream_source, events_per_run, "0 puts all in one run", .fallback = "0"),
            WEFT_BYTES(stream_source, bytes, "the size that each event claims", .fallback = "0"),
            WEFT_PARAM(stream_source, breaks_at, "an event that cannot be read", .optional = true),
            {0},
        },
    .read = read_events,
    .device.produce = produce,
};
