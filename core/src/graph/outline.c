#include "graph/build.h"

#include "registry/path_types.h"

static weft_module_view node_view(const node *self) {
  return (weft_module_view){self->label, self->type->name, space_backend(self->space),
                            self->type->kind, self->code == &self->type->device};
}

static weft_edge edge_of(const weft_port *port, const product *range) {
  weft_edge edge = {range->producer->index,
                    port->owner->index,
                    range->full_name,
                    WEFT_EDGE_INPUT,
                    space_backend(product_space(range)),
                    space_backend(port->space)};
  if (port->use == PORT_REQUIRE) edge.use = WEFT_EDGE_REQUIRE;
  if (port->use == PORT_VETO) edge.use = WEFT_EDGE_VETO;
  return edge;
}

/* Only counts them if `edges` is null. */
static uint32_t list_edges(const graph *g, weft_edge *edges) {
  uint32_t count = 0;
  FOR_EACH_NODE(it, g->needed)
    FOR_EACH_PORT(port, it) {
      if (port->use == PORT_OUTPUT || port->use == PORT_DEMAND || it->type == &path_counts_type)
        continue;
      for (const product *range = port->product; range; range = range->next_range, count++)
        if (edges) edges[count] = edge_of(port, range);
    }
  return count;
}

void graph_add_remark(graph *g, const node *by, const char *text) {
  struct remark *added = arena_alloc(&g->memory, 1, sizeof *added);
  if (!added) return;
  *added = (struct remark){arena_print(&g->memory, "%s: %s", by->label, text), g->last_remark};
  g->last_remark = added;
}

static weft_status list_remarks(graph *g, weft_texts *remarks) {
  uint32_t count = 0;
  for (const struct remark *it = g->last_remark; it; it = it->before) count++;
  const char **items = arena_alloc(&g->memory, count, sizeof *items);
  WEFT_TRY(weft_allocated(items && !g->memory.starved));
  *remarks = (weft_texts){count, items};
  for (const struct remark *it = g->last_remark; it; it = it->before) items[--count] = it->text;
  return WEFT_OK;
}

weft_status graph_outline(graph *g) {
  weft_module_view *modules;
  weft_edge *edges;
  const char **unused;
  WEFT_TRY(ARENA_NEW(&g->memory, modules, g->needed.count));
  WEFT_TRY(ARENA_NEW(&g->memory, edges, list_edges(g, NULL)));
  WEFT_TRY(ARENA_NEW(&g->memory, unused, g->all.count));
  g->outline = (weft_outline){g->needed.count, list_edges(g, edges), modules, edges, {0, unused}};
  FOR_EACH_NODE(it, g->all) {
    if (it->needed)
      modules[it->index] = node_view(it);
    else if (it != g->counter && !is_type_for_paths(it->type))
      unused[g->outline.unused.count++] = it->label;
  }
  return list_remarks(g, &g->outline.remarks);
}
