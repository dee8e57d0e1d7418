#include "environment/environment.h"

void environment_signal(const environment *self, const weft_signal *signal) {
  FOR_EACH_NODE(it, self->graph->services)
    if (it->type->observe) it->type->observe(it->self, signal);
}

static void observe_memory(const scope_observer *observer, weft_signal *signal) {
  const environment *self = WEFT_CONTAINER_OF(observer, environment, observer);
  /* Services begin after modules are created, and end before they are destroyed. */
  if (!self->observed) return;
  signal->slot = WEFT_MIN(signal->slot, self->slot_count);
  environment_signal(self, signal);
}

void environment_init(environment *self, const graph *g) {
  self->graph = g;
  self->observer.observe = observe_memory;
  self->end_position = UINT64_MAX;
  log_init(&self->log, &self->options.logger);
  lock_init(&self->limits.lock, LOCK_LIMITS);
}

void environment_destroy(environment *self) {
  devices_close(&self->devices);
  lock_destroy(&self->limits.lock);
  log_destroy(&self->log);
  arena_clear(&self->files.memory);
  arena_clear(&self->memory);
  free(self->figures);
}

void environment_warn_of(void *self, const node *module) {
  node_explain(module, WEFT_ERROR_CONFIG);
  log_record_warning(&((environment *)self)->log, "job", weft_message());
}

void environment_count_events(environment *self, uint32_t events, uint32_t failed,
                              uint64_t position) {
  self->events_read += events;
  self->events_failed += failed;
  uint64_t before = self->position; /* attempts do not end in order */
  while (before < position && !atomic_compare_exchange_weak(&self->position, &before, position))
    continue;
}

weft_status environment_add_figure(environment *self, const char *group, const char *label,
                                   const char *name, double value) {
  weft_figure figure = {arena_print(&self->memory, "%s", group),
                        arena_print(&self->memory, "%s", label),
                        arena_print(&self->memory, "%s", name), value};
  WEFT_TRY(weft_allocated(figure.group && figure.label && figure.name));
  weft_figure *grown = reallocarray(self->figures, self->figure_count + 1, sizeof figure);
  WEFT_TRY(weft_allocated(grown));
  self->figures = grown;
  grown[self->figure_count++] = figure;
  return WEFT_OK;
}
