/* Where a module runs that has called weft_follow_tables(), and which of its tables are there. */
#include "graph/build.h"
#include "graph/relations.h"

/* Rows that a reader needs alike are compared on the host. */
static bool is_compared(const weft_port *input, const product *made) {
  if (!input->like) return false;
  const product *own = rows_root(&input->product->rows),
                *other = rows_root(&input->like->product->rows);
  return own != other && (own == made || other == made);
}

/* A reader that takes the table wherever it is has no say. */
static bool suits_readers(const graph *g, const product *made, memory_space space) {
  const bool insists = made->producer->spec->backend != NULL;
  bool is_read = false;
  FOR_EACH_NODE(reader, g->all)
    FOR_EACH_PORT(port, reader) {
      if (!reader->needed || port->use == PORT_OUTPUT) continue;
      if (is_compared(port, made)) return false;
      if (insists || port->product != made || reader->in_place ||
          (port->may_follow && !reader->spec->backend))
        continue;
      if (port->use != PORT_INPUT || reader->space != space ||
          (reader->follows_tables && !port->may_follow))
        return false;
      is_read = true;
    }
  return is_read || insists;
}

static weft_status follow(const graph *g, node *self) {
  bool has_any = false;
  FOR_EACH_PORT(port, self) {
    if (!port->may_follow || self->space == SPACE_HOST) continue;
    port->on_device = port->use == PORT_OUTPUT
                          ? suits_readers(g, port->product, self->space)
                          : self->spec->backend || product_space(port->product) == self->space;
    has_any |= port->on_device;
  }
  return has_any ? WEFT_OK : node_run_on(self, SPACE_HOST, false);
}

/* The source comes first, since an output may follow its tables. */
weft_status graph_follow_tables(graph *g) {
  if (g->source->follows_tables) WEFT_TRY(follow(g, g->source));
  FOR_EACH_NODE(it, g->all)
    if (it->follows_tables && node_is(it, WEFT_WRITER)) WEFT_TRY(follow(g, it));
  return WEFT_OK;
}
