#include "run/run.h"

#include "run/kernels.h"

#include <inttypes.h>
#include <weft/algorithms.h>
#include <weft/per_event.h>

/* A batch of several events is split if a loop has more turns than this. */
enum { MOST_TURNS = 1 << 26 };

static uint32_t size_of(const run_state *state, const node *size) {
  const input *of = size->of;
  const weft_table *table = state->inputs[of->index];
  if (column_of(size) == NO_COLUMN) return table->capacity;
  return table->columns[weft_schema_find(table->schema, of->schema->columns[column_of(size)].name)]
      .capacity;
}

/* Gives the instructions this batch's arrays, in the module's memory. */
static weft_status bind_code(weft_context *ctx, const step *pass, const instruction **bound) {
  const runnable *self = weft_self(ctx);
  const run_state *state = weft_state(ctx);
  instruction *code, *there;
  WEFT_TRY(weft_host_scratch(ctx, pass->length, &code));
  for (uint32_t i = 0; i < pass->length; i++) {
    const planned_instruction *planned = &pass->code[i];
    struct bound_array array;
    WEFT_TRY(bind_array(ctx, planned->array, &array));
    code[i] = planned->code;
    code[i].array = planned->skip
                        ? (char *)array.items +
                              planned->skip * weft_type_size(self->plan.arrays[planned->array].type)
                        : array.items;
    code[i].size = array.size;
    if (planned->size) code[i].constant = size_of(state, planned->size);
  }
  *bound = code;
  if (state->on_host) return WEFT_OK;
  WEFT_TRY(weft_scratch(ctx, pass->length, &there));
  *bound = there;
  return weft_copy_to_device(weft_stream_of(ctx), there, code, pass->length * sizeof *code);
}

static weft_status run_a_pass(weft_context *ctx, const step *pass) {
  run_state *state = weft_state(ctx);
  const instances over = state->levels[pass->level];
  const instruction *code;
  WEFT_TRY(bind_code(ctx, pass, &code));
  state->fill = code;
  if (pass->fills) return WEFT_OK;
  WEFT_TRY(WEFT_LAUNCH(weft_stream_of(ctx), run_pass, weft_groups_for(over.capacity), code,
                       pass->length, over, (weft_histogram_out){0}));
  return weft_free_scratch(ctx, code);
}

static weft_status count_level(weft_context *ctx, const uint32_t *counts, uint32_t parents) {
  run_state *state = weft_state(ctx);
  weft_stream *stream = weft_stream_of(ctx);
  uint64_t *total;
  WEFT_TRY(weft_scratch(ctx, 1, &total));
  WEFT_TRY(weft_fill(stream, total, 0, sizeof *total));
  WEFT_TRY(WEFT_LAUNCH(stream, total_turns, parents / COUNTS_IN_GROUP + 1, counts, parents, total));
  WEFT_TRY(weft_copy_to_host(stream, &state->total, total, sizeof *total));
  return weft_free_scratch(ctx, total);
}

static weft_status find_offsets(weft_context *ctx, const planned_level *planned, uint32_t *offsets,
                                instances *made) {
  const run_state *state = weft_state(ctx);
  const uint32_t parents = state->levels[planned->parent].capacity;
  if (!planned->at_most_one &&
      state->total > (state->levels[1].capacity > 1 ? MOST_TURNS : WEFT_MAX_ROWS - PARENTS_SPARE))
    return weft_fail(WEFT_ERROR_MEMORY,
                     "a loop would have %" PRIu64 " or more iterations, which are too many",
                     state->total);
  WEFT_TRY(weft_prefix_sum(weft_stream_of(ctx), offsets, parents + 1, offsets));
  if (state->on_host)
    *made = (instances){NULL, offsets[parents]};
  else
    *made = planned->at_most_one ? (instances){offsets + parents, parents}
                                 : (instances){NULL, (uint32_t)state->total};
  return WEFT_OK;
}

static weft_status put_output(weft_context *ctx, instances rows, const uint32_t *offsets) {
  const runnable *self = weft_self(ctx);
  run_state *state = weft_state(ctx);
  if (self->like) return weft_put_table_like(ctx, self->output, self->like->port, &state->output);
  WEFT_TRY(weft_put_table(ctx, self->output, rows.capacity, &state->output));
  if (!offsets) return WEFT_OK;
  return weft_copy_on_device(weft_stream_of(ctx), state->output->offsets, offsets,
                             ((size_t)state->output->events + 1) * sizeof *offsets);
}

/* A list of one input keeps its values where they are. Those of several go end to end. */
static weft_status put_values(weft_context *ctx, const step *it) {
  const runnable *self = weft_self(ctx);
  const run_state *state = weft_state(ctx);
  const uint32_t column = self->plan.arrays[it->to].column;
  const size_t width = weft_value_size(&state->output->schema->columns[column]);
  struct bound_array part = {0};
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < it->from_count; i++, bytes += part.size)
    WEFT_TRY(bind_array(ctx, it->from[i], &part));
  const uint64_t count = it->from_count ? bytes / width : state->levels[it->level].capacity;
  WEFT_TRY(weft_put_table_values(ctx, self->output, column, it->from_count == 1 ? part.items : NULL,
                                 count));
  char *to = state->output->columns[column].values;
  for (uint32_t i = 0; it->from_count > 1 && i < it->from_count; i++, to += part.size) {
    WEFT_TRY(bind_array(ctx, it->from[i], &part));
    WEFT_TRY(weft_copy_on_device(weft_stream_of(ctx), to, part.items, part.size));
  }
  return WEFT_OK;
}

static weft_status take_step(weft_context *ctx, const step *it) {
  const runnable *self = weft_self(ctx);
  const run_state *state = weft_state(ctx);
  if (it->kind == STEP_PASS) return run_a_pass(ctx, it);
  if (it->kind == STEP_PUT_VALUES) return put_values(ctx, it);

  weft_stream *stream = weft_stream_of(ctx);
  const planned_level *planned = &self->plan.levels[it->level];
  const instances over = state->levels[it->level], parents = state->levels[planned->parent];
  const uint32_t groups = weft_groups_for(over.capacity);
  struct bound_array to, offsets, from[3] = {{0}};
  WEFT_TRY(bind_array(ctx, it->to, &to));
  WEFT_TRY(bind_array(ctx, planned->offsets, &offsets));
  for (uint32_t i = 0; i < it->from_count; i++) WEFT_TRY(bind_array(ctx, it->from[i], &from[i]));

  switch (it->kind) {
  case STEP_CLEAR: {
    const uint32_t written = over.count_at ? 0 : over.capacity;
    return weft_fill(stream, (uint32_t *)to.items + written, 0,
                     (over.capacity + 1 - written) * sizeof(uint32_t));
  }
  case STEP_COUNT: return count_level(ctx, offsets.items, parents.capacity);
  case STEP_OFFSETS: return find_offsets(ctx, planned, offsets.items, &state->levels[it->level]);
  case STEP_PARENTS:
    return WEFT_LAUNCH(stream, find_parents, groups, offsets.items, parents.capacity, to.items);
  case STEP_COMPOSE:
    return WEFT_LAUNCH(stream, compose_offsets, groups + 1, from[0].items, from[1].items, over,
                       to.items);
  case STEP_REDUCE:
    return WEFT_LAUNCH(stream, reduce_children, groups, it->how, from[1].items, from[2].items,
                       from[0].items, over, to.items);
  case STEP_SORT:
    return weft_argsort(ctx,
                        (weft_jagged){state->levels[1].capacity, over.capacity, from[0].items,
                                      from[1].items, WEFT_I64},
                        WEFT_RISING, to.items);
  case STEP_PUT: return put_output(ctx, over, from[0].items);
  default: {
    const size_t width =
        weft_value_size(&state->output->schema->columns[self->plan.arrays[it->to].column]);
    return WEFT_LAUNCH(stream, copy_values, groups, from[0].items, from[1].items, width, over,
                       to.items);
  }
  }
}

static weft_status go_on(weft_context *ctx) {
  const runnable *self = weft_self(ctx);
  run_state *state = weft_state(ctx);
  while (state->next_step < self->plan.step_count) {
    const step *it = &self->plan.steps[state->next_step++];
    WEFT_TRY(take_step(ctx, it));
    if (!it->fills) WEFT_TRY(free_arrays(ctx, it));
    if (it->kind != STEP_COUNT || state->on_host) continue;
    weft_then(ctx, go_on);
    break;
  }
  return WEFT_OK;
}

static weft_status run(weft_context *ctx, bool on_host) {
  const plan *planned = weft_self(ctx);
  run_state *state = weft_state(ctx);
  state->on_host = on_host;
  WEFT_TRY(
      weft_allocate(ctx, true, planned->graph->input_count, sizeof(weft_table *), &state->inputs));
  WEFT_TRY(weft_host_scratch(ctx, planned->array_count, &state->arrays));
  WEFT_TRY(weft_host_scratch(ctx, planned->level_count, &state->levels));
  memset(state->arrays, 0, planned->array_count * sizeof *state->arrays);
  memset(state->levels, 0, planned->level_count * sizeof *state->levels);
  for (const input *it = planned->graph->inputs; it; it = it->next)
    WEFT_TRY(weft_get_table(ctx, it->port, &state->inputs[it->index]));

  state->levels[1].capacity = weft_events_without_ids(ctx).count;
  for (uint32_t l = 2; l < planned->level_count; l++) {
    const weft_table *table =
        planned->levels[l].table ? state->inputs[planned->levels[l].table->index] : NULL;
    if (table)
      state->levels[l] =
          (instances){on_host ? NULL : table->offsets + table->events, table->capacity};
  }
  return go_on(ctx);
}

weft_status run_on_host(weft_context *ctx) {
  return run(ctx, true);
}

weft_status run_on_device(weft_context *ctx) {
  return run(ctx, false);
}

weft_status run_fill(weft_context *ctx) {
  const runnable *self = weft_self(ctx);
  const run_state *state = weft_state(ctx);
  const step *pass = &self->plan.steps[self->plan.step_count - 1];
  const instances over = state->levels[pass->level];
  weft_histogram_out histogram;
  WEFT_TRY(weft_get_histogram(ctx, self->output, &histogram));
  return WEFT_LAUNCH(weft_stream_of(ctx), run_pass, weft_groups_for(over.capacity), state->fill,
                     pass->length, over, histogram);
}
