#include "registry/path_types.h"

#include <stdio.h>
#include <weft/internal/basics.h>
#include <weft/service.h>

/* SplitMix64's finaliser. Stored decisions depend on it, so it must never change. */
static uint64_t mix(uint64_t x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9u;
  x = (x ^ x >> 27) * 0x94D049BB133111EBu;
  return x ^ x >> 31;
}

void path_prescale(const path_module *self, const weft_event_id *ids, uint32_t count,
                   uint8_t *pass) {
  if (self->prescale <= 1) {
    memset(pass, (int)self->prescale, count);
    return;
  }
  uint64_t seed = 0;
  for (const char *c = self->name; *c; c++) seed = mix(seed + (unsigned char)*c);
  const uint64_t limit = UINT64_MAX / self->prescale;
  for (uint32_t e = 0; e < count; e++)
    pass[e] = mix(mix(seed + ((uint64_t)ids[e].run << 32 | ids[e].lumi)) + ids[e].event) <= limit;
}

/* A path's filters are its `require`, so the core rejects what they do. */
static weft_status apply_prescale(weft_context *ctx) {
  const path_module *self = weft_self(ctx);
  weft_decisions_out out;
  WEFT_TRY(weft_put_per_event(ctx, self->decisions, &out));
  path_prescale(self, weft_events_of(ctx).ids, out.events, out.pass);
  return WEFT_OK;
}

static const weft_field decision_fields[] = {
    WEFT_OUTPUT(path_module, decisions, weft_decisions, WEFT_PER_EVENT, "which events pass"), {0}};

const weft_module_type path_type = {.name = "path",
                                    .kind = WEFT_FILTER,
                                    .size = sizeof(path_module),
                                    .fields = decision_fields,
                                    .host.produce = apply_prescale};

static weft_status add_decisions(weft_context *ctx, const char *filter, weft_port **port) {
  return weft_add_input(ctx, filter, filter, &weft_decisions_schema, WEFT_PER_EVENT, port);
}

static weft_status get_decisions(weft_context *ctx, weft_port *port, const uint8_t **pass) {
  weft_decisions view;
  WEFT_TRY(weft_get(ctx, (weft_decisions_port){port}, &view));
  *pass = view.pass;
  return WEFT_OK;
}

typedef struct {
  path_module own;
  weft_port **inputs;
} any_module;

static weft_status create_any(weft_context *ctx) {
  any_module *self = weft_self(ctx);
  const weft_texts filters = self->own.filters;
  WEFT_TRY(weft_allocate(ctx, true, filters.count, sizeof(weft_port *), &self->inputs));
  for (uint32_t f = 0; f < filters.count; f++)
    WEFT_TRY(add_decisions(ctx, filters.items[f], &self->inputs[f]));
  return WEFT_OK;
}

static weft_status combine(weft_context *ctx) {
  const any_module *self = weft_self(ctx);
  weft_decisions_out out;
  WEFT_TRY(weft_put_per_event(ctx, self->own.decisions, &out));
  memset(out.pass, 0, out.events);
  for (uint32_t f = 0; f < self->own.filters.count; f++) {
    const uint8_t *pass;
    WEFT_TRY(get_decisions(ctx, self->inputs[f], &pass));
    for (uint32_t e = 0; e < out.events; e++) out.pass[e] |= pass[e] != 0;
  }
  return WEFT_OK;
}

const weft_module_type any_type = {.name = "any",
                                   .kind = WEFT_FILTER,
                                   .size = sizeof(any_module),
                                   .fields = decision_fields,
                                   .create = create_any,
                                   .host.produce = combine};

typedef struct {
  menu_module menu;
  weft_port **inputs; /* the paths, and then for the counts each one's filters */
  uint32_t rows;
} menu_state;

static weft_status read_paths(weft_context *ctx, weft_column column, uint32_t more_inputs) {
  menu_state *self = weft_self(ctx);
  const uint32_t count = self->menu.count;
  weft_column *columns;
  WEFT_TRY(weft_host_scratch(ctx, count, &columns));
  WEFT_TRY(weft_allocate(ctx, true, count + more_inputs, sizeof(weft_port *), &self->inputs));
  self->menu.schema = (weft_schema){"paths", count, columns};
  for (uint32_t p = 0; p < count; p++) {
    columns[p] = column;
    columns[p].name = self->menu.paths[p]->name;
    WEFT_TRY(add_decisions(ctx, columns[p].name, &self->inputs[p]));
  }
  return WEFT_OK;
}

static weft_status create_decisions(weft_context *ctx) {
  menu_module *self = weft_self(ctx);
  WEFT_TRY(read_paths(ctx, (weft_column){.type = WEFT_U8, .boolean = true}, 0));
  return weft_add_output(ctx, "decisions", &self->schema, WEFT_PER_EVENT, &self->output);
}

static weft_status gather_decisions(weft_context *ctx) {
  const menu_state *self = weft_self(ctx);
  weft_table *out;
  WEFT_TRY(weft_put_table(ctx, self->menu.output, weft_events_without_ids(ctx).count, &out));
  for (uint32_t p = 0; p < self->menu.count; p++) {
    const uint8_t *pass;
    WEFT_TRY(get_decisions(ctx, self->inputs[p], &pass));
    memcpy(out->columns[p].values, pass, out->events);
  }
  return WEFT_OK;
}

const weft_module_type path_decisions_type = {.name = "paths",
                                              .kind = WEFT_PRODUCER,
                                              .size = sizeof(menu_state),
                                              .create = create_decisions,
                                              .host.produce = gather_decisions};

enum { ALL_EVENTS, AFTER_PRESCALE, AFTER_FIRST_FILTER };

static weft_status create_counts(weft_context *ctx) {
  menu_state *self = weft_self(ctx);
  uint32_t filters = 0;
  for (uint32_t p = 0; p < self->menu.count; p++) {
    filters += self->menu.paths[p]->filters.count;
    self->rows = WEFT_MAX(self->rows, AFTER_FIRST_FILTER + self->menu.paths[p]->filters.count);
  }
  WEFT_TRY(read_paths(ctx, (weft_column){.type = WEFT_U64}, filters));
  weft_port **next = self->inputs + self->menu.count;
  for (uint32_t p = 0; p < self->menu.count; p++)
    for (uint32_t f = 0; f < self->menu.paths[p]->filters.count; f++)
      WEFT_TRY(add_decisions(ctx, self->menu.paths[p]->filters.items[f], next++));
  return weft_add_accumulator(ctx, "counts", &self->menu.schema, self->rows, &self->menu.output);
}

/* Clears the events that do not pass, and counts the others. */
static uint32_t narrow(uint8_t *restrict left, const uint8_t *pass, uint32_t events) {
  uint32_t count = 0;
  for (uint32_t e = 0; e < events; e++) count += left[e] &= pass[e] != 0;
  return count;
}

static weft_status count_steps(weft_context *ctx) {
  const menu_state *self = weft_self(ctx);
  const weft_events events = weft_events_of(ctx);
  weft_table *sums;
  uint8_t *left;
  WEFT_TRY(weft_get_accumulator(ctx, self->menu.output, &sums));
  WEFT_TRY(weft_host_scratch(ctx, events.count, &left));
  uint32_t all = 0;
  for (uint32_t e = 0; e < events.count; e++) all += events.passed[e];
  weft_port *const *next = self->inputs + self->menu.count;
  for (uint32_t p = 0; p < self->menu.count; p++) {
    const path_module *path = self->menu.paths[p];
    uint64_t *counts = sums->columns[p].values;
    counts[ALL_EVENTS] += all;
    path_prescale(path, events.ids, events.count, left);
    uint32_t count = narrow(left, events.passed, events.count);
    counts[AFTER_PRESCALE] += count;
    for (uint32_t f = 0; AFTER_FIRST_FILTER + f < self->rows; f++) {
      if (f < path->filters.count) {
        const uint8_t *pass;
        WEFT_TRY(get_decisions(ctx, *next++, &pass));
        count = narrow(left, pass, events.count);
      }
      counts[AFTER_FIRST_FILTER + f] += count;
    }
  }
  return WEFT_OK;
}

static weft_status report_step(weft_context *ctx, const char *path, const char *step,
                               const uint64_t *reached) {
  char name[256];
  snprintf(name, sizeof name, "%.200s.reached", step);
  WEFT_TRY(weft_measure(ctx, "paths", path, name, (double)reached[0]));
  snprintf(name, sizeof name, "%.200s.passed", step);
  return weft_measure(ctx, "paths", path, name, (double)reached[1]);
}

static weft_status report_counts(weft_context *ctx) {
  const menu_state *self = weft_self(ctx);
  const weft_table *sums;
  if (weft_outcome_of(ctx) == WEFT_BROKEN) return WEFT_OK;
  WEFT_TRY(weft_get_table(ctx, self->menu.output, &sums));
  for (uint32_t p = 0; p < self->menu.count; p++) {
    const path_module *path = self->menu.paths[p];
    const uint64_t *counts = sums->columns[p].values;
    /* In brackets, since a filter may well have this label. */
    WEFT_TRY(report_step(ctx, path->name, "(prescale)", &counts[ALL_EVENTS]));
    for (uint32_t f = 0; f < path->filters.count; f++)
      WEFT_TRY(report_step(ctx, path->name, path->filters.items[f], &counts[AFTER_PRESCALE + f]));
    WEFT_TRY(weft_measure(ctx, "paths", path->name, "passed", (double)counts[self->rows - 1]));
  }
  return WEFT_OK;
}

const weft_module_type path_counts_type = {.name = "path_counts",
                                           .kind = WEFT_ANALYZER,
                                           .size = sizeof(menu_state),
                                           .create = create_counts,
                                           .host.consume = count_steps,
                                           .end_job = report_counts,
                                           .unordered = true,
                                           .checks_passed = true};
