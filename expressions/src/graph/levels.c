/* Levels, and the nodes that lead from one to another. */
#include "graph/graph.h"

#include <assert.h>

bool is_within(const level *inner, const level *outer) {
  while (inner && inner != outer) inner = inner->parent;
  return inner == outer;
}

level *deeper(level *a, level *b) {
  assert(is_within(a, b) || is_within(b, a));
  return !b || (a && a->depth > b->depth) ? a : b;
}

static level *add_level(graph *g, level model) {
  for (level *known = g->levels; known; known = known->next)
    if (known->parent == model.parent && known->table == model.table && known->count == model.count)
      return known;
  model.depth = model.parent->depth + 1;
  if (model.depth > DEEPEST_LEVEL)
    refuse(g->shop, "its loops are nested deeper than the limit of %d", DEEPEST_LEVEL);
  model.next = g->levels;
  g->levels = NEW(g->shop, level, 1);
  *g->levels = model;
  return g->levels;
}

level *table_level(graph *g, const input *table) {
  return add_level(g, (level){&g->events, .table = table});
}

level *expand(graph *g, level *parent, node *count) {
  assert(!count->holes && is_within(parent, count->level));
  /* Children of events, and those that a filter leaves, may be fewer than the rows of a table. */
  const bool repeats = parent != &g->events && !count->is_flag;
  return add_level(g, (level){parent, .count = lift(g, count, parent), .repeats = repeats});
}

node *place(graph *g, level *of) {
  return intern(g, (node){OP_PLACE, .level = of});
}

static node *parent_place(graph *g, level *of) {
  return intern(g, (node){OP_PARENT, WEFT_U32, .level = of});
}

node *lift(graph *g, node *self, level *to) {
  if (!self->level || self->level == to) return self;
  assert(is_within(to, self->level) && !self->holes);
  node *ancestor = parent_place(g, to);
  for (level *at = to->parent; at != self->level; at = at->parent)
    ancestor = gather(g, parent_place(g, at), ancestor);
  return gather(g, self, ancestor);
}

/* `end` is 1 for the bound that the next instance begins at. */
static node *bounds(graph *g, level *inner, level *outer, unsigned end) {
  assert(inner != outer && is_within(inner, outer));
  return intern(g, (node){OP_BOUNDS, WEFT_U32, .level = outer, .of = inner, .constant = end});
}

node *first_within(graph *g, level *inner, level *outer) {
  return inner == outer ? place(g, outer) : bounds(g, inner, outer, 0);
}

node *count_within(graph *g, level *inner, level *outer) {
  if (inner == outer) return integer(g, 1);
  return at_most(binary(g, OP_ISUB, bounds(g, inner, outer, 1), bounds(g, inner, outer, 0)),
                 WEFT_MAX_ROWS);
}

node *rank_in(graph *g, level *of) {
  return index_sum(g, OP_ISUB, place(g, of), bounds(g, of, of->parent, 0));
}

node *rank_in_event(graph *g, level *of) {
  return index_sum(g, OP_ISUB, place(g, of), first_within(g, of, &g->events));
}

node *value_at(graph *g, node *self, level *in, node *places) {
  if (self->holes) { /* an array's element, of which only parts have a level */
    node *of[3] = {0};
    for (int o = 0; o < 3 && self->operands[o]; o++)
      of[o] = self->op == OP_GATHER && o == 0 ? self->operands[o]
                                              : value_at(g, self->operands[o], in, places);
    return self->op == OP_HOLE ? self : rebuild(g, self, of);
  }
  if (self->level != in)
    return is_within(places->level, self->level) ? self
                                                 : value_at(g, lift(g, self, in), in, places);
  node *const *of = self->operands;
  if (self->op == OP_GATHER) return gather(g, of[0], value_at(g, of[1], in, places));
  if (self->op == OP_IADD && of[0]->op == OP_PLACE)
    return binary(g, OP_IADD, places, value_at(g, of[1], in, places));
  return gather(g, self, places);
}

node *reduce(graph *g, reduction how, node *values, node *mask, level *inner, level *outer) {
  assert(inner != outer && is_within(inner, outer));
  node model = {OP_REDUCE, WEFT_I64, {lift(g, values, inner), mask ? lift(g, mask, inner) : NULL},
                outer,     inner,    how};
  model.unsure = how == LEAST_FLOAT || how == LEAST_INTEGER;
  return intern(g, model);
}

node *sort_order(graph *g, node *keys, level *in) {
  return intern(g, (node){OP_SORT, WEFT_I32, {lift(g, keys, in)}, in});
}

node *column_array(graph *g, const input *table, uint32_t column, column_part part,
                   weft_type type) {
  const weft_column *of = &table->schema->columns[column];
  const bool one_per_row = part != COLUMN_VALUES || (!of->list && !of->rank && !of->text);
  return intern(g, (node){OP_COLUMN, type, .level = one_per_row ? table->rows : NULL, table,
                          (uint64_t)column << 2 | part});
}

node *input_size(graph *g, const input *table, uint32_t column) {
  return intern(g, (node){OP_SIZE, .of = table, .constant = (uint64_t)column << 2});
}

node *id_word(graph *g, bool number) {
  node *first = binary(g, OP_IADD, place(g, &g->events), place(g, &g->events));
  return gather(g, intern(g, (node){OP_IDS, WEFT_U64}),
                binary(g, OP_IADD, first, integer(g, number)));
}

node *passed(graph *g) {
  return intern(g, (node){OP_PASSED, WEFT_U8, .level = &g->events});
}
