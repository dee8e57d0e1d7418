#include "batch/selection.h"

#include "registry/path_types.h"

static void apply_filter(const attempt *self, const weft_port *filter, uint8_t *restrict passed) {
  const weft_table *table = &instance_of(self, filter->product)->in[SPACE_HOST]->table;
  const uint8_t *decisions = table->columns[weft_schema_find(table->schema, "pass")].values;
  const uint8_t vetoes = filter->use == PORT_VETO;
  for (size_t e = 0, events = attempt_events(self); e < events; e++)
    passed[e] &= (uint8_t)(decisions[e] != 0) ^ vetoes;
}

uint32_t selection_apply(const attempt *self, const weft_port *filters, uint8_t *passed) {
  for (; filters; filters = filters->next_filter) apply_filter(self, filters, passed);
  uint32_t passing = 0;
  for (size_t e = 0, events = attempt_events(self); e < events; e++) passing += passed[e];
  return passing;
}

static weft_status find_prescaled(attempt *self, const node *path, const uint8_t **passed) {
  uint8_t **known = &step_of(self, path)->prescaled;
  if (!*known) {
    WEFT_TRY(ARENA_NEW(&self->memory.notes, *known, attempt_events(self)));
    path_prescale(path->self, batch_ids(self->batch) + self->begin, attempt_events(self), *known);
  }
  *passed = *known;
  return WEFT_OK;
}

/* Clears the events that reach the module in no path. */
static weft_status apply_demand(attempt *self, const node *module, uint8_t *passed) {
  const size_t events = attempt_events(self);
  uint8_t *in_any, *in_path;
  WEFT_TRY(ARENA_NEW(&self->memory.notes, in_any, 2 * events));
  in_path = in_any + events;
  for (const demand *it = module->demands; it; it = it->next) {
    const uint8_t *prescaled;
    WEFT_TRY(find_prescaled(self, it->path, &prescaled));
    memcpy(in_path, prescaled, events);
    FOR_FIRST_FILTERS(port, it->path, it->filters) apply_filter(self, port, in_path);
    for (size_t e = 0; e < events; e++) in_any[e] |= in_path[e];
  }
  for (size_t e = 0; e < events; e++) passed[e] &= in_any[e];
  return WEFT_OK;
}

weft_status selection_choose(attempt *self, step *reader) {
  const node *module = reader->module;
  const uint32_t events = attempt_events(self);
  /* The source keeps the events that failed, since an output may store them. */
  if ((module->follows_tables && node_is(module, WEFT_SOURCE)) ||
      (!module->filters && !module->demands && !self->batch->failed_count)) {
    reader->passed = self->batch->ones;
    reader->passing = events;
    return WEFT_OK;
  }
  uint8_t *passed;
  WEFT_TRY(ARENA_NEW(&self->memory.notes, passed, events));
  reader->passed = memcpy(passed, self->batch->alive + self->begin, events);
  if (module->demands) WEFT_TRY(apply_demand(self, module, passed));
  reader->passing = selection_apply(self, module->filters, passed);
  return selection_find(self, passed, reader->passing, &reader->selection);
}

weft_status selection_find(attempt *self, const uint8_t *passed, uint32_t passing,
                           selection **found) {
  *found = NULL;
  if (passing == attempt_events(self)) return WEFT_OK;
  for (*found = self->selections; *found; *found = (*found)->next)
    if ((*found)->passing == passing && memcmp((*found)->passed, passed, attempt_events(self)) == 0)
      return WEFT_OK;
  WEFT_TRY(ARENA_NEW(&self->memory.notes, *found, 1));
  **found = (selection){passed, passing, .next = self->selections};
  self->selections = *found;
  return WEFT_OK;
}

weft_status selection_find_copy(const selection *self, const product *of, memory_space space,
                                weft_stream *stream, const void **data) {
  const shared_copy *it = self->copies;
  while (it && (it->of != of || it->space != space)) it = it->next;
  *data = it ? it->data : NULL;
  return it && it->made ? weft_token_acquire(it->made, WEFT_READ, stream) : WEFT_OK;
}

static void destroy_token(void *token) {
  weft_token_destroy(token);
}

weft_status selection_add_copy(attempt *within, selection *self, const product *of,
                               memory_space space, weft_stream *stream, const void *data) {
  shared_copy *added;
  WEFT_TRY(ARENA_NEW(&within->memory.notes, added, 1));
  *added = (shared_copy){of, space, data, .next = self->copies};
  if (space != SPACE_HOST) {
    WEFT_TRY(weft_token_create(within->resources->env->devices.sets[space].backend, &added->made));
    weft_status status = scope_defer(&within->memory, destroy_token, added->made);
    if (status != WEFT_OK) weft_token_destroy(added->made);
    WEFT_TRY(status);
    WEFT_TRY(weft_token_release(added->made, WEFT_WRITE, stream));
  }
  self->copies = added;
  return WEFT_OK;
}

static weft_status bring_flags(attempt *within, selection *self, const node *module,
                               const slot_stream *on, const void **flags) {
  weft_stream *stream = on->stream;
  *flags = self->passed;
  if (on->space == SPACE_HOST) return WEFT_OK;
  WEFT_TRY(selection_find_copy(self, NULL, on->space, stream, flags));
  if (*flags) return WEFT_OK;
  const size_t bytes = attempt_events(within);
  scoped_allocator host = attempt_allocator(within, SPACE_HOST, module);
  scoped_allocator device = attempt_allocator(within, on->space, module);
  void *staged, *sent;
  WEFT_TRY(scope_allocate(&host, bytes, &staged));
  WEFT_TRY(scope_allocate(&device, bytes, &sent));
  WEFT_TRY(weft_copy_to_device(stream, sent, memcpy(staged, self->passed, bytes), bytes));
  *flags = sent;
  return selection_add_copy(within, self, NULL, on->space, stream, sent);
}

weft_status selection_copy_table(attempt *within, selection *self, const node *module,
                                 slot_stream *on, const weft_table *from, table_buffer **to) {
  weft_stream *stream = slot_stream_use(on, module);
  scoped_allocator own = attempt_allocator(within, on->space, module);
  const void *flags;
  WEFT_TRY(bring_flags(within, self, module, on, &flags));
  return table_select(&own, stream, from, flags, to);
}
