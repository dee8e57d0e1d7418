/* Decides once what every batch will do: which modules run, where, and on which streams. */
#include "graph/graph.h"

void graph_mark_needed(node *self) {
  if (self->needed) return;
  self->needed = true;
  FOR_EACH_PORT(port, self)
    for (product *range = port->product; range; range = range->next_range)
      graph_mark_needed(range->producer);
}

static bool device_code_runs(const weft_module_type *type, place where) {
  return implemented(&type->device) && (!type->backends || type->backends & 1u << where);
}

weft_status node_run_on(node *self, place where, bool insist) {
  const weft_module_type *type = self->type;
  bool has_host = implemented(&type->host) || !implemented(&type->device);
  if (device_code_runs(type, where) && !(where == PLACE_HOST && has_host)) {
    self->place = where;
    self->code = &type->device;
  } else if (has_host && (where == PLACE_HOST || !insist)) {
    self->place = PLACE_HOST;
    self->code = &type->host;
  } else {
    return weft_fail(WEFT_ERROR_CONFIG, "type '%s' does not run on backend %s, only on:%s%s%s",
                     type->name, place_name(where),
                     has_host || device_code_runs(type, PLACE_HOST) ? " cpu" : "",
                     device_code_runs(type, PLACE_SIM) ? " sim" : "",
                     device_code_runs(type, PLACE_CUDA) ? " cuda" : "");
  }
  return WEFT_OK;
}

static void enlist(graph *g, node *self) {
  self->index = g->needed.count;
  g->needed.items[g->needed.count++] = self;
  if (node_runs_once(self)) return;
  node_list *list = &g->producers;
  if (node_commits(self)) list = &g->committers;
  if (node_is(self, WEFT_SERVICE)) list = &g->services;
  list->items[list->count++] = self;
}

/* Outputs come after analyzers, so that they never hold an event that an analyzer refused. */
static int rank(const node *self) {
  return node_is(self, WEFT_SERVICE) ? 2 : node_is(self, WEFT_WRITER);
}

/* Nothing waits for an output, so a copy that is for it alone can wait for its filters. */
static bool can_be_keeper(const weft_port *input) {
  if (input->use != PORT_INPUT || input->place != PLACE_HOST || !node_is(input->owner, WEFT_WRITER))
    return false;
  FOR_EACH_PORT(filter, input->owner)
    if (port_filters(filter, NULL) || port_filters(filter, input)) return true;
  return false;
}

static void place_reads(node *self) {
  FOR_EACH_PORT(port, self) {
    if (port->use == PORT_OUTPUT) continue;
    product *read = port->product;
    place made = read->producer->place;
    port->place = port->use == PORT_INPUT ? self->place : PLACE_HOST;
    if (!port_reads_batch(port)) continue;
    if (port->use == PORT_INPUT && self->in_place) port->place = made;
    read->readers[port->place]++;
    if (made == PLACE_HOST || made == port->place) continue;
    read->keeper = !read->downloaded && can_be_keeper(port) ? port : NULL;
    read->downloaded = true;
  }
}

static uint32_t add_lane(graph *g, place where) {
  g->lane_places[g->lane_count] = where;
  return g->lane_count++;
}

static node *device_producer_of(const weft_port *port) {
  if (!port_reads_batch(port) || port->place != port->owner->place) return NULL;
  node *producer = port->product->producer;
  return producer->place == port->place && port->place != PLACE_HOST ? producer : NULL;
}

/* The first consumer continues on its producer's stream. The others wait for its event. */
static void choose_lane(graph *g, node *self) {
  if (self->place == PLACE_HOST) return;
  FOR_EACH_PORT(port, self) {
    node *producer = device_producer_of(port);
    if (self->lane || !producer || producer->lane_taken) continue;
    producer->lane_taken = true;
    self->lane = producer->lane;
  }
  if (!self->lane) self->lane = add_lane(g, self->place);
  FOR_EACH_PORT(port, self) {
    node *producer = device_producer_of(port);
    if (producer && producer->lane != self->lane) producer->marks = true;
  }
}

/* A copy to the host shares its producer's stream only if that holds no consumer up. */
static void choose_download_lanes(graph *g, node *self) {
  uint32_t lane = self->lane_taken ? 0 : self->lane;
  FOR_EACH_PORT(port, self) {
    if (port->use != PORT_OUTPUT || !port->product->downloaded) continue;
    if (!lane) lane = add_lane(g, self->place);
    if (!g->shared_lanes[self->place]) g->shared_lanes[self->place] = add_lane(g, self->place);
    port->product->download_lane = lane;
    self->marks |= lane != self->lane;
  }
}

weft_status graph_plan(graph *g) {
  for (int wanted = 0; wanted <= 2; wanted++)
    FOR_EACH_NODE(it, g->created)
      if (it->needed && rank(it) == wanted) enlist(g, it);
  WEFT_TRY(ARENA_NEW(&g->memory, g->lane_places, PLACE_COUNT + 2 * g->needed.count));
  add_lane(g, PLACE_HOST);
  FOR_EACH_NODE(it, g->needed) {
    place_reads(it);
    choose_lane(g, it);
  }
  FOR_EACH_NODE(it, g->producers) choose_download_lanes(g, it);
  return WEFT_OK;
}
