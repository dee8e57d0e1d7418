#include <weft/module.h>

typedef struct {
  weft_decisions_port decisions;
  uint32_t every, offset;
} prescale;

static weft_status create(weft_context *ctx) {
  const prescale *self = weft_self(ctx);
  if (self->offset < self->every) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG, "'offset' is %u, but must be below 'every', which is %u",
                   self->offset, self->every);
}

static weft_status produce(weft_context *ctx) {
  const prescale *self = weft_self(ctx);
  weft_events events = weft_events_of(ctx);
  weft_decisions_out out;
  WEFT_TRY(weft_put_per_event(ctx, self->decisions, &out));
  /* Event numbers mostly count up, and then the remainder needs no division. */
  uint32_t every = self->every, offset = self->offset, remainder = 0;
  uint64_t expected = 0;
  for (uint32_t e = 0; e < events.count; e++) {
    uint64_t number = events.ids[e].event;
    if (number != expected || number == 0) remainder = (uint32_t)(number % every);
    out.pass[e] = remainder == offset;
    remainder = remainder + 1 == every ? 0 : remainder + 1;
    expected = number + 1;
  }
  return WEFT_OK;
}

const weft_module_type prescale_type = {
    .name = "prescale",
    .help = "Passes the events whose number, divided by `every`, leaves `offset`.",
    .kind = WEFT_FILTER,
    .size = sizeof(prescale),
    .fields =
        (const weft_field[]){
            WEFT_OUTPUT(prescale, decisions, weft_decisions, WEFT_PER_EVENT, "which events pass"),
            WEFT_PARAM(prescale, every, "one in this many passes", .min = 1),
            WEFT_PARAM(prescale, offset, "which one, from 0", .fallback = "0"),
            {0},
        },
    .create = create,
    .host.produce = produce,
};
