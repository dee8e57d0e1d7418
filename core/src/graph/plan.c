/* Decides once what every batch will do: which modules run, where, and on which streams. */
#include "graph/build.h"

void graph_mark_needed(node *self) {
  if (self->needed) return;
  self->needed = true;
  FOR_EACH_PORT(port, self)
    for (product *range = port->product; range; range = range->next_range)
      graph_mark_needed(range->producer);
}

static bool device_code_runs(const weft_module_type *type, memory_space space) {
  return implemented(&type->device) && (!type->backends || type->backends & 1u << space);
}

weft_status node_run_on(node *self, memory_space space, bool insist) {
  const weft_module_type *type = self->type;
  bool has_host = implemented(&type->host) || !implemented(&type->device);
  if (device_code_runs(type, space) && !(space == SPACE_HOST && has_host)) {
    self->space = space;
    self->code = &type->device;
  } else if (has_host && (space == SPACE_HOST || !insist)) {
    self->space = SPACE_HOST;
    self->code = &type->host;
  } else {
    return weft_fail(WEFT_ERROR_CONFIG, "type '%s' does not run on backend %s, only on:%s%s%s",
                     type->name, space_backend(space),
                     has_host || device_code_runs(type, SPACE_HOST) ? " cpu" : "",
                     device_code_runs(type, SPACE_SIM) ? " sim" : "",
                     device_code_runs(type, SPACE_CUDA) ? " cuda" : "");
  }
  return WEFT_OK;
}

static void enlist(graph *g, node *self) {
  self->index = g->needed.count;
  g->needed.items[g->needed.count++] = self;
  if (self->type->max_concurrent_calls)
    while (g->needed.items[self->first_of_type]->type != self->type) self->first_of_type++;
  if (node_runs_once(self)) return;
  g->steps.items[self->step_index = g->steps.count++] = self;
  node_list *list = &g->producers;
  if (node_is_consumer(self)) list = &g->consumers;
  if (node_is(self, WEFT_SERVICE)) list = &g->services;
  list->items[list->count++] = self;
}

/* Outputs come after analyzers, so that they never hold an event that an analyzer refused. */
static int rank(const node *self) {
  return node_is(self, WEFT_SERVICE) ? 2 : node_is(self, WEFT_WRITER);
}

/* Nothing waits for an output, so a copy that is for it alone can wait for its filters. */
static bool can_filter_download(const weft_port *input) {
  if (input->use != PORT_INPUT || input->space != SPACE_HOST || !node_is(input->owner, WEFT_WRITER))
    return false;
  return input->filters || input->owner->filters;
}

static void plan_reads(node *self) {
  FOR_EACH_PORT(port, self) {
    if (port->use == PORT_OUTPUT) continue;
    product *read = port->product;
    memory_space made = product_space(read);
    bool is_own = port->use == PORT_INPUT && (!self->follows_tables || port->on_device);
    port->space = is_own ? self->space : SPACE_HOST;
    if (!port_reads_batch(port)) continue;
    if (port->use == PORT_INPUT && self->in_place) port->space = made;
    read->readers[port->space]++;
    read->read_where_made |= port->space == made && !self->in_place;
    if (made == SPACE_HOST || made == port->space) continue;
    read->filtered_download_for = !read->downloaded && can_filter_download(port) ? port : NULL;
    read->downloaded = true;
  }
}

static uint32_t add_stream(graph *g, memory_space space) {
  g->stream_spaces[g->stream_count] = space;
  return g->stream_count++;
}

static node *device_producer_of(const weft_port *port) {
  if (!port_reads_batch(port) || port->space != port->owner->space) return NULL;
  node *producer = port->product->producer;
  return product_space(port->product) == port->space && port->space != SPACE_HOST ? producer : NULL;
}

/* The first consumer continues on its producer's stream. The others wait for its event. */
static void choose_stream(graph *g, node *self) {
  if (self->space == SPACE_HOST) return;
  FOR_EACH_PORT(port, self) {
    node *producer = device_producer_of(port);
    if (self->stream || !producer || producer->stream_continued) continue;
    producer->stream_continued = true;
    self->stream = producer->stream;
  }
  if (!self->stream) self->stream = add_stream(g, self->space);
  FOR_EACH_PORT(port, self) {
    node *producer = device_producer_of(port);
    if (producer && producer->stream != self->stream) producer->records_event = true;
  }
}

/* A copy to the host shares its producer's stream only if that holds no consumer up. */
static void choose_download_streams(graph *g, node *self) {
  uint32_t stream = self->stream_continued ? 0 : self->stream;
  FOR_EACH_PORT(port, self) {
    if (port->use != PORT_OUTPUT || !port->product->downloaded) continue;
    if (!stream) stream = add_stream(g, self->space);
    if (!g->shared_streams[self->space])
      g->shared_streams[self->space] = add_stream(g, self->space);
    port->product->download_stream = stream;
    self->records_event |= stream != self->stream;
  }
}

/* A label's last range is created after all that any of its ranges reads. */
static void list_varying(graph *g) {
  FOR_EACH_NODE(it, g->needed) {
    if (!it->varies || it->next_range) continue;
    node *first = it;
    while (first->id && g->all.items[first->id - 1]->next_range)
      first = g->all.items[first->id - 1];
    for (node *range = first; range; range = range->next_range)
      range->varying_index = g->varying.count;
    g->varying.items[g->varying.count++] = first;
  }
}

/* A slot has arrays by product, which must not grow with the ranges of conditions. */
static void number_products(graph *g) {
  uint32_t count = 0;
  for (int once = 0; once <= 1; once++) {
    g->batch_product_count = count;
    FOR_EACH_NODE(it, g->all)
      FOR_EACH_PORT(port, it)
        if (port->use == PORT_OUTPUT && node_runs_once(it) == once) port->product->index = count++;
  }
}

weft_status graph_plan(graph *g) {
  for (int wanted = 0; wanted <= 2; wanted++)
    FOR_EACH_NODE(it, g->created)
      if (it->needed && rank(it) == wanted) enlist(g, it);
  WEFT_TRY(ARENA_NEW(&g->memory, g->stream_spaces, SPACE_COUNT + 2 * g->needed.count));
  add_stream(g, SPACE_HOST);
  FOR_EACH_NODE(it, g->needed) {
    FOR_EACH_PORT(port, it) g->has_accumulators |= port->product->accumulates;
    g->has_run_hooks |= it->type->begin_run || it->type->end_run;
    g->goes_by_lumi |=
        it->spec->per == WEFT_PER_LUMI || it->spec->by_lumi || it->type->chooses_intervals;
    plan_reads(it);
    choose_stream(g, it);
  }
  FOR_EACH_NODE(it, g->producers) choose_download_streams(g, it);
  list_varying(g);
  number_products(g);
  return graph_plan_selections(g);
}
