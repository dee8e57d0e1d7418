/* From the nodes of a pass to its instructions. */
#include "plan/plan.h"

#include <assert.h>

/* A node or a sink, at its turn in the pass. */
typedef struct {
  const node *computed; /* null for a sink */
  const sink *sink;
  uint32_t operands[MOST_OPERANDS]; /* their turns, from 1; or 0 */
  uint32_t last_use;
  uint32_t spilled_to; /* an array, or 0 */
  uint8_t in;          /* its register, or NO_REGISTER */
} turn;

typedef struct {
  plan *plan;
  step pass;
  turn *turns;
  uint32_t turn_count;
  uint32_t holds[REGISTERS]; /* a turn, or 0 */
} allocator;

static uint32_t add_turn(allocator *self, turn added) {
  const uint32_t number = self->turn_count;
  for (int o = 0; o < MOST_OPERANDS; o++) self->turns[added.operands[o]].last_use = number;
  added.in = NO_REGISTER;
  *APPEND(self->plan->graph->shop, self->turns, self->turn_count) = added;
  return number;
}

static uint32_t turn_of(allocator *self, node *of) {
  const graph *g = self->plan->graph;
  if (!of) return 0;
  if (of->notes.walk == g->walk) return of->notes.order;
  assert(!of->holes && (!of->level || of->level->slot == self->pass.level));
  turn added = {of};
  for (int o = 0; o < 3; o++) added.operands[o] = turn_of(self, register_operand(of, o));
  of->notes.walk = g->walk;
  return of->notes.order =
             of->op == OP_COPY && added.operands[0] ? added.operands[0] : add_turn(self, added);
}

static planned_instruction *emit(allocator *self, operation op, uint32_t array) {
  planned_instruction *added = APPEND(self->plan->graph->shop, self->pass.code, self->pass.length);
  *added = (planned_instruction){{(uint8_t)op, NO_REGISTER, .type = self->plan->arrays[array].type},
                                 array};
  memset(added->code.from, NO_REGISTER, sizeof added->code.from);
  return added;
}

static bool is_operand(const turn *of, uint32_t number) {
  for (int o = 0; o < MOST_OPERANDS; o++)
    if (of->operands[o] == number) return true;
  return false;
}

/* If none is free, the value that is needed last moves to memory. */
static uint8_t take_register(allocator *self, const turn *now, uint32_t number) {
  int chosen = -1;
  for (int r = 0; r < REGISTERS && (chosen < 0 || self->holds[chosen]); r++) {
    const uint32_t held = self->holds[r];
    if (!held ||
        (!is_operand(now, held) &&
         (chosen < 0 || self->turns[held].last_use > self->turns[self->holds[chosen]].last_use)))
      chosen = r;
  }
  assert(chosen >= 0);
  turn *evicted = &self->turns[self->holds[chosen]];
  if (self->holds[chosen] && !evicted->spilled_to) {
    evicted->spilled_to =
        plan_add_array(self->plan, (planned_array){ARRAY_SCRATCH, WEFT_I64, self->pass.level});
    emit(self, OP_STORE, evicted->spilled_to)->code.from[0] = (uint8_t)chosen;
  }
  evicted->in = NO_REGISTER;
  self->holds[chosen] = number;
  return self->turns[number].in = (uint8_t)chosen;
}

static planned_instruction *emit_node(allocator *self, const node *it) {
  const node *read = is_in_memory(it)      ? it
                     : it->op == OP_GATHER ? it->operands[0]
                     : it->op == OP_SEARCH ? it->of
                                           : NULL;
  operation op = read == it ? OP_LOAD : it->op == OP_SIZE ? OP_CONSTANT : it->op;
  if (op == OP_GATHER && it->operands[1]->unsure) op = OP_CHECKED_GATHER;
  planned_instruction *added = emit(self, op, read ? read->notes.array : 0);
  added->code.constant = it->constant;
  if (read && read->op == OP_BOUNDS) added->skip = (uint32_t)read->constant;
  if (it->op == OP_SIZE) added->size = it;
  return added;
}

static void take_turn(allocator *self, uint32_t number) {
  const turn *now = &self->turns[number];
  for (int o = 0; o < MOST_OPERANDS; o++) {
    const turn *operand = &self->turns[now->operands[o]];
    if (!now->operands[o] || operand->in != NO_REGISTER) continue;
    const uint8_t in = take_register(self, now, now->operands[o]);
    emit(self, OP_LOAD, operand->spilled_to)->code.to = in;
  }
  /* The result gets its register before the operands give up theirs, so that no loop aliases. */
  const uint8_t to = now->computed ? take_register(self, now, number) : NO_REGISTER;
  instruction *code = &(now->computed ? emit_node(self, now->computed)
                                      : emit(self, now->sink->op, now->sink->array))
                           ->code;
  code->to = to;
  for (int o = 0; o < MOST_OPERANDS; o++) {
    const turn *operand = &self->turns[now->operands[o]];
    if (!now->operands[o]) continue;
    code->from[o] = operand->in;
    if (operand->last_use == number) self->holds[operand->in] = 0;
  }
}

void plan_instructions(plan *self, uint32_t over, const sink *sinks, uint32_t count) {
  allocator state = {self, {STEP_PASS, over}};
  APPEND(self->graph->shop, state.turns, state.turn_count); /* 0 stands for none */
  self->graph->walk++;
  for (const sink *it = sinks; it < sinks + count; it++) {
    turn added = {.sink = it};
    for (int o = 0; o < MOST_OPERANDS; o++) added.operands[o] = turn_of(&state, it->operands[o]);
    add_turn(&state, added);
    state.pass.fills |= it->op == OP_FILL;
  }
  for (uint32_t number = 1; number < state.turn_count; number++) take_turn(&state, number);
  plan_add_step(self, state.pass, NULL, 0);
}
