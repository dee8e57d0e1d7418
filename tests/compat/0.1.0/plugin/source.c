/* A source that can seek, with a buffer that holds just one batch. */
#include "tables.h"

#include <stdlib.h>
#include <weft/source.h>

typedef struct {
  seeds_port seeds;
  uint64_t events, next, *buffer;
  uint32_t per_run, limit;
} counter;

static weft_status create(weft_context *ctx) {
  counter *self = weft_self(ctx);
  self->limit = weft_batch_event_limit(ctx);
  if (weft_batch_byte_limit(ctx) == 0) return weft_fail(WEFT_ERROR_MISUSE, "no byte limit");
  self->buffer = calloc(self->limit, sizeof *self->buffer);
  return self->buffer ? WEFT_OK : weft_fail(WEFT_ERROR_MEMORY, "no buffer");
}

static void destroy(void *self) {
  free(((counter *)self)->buffer);
}

static weft_status read_events(weft_context *ctx) {
  counter *self = weft_self(ctx);
  uint32_t count = 0;
  for (; self->next < self->events; self->next++) {
    uint32_t run = 1 + (uint32_t)(self->next / self->per_run);
    weft_source_event event = {{run, 7, self->next + 1}, 64, self->next};
    if (!weft_batch_takes(ctx, &event)) break;
    if (count == self->limit) return weft_fail(WEFT_ERROR_MISUSE, "a batch is over its limit");
    WEFT_TRY(weft_add_event(ctx, &event));
    self->buffer[count++] = self->next * 100;
  }
  if (count == 0) return WEFT_OK;
  uint64_t **kept = weft_state(ctx);
  WEFT_TRY(weft_host_scratch(ctx, count, kept));
  for (uint32_t e = 0; e < count; e++) (*kept)[e] = self->buffer[e];
  return WEFT_OK;
}

static weft_status load(weft_context *ctx) {
  const counter *self = weft_self(ctx);
  uint64_t *const *kept = weft_state(ctx);
  seeds_out out;
  WEFT_TRY(weft_put_per_event(ctx, self->seeds, &out));
  for (uint32_t e = 0; e < out.events; e++) out.seed[e] = (*kept)[e];
  return WEFT_OK;
}

static weft_status seek(weft_context *ctx, uint64_t position) {
  ((counter *)weft_self(ctx))->next = position;
  return WEFT_OK;
}

static weft_status tell_end(weft_context *ctx, uint64_t *position) {
  *position = ((const counter *)weft_self(ctx))->events;
  return WEFT_OK;
}

const weft_module_type counter_type = {
    .name = "counter",
    .kind = WEFT_SOURCE,
    .size = sizeof(counter),
    .state_size = sizeof(uint64_t *),
    .fields =
        (const weft_field[]){
            WEFT_OUTPUT(counter, seeds, seeds, WEFT_PER_EVENT, "a seed per event"),
            WEFT_PARAM(counter, events, "how many", .min = 0, .max = 1e6),
            WEFT_PARAM(counter, per_run, "the events of a run", .fallback = "1000000", .min = 1),
            {0},
        },
    .create = create,
    .destroy = destroy,
    .read = read_events,
    .load = load,
    .seek = seek,
    .tell_end = tell_end,
};
