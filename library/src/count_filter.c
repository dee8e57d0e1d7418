#include "count_filter_kernels.h"

#include <weft/module.h>

typedef struct {
  weft_port *table;
  weft_decisions_port decisions;
  uint32_t min, max;
} count_filter;

static weft_status create(weft_context *ctx) {
  count_filter *self = weft_self(ctx);
  if (!weft_given(ctx, "max")) self->max = UINT32_MAX;
  if (self->min <= self->max) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG, "no event can pass: 'min' is %u and 'max' is %u", self->min,
                   self->max);
}

static weft_status prune(weft_context *ctx) {
  const count_filter *self = weft_self(ctx);
  return weft_prune_input(ctx, self->table, (weft_texts){0});
}

static weft_status produce(weft_context *ctx) {
  const count_filter *self = weft_self(ctx);
  const weft_table *table;
  weft_decisions_out out;
  WEFT_TRY(weft_get_table(ctx, self->table, &table));
  WEFT_TRY(weft_put_per_event(ctx, self->decisions, &out));
  return WEFT_LAUNCH(weft_stream_of(ctx), decide_by_rows, weft_groups_for(out.events),
                     table->offsets, self->min, self->max, out);
}

const weft_module_type count_filter_type = {
    .name = "count_filter",
    .help = "Passes the events that have from `min` to `max` rows in a table.",
    .kind = WEFT_FILTER,
    .any_columns = true,
    .size = sizeof(count_filter),
    .fields =
        (const weft_field[]){
            WEFT_ANY_INPUT(count_filter, table,
                           "the table whose rows are counted; if only the host has it, `backend: "
                           "cpu` spares its upload"),
            WEFT_OUTPUT(count_filter, decisions, weft_decisions, WEFT_PER_EVENT,
                        "which events pass"),
            WEFT_PARAM(count_filter, min, "the fewest rows that pass", .fallback = "0"),
            WEFT_PARAM(count_filter, max, "the most rows that pass; no limit if left out",
                       .optional = true),
            {0},
        },
    .create = create,
    .prune = prune,
    .device.produce = produce,
};
