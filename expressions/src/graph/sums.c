/* Indices are sums of places and offsets, many of which cancel. What is left is added up from the
 * outermost level inwards, so that each term is added where there are the fewest instances. */
#include "graph/graph.h"

enum { MOST_TERMS = 16 };

typedef struct {
  node *terms[MOST_TERMS];
  bool subtracted[MOST_TERMS];
  unsigned count;
  uint64_t constant;
} sum;

static bool is_ancestor(const node *index) {
  return index->op == OP_PARENT || (index->op == OP_GATHER && index->operands[0]->op == OP_PARENT &&
                                    is_ancestor(index->operands[1]));
}

/* False if there are too many terms. `*budget` bounds the work. */
static bool collect(graph *g, sum *self, node *term, bool subtracted, int *budget) {
  node *const *of = term->operands;
  if (--*budget < 0) return false;
  if (is_constant(term)) {
    self->constant += subtracted ? -term->constant : term->constant;
    return true;
  }
  if (term->op == OP_IADD || term->op == OP_ISUB)
    return collect(g, self, of[0], subtracted, budget) &&
           collect(g, self, of[1], subtracted != (term->op == OP_ISUB), budget);
  if (is_ancestor(term)) {
    level *below = term->op == OP_PARENT ? term->level : of[0]->level;
    term = place(g, below->parent);
  } else if (term->op == OP_GATHER && of[0]->level && is_ancestor(of[1])) {
    return collect(g, self, of[0], subtracted, budget);
  }
  for (unsigned i = 0; i < self->count; i++) {
    if (self->terms[i] != term || self->subtracted[i] == subtracted) continue;
    self->terms[i] = self->terms[--self->count];
    self->subtracted[i] = self->subtracted[self->count];
    return true;
  }
  if (self->count == MOST_TERMS) return false;
  self->terms[self->count] = term;
  self->subtracted[self->count++] = subtracted;
  return true;
}

node *index_sum(graph *g, operation op, node *a, node *b) {
  sum all = {0};
  int budget = 8 * MOST_TERMS;
  if (a->holes || b->holes || !collect(g, &all, a, false, &budget) ||
      !collect(g, &all, b, op == OP_ISUB, &budget))
    return binary(g, op, a, b);

  node *total = integer(g, (int64_t)all.constant);
  const level *innermost = deeper(a->level, b->level);
  for (int depth = -1; depth <= (innermost ? (int)innermost->depth : -1); depth++)
    for (int turn = 0; turn < 3; turn++) /* those added, those subtracted, and the place */
      for (unsigned i = 0; i < all.count; i++) {
        node *term = all.terms[i];
        if ((term->level ? (int)term->level->depth : -1) != depth ||
            turn != (all.subtracted[i]      ? 1
                     : term->op == OP_PLACE ? 2
                                            : 0))
          continue;
        total =
            all.subtracted[i] ? binary(g, OP_ISUB, total, term) : binary(g, OP_IADD, term, total);
      }
  return at_most(total, a->bound + b->bound);
}
