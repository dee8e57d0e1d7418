/* Making nodes, each in its simplest form. */
#include "graph/graph.h"

#include <assert.h>

#define ANY_INTEGER 0x1p63

static bool is_same(const node *a, const node *b) {
  return a->op == b->op && a->type == b->type && a->level == b->level && a->of == b->of &&
         a->constant == b->constant && memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

static size_t bucket_of(const node *self) {
  const uint64_t parts[] = {self->op,
                            self->constant,
                            (uintptr_t)self->operands[0],
                            (uintptr_t)self->operands[1],
                            (uintptr_t)self->operands[2],
                            (uintptr_t)self->of};
  uint64_t hash = 0;
  for (size_t i = 0; i < WEFT_COUNT_OF(parts); i++)
    hash = (hash ^ parts[i] ^ hash >> 29) * UINT64_C(0x9E3779B97F4A7C15);
  return (hash >> 40) % BUCKETS;
}

/* Where it shows that an integer fits, no check is needed. */
static double bound_of(const node *self) {
  const double a = self->operands[0] ? self->operands[0]->bound : 0;
  const double b = self->operands[1] ? self->operands[1]->bound : 0;
  const double c = self->operands[2] ? self->operands[2]->bound : 0;
  switch (self->op) {
  case OP_CONSTANT: return fabs((double)(int64_t)self->constant);
  case OP_COPY:
  case OP_GATHER:
  case OP_IDIV:
  case OP_SHIFT_RIGHT: return a;
  case OP_IMOD: return b;
  case OP_CHOOSE: return fmax(b, c);
  case OP_IADD:
  case OP_ISUB: return a + b;
  case OP_IMUL: return a * b;
  case OP_IMIN:
  case OP_IMAX: return fmax(a, b);
  case OP_AND:
  case OP_OR:
  case OP_XOR: return self->is_flag ? 1 : 2 * fmax(a, b) + 1;
  case OP_REDUCE:
    return self->constant == SUM_OF_INTEGERS ? a * 0x1p31
           : self->constant == FIRST_NONZERO ? a
           : self->constant == SUM_OF_FLOATS ? ANY_INTEGER
                                             : 0x1p31;
  case OP_COLUMN:
    return self->type >= WEFT_F32 ? ANY_INTEGER : ldexp(1, 8 * (int)weft_type_size(self->type));
  case OP_PLACE:
  case OP_HOLE:
  case OP_SIZE:
  case OP_BOUNDS:
  case OP_PARENT:
  case OP_SEARCH:
  case OP_SORT: return 0x1p31;
  default: return self->is_flag ? 1 : ANY_INTEGER;
  }
}

static bool is_flag(const node *self) {
  bool of[3];
  for (int o = 0; o < 3; o++) of[o] = self->operands[o] && self->operands[o]->is_flag;
  if (self->op == OP_CONSTANT) return self->constant <= 1;
  if (self->op == OP_GATHER || self->op == OP_COPY) return of[0];
  if (self->op == OP_CHOOSE) return of[1] && of[2];
  if (self->op == OP_AND || self->op == OP_OR || self->op == OP_XOR) return of[0] && of[1];
  return (self->op >= OP_ILT && self->op <= OP_FNE) || self->op == OP_IMUL_OVERFLOWS ||
         self->op == OP_IPOW_OVERFLOWS || self->op == OP_PASSED;
}

node *intern(graph *g, node model) {
  node **bucket = &g->buckets[bucket_of(&model)];
  for (node *known = *bucket; known; known = known->next_in_bucket)
    if (is_same(known, &model)) return known;
  for (int o = 0; o < 3 && model.operands[o]; o++) {
    model.holes |= model.operands[o]->holes;
    model.unsure |= model.operands[o]->unsure;
    model.depth = WEFT_MAX(model.depth, model.operands[o]->depth + 1);
  }
  if (++g->node_count > MOST_NODES || model.depth > DEEPEST_NODE)
    refuse(g->shop,
           "it is beyond the limits of %d operations in a module, and %d that depend on each other",
           MOST_NODES, DEEPEST_NODE);
  model.is_flag = is_flag(&model);
  model.bound = fmin(bound_of(&model), ANY_INTEGER);
  model.next_in_bucket = *bucket;
  *bucket = NEW(g->shop, node, 1);
  **bucket = model;
  return *bucket;
}

node *integer(graph *g, int64_t number) {
  return intern(g, (node){OP_CONSTANT, .constant = (uint64_t)number});
}

node *real(graph *g, double number) {
  return integer(g, (int64_t)of_float(number));
}

/* Null if there is no simpler form. */
static node *simplify(graph *g, operation op, node *a, node *b, node *c) {
  switch (op) {
  case OP_CHOOSE:
    if (is_constant(a)) return a->constant ? b : c;
    return b == c ? b : a->is_flag && equals(b, 1) && equals(c, 0) ? a : NULL;
  case OP_IADD:
    if (b->op == OP_ISUB && b->operands[1] == a) return b->operands[0];
    return equals(a, 0) ? b : equals(b, 0) ? a : NULL;
  case OP_ISUB: return a == b ? integer(g, 0) : equals(b, 0) ? a : NULL;
  case OP_IMUL: return equals(a, 0) || equals(b, 1) ? a : NULL;
  case OP_AND:
    if (!a->is_flag || !b->is_flag) return NULL;
    return equals(a, 0) || equals(b, 1) || a == b ? a : equals(b, 0) || equals(a, 1) ? b : NULL;
  case OP_OR: return equals(a, 0) ? b : equals(b, 0) || a == b ? a : NULL;
  case OP_INE: return a == b ? integer(g, 0) : a->is_flag && equals(b, 0) ? a : NULL;
  default: return NULL;
  }
}

/* The index at which all operands but constants are gathered from one table, if a loop may come by
 * a row many times. Then the operation is better done once for each row. */
static node *common_row(node *const *operands) {
  const node *first = NULL;
  for (int o = 0; o < 3 && operands[o]; o++) {
    const node *it = operands[o];
    if (is_constant(it)) continue;
    if (it->op != OP_GATHER || it->holes || !it->level || !it->level->repeats) return NULL;
    const level *source = it->operands[0]->level;
    if (!first) first = it;
    if (!source || !source->table || source != first->operands[0]->level ||
        it->operands[1] != first->operands[1])
      return NULL;
  }
  return first ? first->operands[1] : NULL;
}

node *compute(graph *g, operation op, node *a, node *b, node *c, uint64_t constant) {
  node model = {op, .operands = {a, b, c}, .constant = constant};
  node *simpler = simplify(g, op, a, b, c), *row = common_row(model.operands);
  if (simpler) return simpler;
  uint64_t words[3] = {0};
  bool all_constant = true, has_holes = false;
  for (int o = 0; o < 3 && model.operands[o]; o++) {
    const node *it = model.operands[o];
    words[o] = it->constant;
    all_constant &= is_constant(it);
    has_holes |= it->holes != 0;
    model.level = deeper(model.level, it->level);
  }
  if (all_constant) return integer(g, (int64_t)operate(op, words[0], words[1], words[2], constant));

  for (int o = 0; o < 3 && model.operands[o] && !has_holes; o++) {
    node **it = &model.operands[o];
    *it = row && !is_constant(*it) ? (*it)->operands[0] : lift(g, *it, model.level);
  }
  if (!row) return intern(g, model);
  return gather(
      g, compute(g, op, model.operands[0], model.operands[1], model.operands[2], constant), row);
}

node *unsure(graph *g, node *index) {
  if (index->unsure) return index;
  return intern(g,
                (node){OP_COPY, .operands = {index}, index->level, .constant = 1, .unsure = true});
}

node *gather(graph *g, node *source, node *index) {
  assert(!source->holes);
  const bool is_array = source->op == OP_COLUMN || source->op == OP_IDS;
  if (!source->level && !is_array) return source;
  if (index->op == OP_PLACE && index->level == source->level) return source;
  if (source->op == OP_PLACE) return index;
  return intern(g, (node){OP_GATHER, .operands = {source, index}, index->level});
}

node *hole(graph *g, unsigned which) {
  return intern(g, (node){OP_HOLE, .constant = which, .holes = 1u << which});
}

node *rebuild(graph *g, const node *old, node *const *of) {
  switch (old->op) {
  case OP_GATHER: return gather(g, of[0], of[1]);
  case OP_COPY: return unsure(g, of[0]);
  case OP_IADD: return offset_by(g, of[0], of[1]);
  case OP_SEARCH: return search(g, old->of, of[0], of[1], of[2], old->constant);
  default: return compute(g, old->op, of[0], of[1], of[2], old->constant);
  }
}

static node *filled(graph *g, node *self, unsigned which, node *rank) {
  if (!self || !(self->holes >> which & 1)) return self;
  if (self->op == OP_HOLE) return rank;
  if (self->notes.walk == g->walk) return self->notes.becomes;
  node *of[3];
  for (int o = 0; o < 3; o++) of[o] = filled(g, self->operands[o], which, rank);
  self->notes.walk = g->walk;
  return self->notes.becomes = rebuild(g, self, of);
}

node *fill_hole(graph *g, node *self, unsigned which, node *rank) {
  g->walk++;
  return filled(g, self, which, rank);
}

node *search(graph *g, const node *sorted, node *first, node *count, node *wanted, bool right) {
  node model = {OP_SEARCH, .operands = {first, count, wanted}, .of = sorted, .constant = right};
  model.level = deeper(deeper(first->level, count->level), wanted->level);
  for (int o = 0; o < 3 && !(first->holes | count->holes | wanted->holes); o++)
    model.operands[o] = lift(g, model.operands[o], model.level);
  return intern(g, model);
}
