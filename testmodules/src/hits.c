#include "common.h"

typedef struct {
  test_values_port input;
  test_hits_port hits;
  uint32_t modulo, cap;
} hit_maker;

static weft_status count_on_device(weft_context *ctx) {
  const hit_maker *self = weft_self(ctx);
  test_values in;
  uint32_t *counts;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  WEFT_TRY(weft_count_per_event(ctx, self->hits, &counts));
  if (self->cap) WEFT_TRY(weft_cap_rows(ctx, self->hits, self->cap));
  return WEFT_LAUNCH(weft_stream_of(ctx), count_hits, weft_groups_for(in.events), in, self->modulo,
                     counts);
}

static weft_status fill_on_device(weft_context *ctx) {
  const hit_maker *self = weft_self(ctx);
  weft_events events;
  test_hits_out out;
  const uint32_t *first;
  WEFT_TRY(weft_get_events(ctx, &events));
  WEFT_TRY(weft_put_counted(ctx, self->hits, &out, &first));
  WEFT_TRY(weft_put_values(ctx, out.samples, (uint64_t)out.capacity * SAMPLE_ROOM));
  return WEFT_LAUNCH(weft_stream_of(ctx), fill_hits, events.count, events, first, out);
}

static weft_status each_event(weft_context *ctx) {
  const hit_maker *self = weft_self(ctx);
  test_values in;
  test_hits_out out;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  WEFT_TRY(weft_put(ctx, self->hits, in.value[0] % self->modulo, &out));
  WEFT_TRY(weft_put_values(ctx, out.samples, out.capacity));
  for (uint32_t r = 0, used = 0; r < out.capacity; r++) {
    out.value[r] = weft_events_of(ctx).ids[0].event * FIRST_HIT_PER_EVENT + r;
    out.samples.start[r] = used;
    out.samples.length[r] = r % SAMPLE_ROOM;
    for (uint32_t s = 0; s < r % SAMPLE_ROOM; s++) out.samples.values[used++] = r + s;
  }
  return WEFT_OK;
}

static const weft_field fields[] = {
    VALUES_IN(hit_maker),
    WEFT_OUTPUT(hit_maker, hits, test_hits, WEFT_ROWS, "the result"),
    WEFT_PARAM(hit_maker, modulo, "bounds the hits of an event", .fallback = "10000", .min = 1),
    WEFT_PARAM(hit_maker, cap, "an event with more fails, on a device", .optional = true),
    {0},
};

const weft_module_type hits_type = {
    .name = "test_hits",
    .help = "Gives each event input % modulo hits, which a kernel counts first.",
    .size = sizeof(hit_maker),
    .fields = fields,
    .device = {.acquire = count_on_device, .produce = fill_on_device},
};

const weft_module_type host_hits_type = {
    .name = "test_host_hits",
    .help = "The same as test_hits, on the host and event by event.",
    .size = sizeof(hit_maker),
    .fields = fields,
    .host.each_event = each_event,
};
