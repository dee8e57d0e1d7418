#include <weft/internal/basics.h>
#include <weft/source.h>

typedef struct {
  uint64_t events, events_per_run, events_per_lumi;
  uint32_t run;
  uint64_t next; /* an event's position is its index */
} empty;

static uint64_t span(uint64_t events) {
  return events ? events : UINT64_MAX;
}

static weft_status create(weft_context *ctx) {
  const empty *self = weft_self(ctx);
  if (self->events == 0) return WEFT_OK;
  uint64_t per_run = span(self->events_per_run);
  uint64_t longest_run = self->events < per_run ? self->events : per_run;
  if ((self->events - 1) / per_run > UINT32_MAX - self->run)
    return weft_fail(WEFT_ERROR_CONFIG, "'events_per_run' gives run numbers beyond 32 bits");
  if ((longest_run - 1) / span(self->events_per_lumi) >= UINT32_MAX)
    return weft_fail(WEFT_ERROR_CONFIG, "'events_per_lumi' gives lumi numbers beyond 32 bits");
  return WEFT_OK;
}

static weft_event_id id_at(const empty *self, uint64_t index) {
  uint64_t per_run = span(self->events_per_run);
  return (weft_event_id){.run = self->run + (uint32_t)(index / per_run),
                         .lumi = 1 + (uint32_t)(index % per_run / span(self->events_per_lumi)),
                         .event = index + 1};
}

/* Event numbers count up, so each lumi is one range. */
static weft_status read_events(weft_context *ctx) {
  empty *self = weft_self(ctx);
  uint64_t per_run = span(self->events_per_run), per_lumi = span(self->events_per_lumi);
  for (uint32_t added = 1; added && self->next < self->events; self->next += added) {
    uint64_t in_run = self->next % per_run;
    uint64_t count = WEFT_MIN(self->events - self->next, per_run - in_run);
    weft_source_range lumi = {.count = WEFT_MIN(count, per_lumi - in_run % per_lumi),
                              .first = id_at(self, self->next),
                              .position = self->next};
    WEFT_TRY(weft_add_events(ctx, &lumi, &added));
  }
  return WEFT_OK;
}

static weft_status seek(weft_context *ctx, uint64_t position) {
  empty *self = weft_self(ctx);
  self->next = position;
  return WEFT_OK;
}

static weft_status tell_end(weft_context *ctx, uint64_t *position) {
  const empty *self = weft_self(ctx);
  *position = self->events;
  return WEFT_OK;
}

const weft_module_type empty_type = {
    .name = "empty",
    .help = "Events with no data, numbered from 1 across all runs.",
    .kind = WEFT_SOURCE,
    .size = sizeof(empty),
    .fields =
        (const weft_field[]){
            WEFT_PARAM(empty, events, "how many events to give"),
            WEFT_PARAM(empty, run, "the number of the first run", .fallback = "1"),
            WEFT_PARAM(empty, events_per_run, "the events of each run; 0 puts all in one",
                       .fallback = "0"),
            WEFT_PARAM(empty, events_per_lumi,
                       "the events of each luminosity block; 0 gives each run one block",
                       .fallback = "0"),
            {0},
        },
    .create = create,
    .read = read_events,
    .seek = seek,
    .tell_end = tell_end,
};
