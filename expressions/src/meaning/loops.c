/* Loops, each of which adds a level. */
#include "meaning/meaning.h"

enum { MOST_COMBINED = 8 };

void loops_begin(compiler *c, loops *self, level *top) {
  *self = (loops){c->scope, top};
  c->scope.level = top;
  /* These loops may lie outside those of the scope. Then they are wanted if any turn wants them. */
  graph *g = &c->graph;
  node *inner = NULL;
  c->scope.guards = NULL;
  for (const guard *it = self->outside.guards; it; it = it->outer)
    if (is_within(top, it->flag->level))
      add_guard(c, it->flag);
    else
      inner = both(g, inner, it->flag);
  if (top == self->outside.level) return;
  node *turns = inner ? reduce(g, FIRST_NONZERO, inner, NULL, self->outside.level, top)
                      : count_within(g, self->outside.level, top);
  add_guard(c, binary(g, OP_INE, turns, integer(g, 0)));
}

void loops_add_error(compiler *c, loops *self, node *error) {
  node **known = &self->errors[c->scope.level->depth];
  *known = first_error(c, *known, error_where(c, self->mask, error));
}

void loops_filter(compiler *c, loops *self, value truth) {
  loops_add_error(c, self, truth.error);
  self->mask = both(&c->graph, self->mask, truth.word);
  add_guard(c, truth.word);
}

/* Gives the rank in the new level. The rows of a table are a level already. */
static node *descend(compiler *c, loops *self, node *count, const input *rows_of) {
  graph *g = &c->graph;
  level *at = c->scope.level;
  if (at == &g->events && !self->mask && rows_of && rows_of->rows &&
      count == count_within(g, rows_of->rows, at)) {
    c->scope.level = rows_of->rows;
  } else {
    /* After an error, the count may be anything. */
    node *wanted = self->mask, *error = self->errors[at->depth];
    if (error) wanted = both(g, wanted, binary(g, OP_IEQ, error, integer(g, 0)));
    for (const guard *it = c->scope.guards; it; it = it->outer)
      if (it->flag != self->mask) wanted = both(g, wanted, it->flag);
    c->scope.level = expand(g, at, wanted ? choose(g, wanted, count, integer(g, 0)) : count);
    c->scope.guards = NULL;
  }
  self->mask = NULL;
  return rank_in(g, c->scope.level);
}

static value take_element(compiler *c, loops *self, const value *array, node *rank) {
  value element = element_at(c, array, rank);
  loops_add_error(c, self, element.error);
  element.error = NULL;
  return element;
}

value loops_enter(compiler *c, loops *self, const value *array) {
  loops_add_error(c, self, array->error);
  node *rank = descend(c, self, array->count, array->rows_of);
  if (array->mask)
    loops_filter(c, self,
                 number_of(KIND_BOOL, fill_hole(&c->graph, array->mask, array->hole, rank)));
  return take_element(c, self, array, rank);
}

/* Each member has a loop of its own, so that what depends only on the first is computed once. */
static value enter_combinations(compiler *c, loops *self, const syntax *call) {
  graph *g = &c->graph;
  if (call->count != 2)
    mistake(c, call, "%s takes a table and a number, such as %s(Jet, 2)", call->text, call->text);
  const value array = unmasked(c, as_array(c, evaluate(c, call->first), call->first), call),
              size = evaluate(c, call->last);
  if (size.kind != KIND_INTEGER || !is_constant(size.word) ||
      size.word->constant - 1 >= MOST_COMBINED)
    mistake(c, call->last, "this must be a fixed integer from 1 to %d", MOST_COMBINED);

  const uint32_t count = (uint32_t)size.word->constant;
  value *members = NEW(g->shop, value, count);
  node *ranks[MOST_COMBINED];
  loops_add_error(c, self, array.error);
  for (uint32_t i = 0; i < count; i++) {
    if (i == 0 || is_spelt(call, "permutations")) {
      ranks[i] = descend(c, self, array.count, array.rows_of);
      for (uint32_t k = 0; k < i; k++)
        loops_filter(c, self, number_of(KIND_BOOL, binary(g, OP_INE, ranks[k], ranks[i])));
    } else {
      node *first = offset_by(g, integer(g, 1), ranks[i - 1]);
      node *left =
          index_sum(g, OP_ISUB, array.count, offset_by(g, integer(g, count - 1 - i), first));
      left = at_most(binary(g, OP_IMAX, left, integer(g, 0)), array.count->bound);
      ranks[i] = offset_by(g, first, descend(c, self, left, NULL));
    }
    members[i] = element_at(c, &array, ranks[i]);
    if (i == 0) loops_add_error(c, self, members[i].error);
    members[i].error = NULL;
  }
  return (value){KIND_TUPLE, .items = members, .item_count = count};
}

static void add_for_clause(compiler *c, loops *self, const syntax *clause) {
  const syntax *over = clause->first, *name = over->next;
  const uint32_t names = clause->count - 1;
  value element;
  if (over->kind == SYNTAX_CALL &&
      (is_spelt(over, "combinations") || is_spelt(over, "permutations"))) {
    element = enter_combinations(c, self, over);
  } else {
    const value array = as_array(c, evaluate(c, over), over);
    element = loops_enter(c, self, &array);
  }
  if (names > 1 && element.item_count != names)
    mistake(c, name, "there are %u names, but each item has %u%s", names,
            WEFT_MAX(element.item_count, 1),
            element.item_count ? "" : "; for pairs, write combinations(TABLE, 2)");
  for (uint32_t i = 0; i < names; i++, name = name->next)
    bind_name(c, name->text, names > 1 ? element.items[i] : element);
}

void loops_add_clauses(compiler *c, loops *self, const syntax *first) {
  for (const syntax *clause = first; clause; clause = clause->next)
    if (clause->kind == SYNTAX_FOR)
      add_for_clause(c, self, clause);
    else
      loops_filter(c, self, as_truth(c, evaluate(c, clause->first), clause->first));
}

void loops_compact(compiler *c, loops *self) {
  if (!self->mask) return;
  c->scope.level = expand(&c->graph, c->scope.level, self->mask);
  c->scope.guards = NULL;
  self->mask = NULL;
}

/* The first code that is not 0, in the order in which Python would meet them. */
static node *first_code(compiler *c, loops *self, node *innermost) {
  node *code = innermost;
  level *inner = c->scope.level;
  for (level *at = inner;; at = at->parent) {
    node *own = self->errors[at->depth];
    if (code && at != inner && (own || at == self->top))
      code = reduce(&c->graph, FIRST_NONZERO, code, NULL, inner, at);
    if (own || !code) inner = at;
    code = first_error(c, own, code);
    if (at == self->top) break;
  }
  c->scope = self->outside;
  return code;
}

node *loops_end(compiler *c, loops *self) {
  return first_code(c, self, NULL);
}

node *loops_end_at(compiler *c, loops *self, node *flag, node **found) {
  graph *g = &c->graph;
  bool can_fail = false;
  for (size_t depth = 0; depth < WEFT_COUNT_OF(self->errors); depth++)
    can_fail |= self->errors[depth] != NULL;
  node *code = first_code(c, self, binary(g, OP_ISUB, integer(g, 0), both(g, self->mask, flag)));
  *found = binary(g, OP_ILT, code, integer(g, 0));
  return can_fail ? binary(g, OP_IMAX, code, integer(g, 0)) : NULL;
}

value loops_over_array(compiler *c, loops *self, const value *array) {
  loops_begin(c, self, level_of(c, array));
  return loops_enter(c, self, array);
}

value loops_over(compiler *c, loops *self, const syntax *sequence) {
  if (sequence->kind != SYNTAX_GENERATOR) {
    const value array = as_array(c, evaluate(c, sequence), sequence);
    return loops_over_array(c, self, &array);
  }
  loops_begin(c, self, level_of_names(c, sequence));
  loops_add_clauses(c, self, sequence->first->next);
  value element = evaluate(c, sequence->first);
  loops_add_error(c, self, element.error);
  element.error = NULL;
  return element;
}

typedef struct {
  level *in;
  node *places;
} gathering;

static node *gathered(compiler *c, node *old, const void *data) {
  const gathering *from = data;
  return gather(&c->graph, lift(&c->graph, old, from->in), from->places);
}

value loops_collect(compiler *c, loops *self, value element, const syntax *at) {
  graph *g = &c->graph;
  if (element.kind >= KIND_ARRAY) mistake(c, at, "an array cannot hold %s", describe(c, &element));
  loops_compact(c, self);
  level *inner = c->scope.level;
  const gathering from = {inner, offset_by(g, first_within(g, inner, self->top), hole(g, 0))};
  const value *items = kept(c, with_nodes(c, element, gathered, &from));
  return (value){KIND_ARRAY, loops_end(c, self), .count = count_within(g, inner, self->top),
                 .items = items};
}
