/* Work follows demand: a producer that only paths and their consumers need runs on the events that
 * reach it in some path.
 *
 * The events after a path's prescale include those after its first filter, and so on. So a module's
 * demand is, for each path, the fewest of its filters after which something needs the module. */
#include "graph/build.h"

#include <assert.h>
#include <stdio.h>

#include "registry/path_types.h"

#define NOT_DEMANDED UINT32_MAX

typedef struct {
  bool of_all;                    /* every event is needed, whatever the paths do */
  uint32_t *filters;              /* by path: how many of its filters come first, or NOT_DEMANDED */
  uint32_t visit, lowest, circle; /* Tarjan's numbers, from 1 */
  node *below;                    /* on his stack */
} need;

typedef struct {
  graph *graph;
  need *needs; /* by node id */
  uint32_t visits;
  node *stack;
} planner;

static uint32_t filter_count(const node *path) {
  return path->spec->filters.require_count;
}

static bool is_made_of_paths(const node *filter) {
  if (filter->type != &any_type) return filter->type == &path_type;
  FOR_EACH_PORT(port, filter)
    if (port->use == PORT_INPUT && !is_made_of_paths(port->product->producer)) return false;
  return true;
}

static void lower(need *of, const node *path, uint32_t filters) {
  of->filters[path->path_index] = WEFT_MIN(of->filters[path->path_index], filters);
}

static void demand_accepted(need *of, const node *filter) {
  if (filter->type == &path_type) lower(of, filter, filter_count(filter));
  FOR_EACH_PORT(port, filter)
    if (port->use == PORT_INPUT) demand_accepted(of, port->product->producer);
}

/* Demand can only be a union, so of several the first is taken. The list runs backwards. */
static const node *required_paths(const weft_port *filters) {
  const node *first = NULL;
  for (; filters; filters = filters->next_filter)
    if (filters->use == PORT_REQUIRE && is_made_of_paths(filters->product->producer))
      first = filters->product->producer;
  return first;
}

static void pass_demand_on(planner *self, const node *reader, const weft_port *port) {
  const need *own = &self->needs[reader->id];
  need *its = &self->needs[port->product->producer->id];
  const node *paths = required_paths(port->filters);
  if (!paths) paths = required_paths(reader->filters);
  if (reader->type == &path_type)
    lower(its, reader, port->index - 1); /* see FOR_FIRST_FILTERS */
  else if (!own->of_all)
    FOR_EACH_NODE(path, self->graph->paths) lower(its, path, own->filters[path->path_index]);
  else if (paths)
    demand_accepted(its, paths);
  else
    its->of_all = true;
}

/* Readers come first. The paths' counts demand nothing, and nor do the clones and comparisons that
 * --validate adds. */
static void spread_demand(planner *self) {
  const node_list *all = &self->graph->created;
  for (uint32_t i = all->count; i-- > 0;) {
    const node *reader = all->items[i];
    self->needs[reader->id].of_all |=
        node_is_consumer(reader) || node_is(reader, WEFT_SOURCE) || is_made_of_paths(reader);
    if (!reader->needed || reader->original || reader->compares ||
        reader->type == &path_counts_type)
      continue;
    FOR_EACH_PORT(port, reader)
      if (port_reads_batch(port)) pass_demand_on(self, reader, port);
  }
}

static void find_circles(planner *self, node *from);

static void follow(planner *self, need *from, const weft_port *port) {
  if (!port_reads_batch(port)) return;
  const need *to = &self->needs[port->product->producer->id];
  if (!to->visit) find_circles(self, port->product->producer);
  if (!to->circle) from->lowest = WEFT_MIN(from->lowest, to->lowest);
}

/* Modules that wait for each other, through inputs and through demand, get the same `circle`. */
static void find_circles(planner *self, node *from) {
  need *own = &self->needs[from->id];
  own->visit = own->lowest = ++self->visits;
  own->below = self->stack;
  self->stack = from;
  FOR_EACH_PORT(port, from) follow(self, own, port);
  FOR_EACH_NODE(path, self->graph->paths) {
    const uint32_t filters = own->of_all ? NOT_DEMANDED : own->filters[path->path_index];
    if (filters != NOT_DEMANDED) FOR_FIRST_FILTERS(port, path, filters) follow(self, own, port);
  }
  while (own->lowest == own->visit && !own->circle) {
    need *top = &self->needs[self->stack->id];
    top->circle = own->visit;
    self->stack = top->below;
  }
}

/* As with [f, g] and [g, f]. Such a module runs on all that passes those paths' prescales. */
static void break_circles(planner *self) {
  FOR_EACH_NODE(it, self->graph->created)
    if (it->needed && !node_runs_once(it) && !self->needs[it->id].visit) find_circles(self, it);
  FOR_EACH_NODE(it, self->graph->created) {
    need *own = &self->needs[it->id];
    if (!own->circle || own->of_all) continue;
    FOR_EACH_NODE(path, self->graph->paths) {
      const uint32_t filters = own->filters[path->path_index];
      if (filters == NOT_DEMANDED) continue;
      FOR_FIRST_FILTERS(port, path, filters)
      if (self->needs[port->product->producer->id].circle == own->circle) lower(own, path, 0);
    }
  }
}

static weft_status await_filter(graph *g, node *self, product *decision) {
  FOR_EACH_PORT(port, self)
    if (port->use == PORT_DEMAND && port->product == decision) return WEFT_OK;
  weft_port *added;
  WEFT_TRY(node_add_port(g, self, "demand", PORT_DEMAND, &added));
  added->product = decision;
  added->schema = &weft_decisions_schema;
  return WEFT_OK;
}

static void remark_on_demand(graph *g, const node *self) {
  const demand *first = self->demands;
  if (!first) return;
  uint32_t others = 0;
  for (; first->next; first = first->next) others++;
  const char *step = "the prescale";
  FOR_FIRST_FILTERS(port, first->path, first->filters) step = port->product->producer->label;
  char more[64] = "";
  if (others)
    snprintf(more, sizeof more, ", or that %u other path%s", others,
             others == 1 ? " needs it for" : "s need it for");
  const char *text = arena_print(&g->memory, "runs only on events that pass %s in the path %s%s",
                                 step, first->path->label, more);
  if (text) graph_add_remark(g, self, text);
}

static weft_status note_demand(graph *g, node *self, const need *of) {
  bool of_all = of->of_all;
  FOR_EACH_NODE(path, g->paths)
    of_all |=
        of->filters[path->path_index] == 0 && ((const path_module *)path->self)->prescale == 1;
  if (of_all) return WEFT_OK;
  FOR_EACH_NODE(path, g->paths) {
    const uint32_t filters = of->filters[path->path_index];
    if (filters == NOT_DEMANDED) continue;
    demand *added;
    WEFT_TRY(ARENA_NEW(&g->memory, added, 1));
    *added = (demand){path, filters, self->demands};
    self->demands = added;
    FOR_FIRST_FILTERS(port, path, filters) WEFT_TRY(await_filter(g, self, port->product));
  }
  if (!self->original) remark_on_demand(g, self);
  return WEFT_OK;
}

static void place_after_inputs(node *self, node_list *order) {
  if (self->build == NODE_ORDERED) return;
  assert(self->build == NODE_CONNECTED && "no circle is left");
  self->build = NODE_CONNECTING;
  FOR_EACH_PORT(port, self)
    if (port_reads_batch(port)) place_after_inputs(port->product->producer, order);
  self->build = NODE_ORDERED;
  order->items[order->count++] = self;
}

static weft_status plan(planner *self, arena *memory) {
  graph *g = self->graph;
  WEFT_TRY(ARENA_NEW(memory, self->needs, g->all.count));
  FOR_EACH_NODE(it, g->all) {
    need *own = &self->needs[it->id];
    own->of_all = node_runs_once(it) || node_is(it, WEFT_SERVICE);
    if (own->of_all) continue;
    WEFT_TRY(ARENA_NEW(memory, own->filters, g->paths.count));
    memset(own->filters, 0xFF, g->paths.count * sizeof *own->filters);
  }
  spread_demand(self);
  break_circles(self);
  spread_demand(self); /* to the inputs of the modules that now run on more */
  FOR_EACH_NODE(it, g->created)
    if (it->needed && !node_runs_once(it) && !node_is(it, WEFT_SERVICE))
      WEFT_TRY(note_demand(g, it, &self->needs[(it->original ? it->original : it)->id]));

  node_list order = {0};
  WEFT_TRY(weft_allocated(order.items = arena_alloc(&g->memory, g->created.count, sizeof(node *))));
  FOR_EACH_NODE(it, g->created)
    if (node_is(it, WEFT_CONDITIONS)) place_after_inputs(it, &order);
  FOR_EACH_NODE(it, g->created) place_after_inputs(it, &order);
  g->created = order;
  return WEFT_OK;
}

weft_status graph_plan_demand(graph *g) {
  FOR_EACH_NODE(it, g->all)
    if (it->type == &path_type) g->paths.items[it->path_index = g->paths.count++] = it;
  if (g->paths.count == 0) return WEFT_OK;
  arena memory = {0};
  weft_status status = plan(&(planner){g}, &memory);
  arena_clear(&memory);
  return status;
}
