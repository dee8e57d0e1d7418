/* Where a plan's arrays are in one batch. */
#include "run/run.h"

#include <weft/internal/tables.h>

static void *part_of(const weft_column_data *data, column_part part) {
  return part == COLUMN_STARTS ? data->start : part == COLUMN_LENGTHS ? data->length : data->values;
}

/* Conditions may have other columns in another run. */
static weft_status bind_input(const planned_array *array, const weft_table *table,
                              struct bound_array *bound) {
  const weft_column *wanted = &array->table->schema->columns[array->column];
  const int found = weft_schema_find(table->schema, wanted->name);
  if (found < 0 || !weft_columns_alike(&table->schema->columns[found], wanted))
    return weft_fail(WEFT_ERROR_CONFIG, "'%s' must have its column '%s' with one type in all runs",
                     array->table->origin, wanted->name);
  const weft_column_data *data = &table->columns[found];
  uint64_t size = table->capacity;
  if (array->part == COLUMN_VALUES)
    size = (wanted->list ? data->capacity : size) * weft_value_size(wanted) /
           weft_type_size(array->type);
  if (size > UINT32_MAX)
    return weft_fail(WEFT_ERROR_MEMORY, "the column '%s' is too large for one batch", wanted->name);
  *bound = (struct bound_array){part_of(data, array->part), (uint32_t)size};
  return WEFT_OK;
}

static weft_status make_reasons(weft_context *ctx, struct bound_array *bound) {
  const runnable *self = weft_self(ctx);
  weft_reason *reasons, *there;
  WEFT_TRY(weft_host_scratch(ctx, self->failure_count, &reasons));
  for (uint32_t i = 0; i < self->failure_count; i++)
    WEFT_TRY(weft_make_reason(ctx, &reasons[i], "%s", self->failures[i]));
  bound->items = reasons;
  if (((const run_state *)weft_state(ctx))->on_host) return WEFT_OK;
  WEFT_TRY(weft_scratch(ctx, self->failure_count, &there));
  bound->items = there;
  return weft_copy_to_device(weft_stream_of(ctx), there, reasons,
                             self->failure_count * sizeof *reasons);
}

/* weft_get_events() would send the ids too, which may be more bytes than the columns. */
static weft_status bind_passed(weft_context *ctx, struct bound_array *bound) {
  const weft_events events = weft_events_without_ids(ctx);
  bound->items = (void *)events.passed;
  if (((const run_state *)weft_state(ctx))->on_host) return WEFT_OK;
  uint8_t *staged, *there;
  WEFT_TRY(weft_scratch(ctx, events.count, &there));
  bound->items = there;
  if (!memchr(events.passed, 0, events.count))
    return weft_fill(weft_stream_of(ctx), there, 1, events.count);
  WEFT_TRY(weft_host_scratch(ctx, events.count, &staged));
  memcpy(staged, events.passed, events.count);
  return weft_copy_to_device(weft_stream_of(ctx), there, staged, events.count);
}

static weft_status bind(weft_context *ctx, const planned_array *array, struct bound_array *bound) {
  const run_state *state = weft_state(ctx);
  weft_events events;
  bound->size = state->levels[array->level].capacity;
  switch (array->kind) {
  case ARRAY_INPUT: return bind_input(array, state->inputs[array->table->index], bound);
  case ARRAY_REASONS: return make_reasons(ctx, bound);
  case ARRAY_OFFSETS: bound->items = state->inputs[array->table->index]->offsets; return WEFT_OK;
  case ARRAY_OUTPUT:
    bound->items = part_of(&state->output->columns[array->column], array->part);
    return WEFT_OK;
  case ARRAY_SCRATCH:
    return weft_allocate(ctx, false, (size_t)bound->size + array->spare,
                         weft_type_size(array->type), &bound->items);
  case ARRAY_PASSED: return bind_passed(ctx, bound);
  default:
    WEFT_TRY(weft_get_events(ctx, &events));
    *bound = (struct bound_array){(void *)events.ids, 2 * events.count};
    return WEFT_OK;
  }
}

weft_status bind_array(weft_context *ctx, uint32_t number, struct bound_array *found) {
  const runnable *self = weft_self(ctx);
  struct bound_array *bound = &((run_state *)weft_state(ctx))->arrays[number];
  if (number && !bound->bound) WEFT_TRY(bind(ctx, &self->plan.arrays[number], bound));
  bound->bound = true;
  *found = *bound;
  return WEFT_OK;
}

weft_status free_arrays(weft_context *ctx, const step *done) {
  const runnable *self = weft_self(ctx);
  const run_state *state = weft_state(ctx);
  for (uint32_t a = done->first_to_free; a; a = self->plan.arrays[a].next_to_free) {
    if (state->arrays[a].bound) WEFT_TRY(weft_free_scratch(ctx, state->arrays[a].items));
    state->arrays[a].items = NULL;
  }
  return WEFT_OK;
}
