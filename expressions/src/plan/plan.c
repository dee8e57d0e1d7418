/* Putting the steps in order. A node is stored in an array only if another level needs it. All else
 * that a pass needs of its own level stays in registers. */
#include "plan/plan.h"

#include <assert.h>

void plan_begin(plan *self, graph *of) {
  *self = (plan){of};
  APPEND(of->shop, self->arrays, self->array_count);
  APPEND(of->shop, self->levels, self->level_count);
  of->events.slot = self->level_count;
  APPEND(of->shop, self->levels, self->level_count);
}

uint32_t plan_add_array(plan *self, planned_array array) {
  *APPEND(self->graph->shop, self->arrays, self->array_count) = array;
  return self->array_count - 1;
}

static uint32_t add_scratch(plan *self, uint32_t of, weft_type type, uint32_t spare) {
  return plan_add_array(self, (planned_array){ARRAY_SCRATCH, type, of, spare});
}

void plan_add_step(plan *self, step added, const uint32_t *from, uint32_t count) {
  added.from = NEW(self->graph->shop, uint32_t, added.from_count = count);
  if (count) memcpy(added.from, from, count * sizeof *from);
  *APPEND(self->graph->shop, self->steps, self->step_count) = added;
}

uint32_t plan_level(plan *self, level *of) {
  assert(of);
  if (of->slot) return of->slot;
  graph *g = self->graph;
  planned_level added = {of->table, plan_level(self, of->parent)};
  if (of->table) {
    added.offsets =
        plan_add_array(self, (planned_array){ARRAY_OFFSETS, WEFT_U32, added.parent, 1, of->table});
  } else {
    /* Counts beyond the parents that there are must be 0, so that the last offset is the total. */
    added.offsets = add_scratch(self, added.parent, WEFT_U32, 1);
    added.at_most_one = of->count->is_flag;
    node *count = of->count->bound <= 0x1p31
                      ? of->count
                      : binary(g, OP_IMIN, of->count, integer(g, UINT32_MAX));
    plan_add_step(self, (step){STEP_CLEAR, added.parent, added.offsets}, NULL, 0);
    plan_pass(self, of->parent, &(sink){OP_STORE, {count}, added.offsets}, 1);
  }
  *APPEND(g->shop, self->levels, self->level_count) = added;
  of->slot = self->level_count - 1;
  if (!of->table && !added.at_most_one) plan_add_step(self, (step){STEP_COUNT, of->slot}, NULL, 0);
  if (!of->table) plan_add_step(self, (step){STEP_OFFSETS, of->slot}, NULL, 0);
  return of->slot;
}

uint32_t plan_offsets(plan *self, level *inner, level *outer) {
  return plan_array(self, first_within(self->graph, inner, outer));
}

static uint32_t plan_bounds(plan *self, level *inner, level *outer) {
  assert(outer);
  const uint32_t slot = plan_level(self, inner), own = self->levels[slot].offsets;
  if (inner->parent == outer) return own;
  const uint32_t upper = plan_offsets(self, inner->parent, outer),
                 to = add_scratch(self, outer->slot, WEFT_U32, 1);
  plan_add_step(self, (step){STEP_COMPOSE, outer->slot, to}, (uint32_t[]){upper, own}, 2);
  return to;
}

static weft_type type_to_store(const node *self) {
  return self->is_flag ? WEFT_U8 : WEFT_I64;
}

/* One pass stores them all. A node that has an array of the right type already is not stored again.
 */
static void store_all(plan *self, level *of, node *const *nodes, const weft_type *types,
                      uint32_t count, uint32_t *arrays) {
  sink *sinks = NEW(self->graph->shop, sink, count);
  const uint32_t slot = plan_level(self, of);
  uint32_t sink_count = 0;
  for (uint32_t i = 0; i < count; i++) {
    const bool there = is_in_memory(nodes[i]) && nodes[i]->level == of && nodes[i]->op != OP_BOUNDS;
    arrays[i] = there ? plan_array(self, nodes[i]) : 0;
    if (there && self->arrays[arrays[i]].type == types[i]) continue;
    arrays[i] = add_scratch(self, slot, types[i], 0);
    sinks[sink_count++] = (sink){OP_STORE, {nodes[i]}, arrays[i]};
  }
  if (sink_count) plan_pass(self, of, sinks, sink_count);
  for (uint32_t i = 0; i < count; i++)
    if (!is_in_memory(nodes[i]) && nodes[i]->level == of) nodes[i]->notes.array = arrays[i];
}

uint32_t plan_values(plan *self, node *values, level *of, weft_type type) {
  uint32_t array;
  store_all(self, of, (node *[]){lift(self->graph, values, of)}, &type, 1, &array);
  return array;
}

static uint32_t plan_reduction(plan *self, node *result) {
  assert(result->level);
  level *inner = (level *)result->of;
  uint32_t from[3] = {plan_offsets(self, inner, result->level)};
  store_all(self, inner, result->operands, (weft_type[]){WEFT_I64, WEFT_U8},
            result->operands[1] ? 2 : 1, from + 1);
  const uint32_t to = add_scratch(self, result->level->slot, WEFT_I64, 0);
  plan_add_step(self,
                (step){STEP_REDUCE, result->level->slot, to, .how = (reduction)result->constant},
                from, 3);
  return to;
}

static uint32_t plan_new_array(plan *self, node *array) {
  graph *g = self->graph;
  const uint32_t slot = array->level ? plan_level(self, array->level) : 0;
  uint32_t to;
  switch (array->op) {
  case OP_COLUMN:
    return plan_add_array(self, (planned_array){ARRAY_INPUT, array->type, slot, 0, array->of,
                                                column_of(array), array->constant & 3});
  case OP_PASSED: return plan_add_array(self, (planned_array){ARRAY_PASSED, WEFT_U8, slot});
  case OP_IDS: return plan_add_array(self, (planned_array){ARRAY_IDS, WEFT_U64});
  case OP_BOUNDS:
    return array->constant ? plan_offsets(self, (level *)array->of, array->level)
                           : plan_bounds(self, (level *)array->of, array->level);
  case OP_PARENT:
    to = add_scratch(self, slot, WEFT_U32, PARENTS_SPARE);
    plan_add_step(self, (step){STEP_PARENTS, slot, to}, NULL, 0);
    return to;
  case OP_SORT: {
    const uint32_t from[] = {plan_offsets(self, array->level, &g->events),
                             plan_values(self, array->operands[0], array->level, WEFT_I64)};
    plan_add_step(self, (step){STEP_SORT, slot, to = add_scratch(self, slot, WEFT_I32, 0)}, from,
                  2);
    return to;
  }
  default: assert(array->op == OP_REDUCE); return plan_reduction(self, array);
  }
}

uint32_t plan_array(plan *self, node *array) {
  if (!array->notes.array) array->notes.array = plan_new_array(self, array);
  return array->notes.array;
}

typedef struct {
  node *array;
} need;

/* The nodes that a pass reads from memory. */
static void find_needs(graph *g, node *self, need **needs, uint32_t *count) {
  if (!self || self->notes.walk == g->walk) return;
  self->notes.walk = g->walk;
  node *read = is_in_memory(self)      ? self
               : self->op == OP_GATHER ? self->operands[0]
               : self->op == OP_SEARCH ? (node *)self->of
                                       : NULL;
  if (read) APPEND(g->shop, *needs, *count)->array = read;
  for (int o = 0; o < 3; o++) find_needs(g, register_operand(self, o), needs, count);
}

/* Those of one level are computed in one pass, so that they share what they have in common. */
static void store_needs(plan *self, const need *needs, uint32_t count) {
  workshop *shop = self->graph->shop;
  node **nodes = allocate(shop, count, sizeof(node *));
  weft_type *types = NEW(shop, weft_type, count);
  uint32_t *arrays = NEW(shop, uint32_t, count);
  for (uint32_t first = 0; first < count; first++) {
    if (is_in_memory(needs[first].array)) {
      plan_array(self, needs[first].array);
      continue;
    }
    uint32_t together = 0;
    const uint32_t walk = ++self->graph->walk;
    for (uint32_t i = first; i < count; i++) {
      node *it = needs[i].array;
      if (is_in_memory(it) || it->level != needs[first].array->level || it->notes.walk == walk)
        continue;
      it->notes.walk = walk;
      types[together] = type_to_store(it);
      nodes[together++] = it;
    }
    store_all(self, needs[first].array->level, nodes, types, together, arrays);
  }
}

void plan_pass(plan *self, level *over, const sink *sinks, uint32_t count) {
  graph *g = self->graph;
  const uint32_t slot = plan_level(self, over);
  need *needs = NULL;
  uint32_t need_count = 0;
  g->walk++;
  for (uint32_t s = 0; s < count; s++)
    for (int o = 0; o < MOST_OPERANDS; o++)
      find_needs(g, sinks[s].operands[o], &needs, &need_count);
  store_needs(self, needs, need_count);
  plan_instructions(self, slot, sinks, count);
}

void plan_end(plan *self) {
  planned_array *arrays = self->arrays;
  for (uint32_t s = 1; s <= self->step_count; s++) {
    const step *it = &self->steps[s - 1];
    arrays[it->to].last_step = s;
    if (it->kind != STEP_PASS) arrays[self->levels[it->level].offsets].last_step = s;
    for (uint32_t i = 0; i < it->from_count; i++) arrays[it->from[i]].last_step = s;
    for (uint32_t i = 0; i < it->length; i++) arrays[it->code[i].array].last_step = s;
  }
  for (uint32_t a = 1; a < self->array_count; a++) {
    if (arrays[a].kind != ARRAY_SCRATCH || !arrays[a].last_step) continue;
    step *last = &self->steps[arrays[a].last_step - 1];
    arrays[a].next_to_free = last->first_to_free;
    last->first_to_free = a;
  }
}
