#include "fed_error_kernels.h"

#include <weft/module.h>
#include <weft/per_event.h>

typedef struct {
  pixel_errors_port errors;
  weft_decisions_port decisions;
  weft_integers ignore;
  code_set ignored;
} fed_errors;

static const weft_field fields[] = {
    WEFT_INPUT(fed_errors, errors, pixel_errors, WEFT_ROWS, "from pixel_unpack"),
    WEFT_OUTPUT(fed_errors, decisions, weft_decisions, WEFT_PER_EVENT, "which events pass"),
    WEFT_PARAM(fed_errors, ignore, "error codes that do not count", .optional = true, .min = 0,
               .max = UINT8_MAX),
    {0},
};

static weft_status create(weft_context *ctx) {
  fed_errors *self = weft_self(ctx);
  for (uint32_t i = 0; i < self->ignore.count; i++) self->ignored.has[self->ignore.items[i]] = true;
  return WEFT_OK;
}

static weft_status produce(weft_context *ctx) {
  const fed_errors *self = weft_self(ctx);
  pixel_errors errors;
  weft_decisions_out out;
  bool *serious;
  WEFT_TRY(weft_get(ctx, self->errors, &errors));
  WEFT_TRY(weft_put_per_event(ctx, self->decisions, &out));
  WEFT_TRY(weft_scratch(ctx, errors.capacity, &serious));
  WEFT_TRY(WEFT_LAUNCH(weft_stream_of(ctx), find_errors, weft_groups_for(errors.capacity), errors,
                       self->ignored, serious));
  return weft_reduce(ctx, weft_by_event(errors, serious), WEFT_MAXIMUM, out.pass);
}

static const weft_module_type fed_errors_type = {
    .name = "fed_errors",
    .help = "Passes the events in which a FED has an error.",
    .kind = WEFT_FILTER,
    .size = sizeof(fed_errors),
    .fields = fields,
    .create = create,
    .device.produce = produce,
};

WEFT_PLUGIN(&fed_errors_type);
