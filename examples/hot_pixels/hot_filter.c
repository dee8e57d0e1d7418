#include "hot_kernels.h"

#include <weft/module.h>

typedef struct {
  hot_counts_port counts;
  weft_decisions_port decisions;
  uint32_t min;
} hot_filter;

static const weft_field fields[] = {
    WEFT_INPUT(hot_filter, counts, hot_counts, WEFT_PER_EVENT, "from hot_pixels"),
    WEFT_OUTPUT(hot_filter, decisions, weft_decisions, WEFT_PER_EVENT, "which events pass"),
    WEFT_PARAM(hot_filter, min, "the fewest hot pixels that pass"),
    {0},
};

static weft_status decide(weft_context *ctx) {
  const hot_filter *self = weft_self(ctx);
  hot_counts counts;
  weft_decisions_out out;
  WEFT_TRY(weft_get(ctx, self->counts, &counts));
  WEFT_TRY(weft_put_per_event(ctx, self->decisions, &out));
  out.pass[0] = counts.count[0] >= self->min;
  return WEFT_OK;
}

const weft_module_type hot_filter_type = {
    .name = "hot_filter",
    .help = "Passes the events with enough hot pixels.",
    .kind = WEFT_FILTER,
    .size = sizeof(hot_filter),
    .fields = fields,
    .host.each_event = decide,
};
