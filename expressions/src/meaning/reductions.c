/* Functions of all elements of an array or generator. */
#include "meaning/meaning.h"

/* The element of the loops, which must be a number. */
static value numbers_in(compiler *c, loops *over, const syntax *sequence, value element) {
  value number =
      as_number(c, element, sequence->kind == SYNTAX_GENERATOR ? sequence->first : sequence);
  loops_add_error(c, over, number.error);
  number.error = NULL;
  return number;
}

/* A float's 0 is an integer's. */
static node *total(compiler *c, const loops *over, reduction how, node *terms) {
  graph *g = &c->graph;
  return reduce(g, how, over->mask ? choose(g, over->mask, terms, integer(g, 0)) : terms, NULL,
                c->scope.level, over->top);
}

static node *count_turns(compiler *c, const loops *over) {
  graph *g = &c->graph;
  return over->mask ? total(c, over, SUM_OF_INTEGERS, integer(g, 1))
                    : count_within(g, c->scope.level, over->top);
}

value call_len(compiler *c, const syntax *at) {
  loops over;
  if (at->first->kind == SYNTAX_GENERATOR) {
    loops_over(c, &over, at->first);
  } else {
    const value given = evaluate(c, at->first);
    if (given.kind == KIND_TUPLE)
      return (value){KIND_INTEGER, given.error, integer(&c->graph, given.item_count)};
    const value array = as_array(c, given, at->first);
    if (!array.mask) return (value){KIND_INTEGER, array.error, array.count};
    loops_over_array(c, &over, &array);
  }
  node *count = count_turns(c, &over);
  return (value){KIND_INTEGER, loops_end(c, &over), count};
}

value call_sum(compiler *c, const syntax *at) {
  graph *g = &c->graph;
  loops over;
  value sum = loops_over(c, &over, at->first);
  node *overflow = NULL;
  if (is_spelt(at, "sum") && (sum.kind == KIND_ROW || sum.kind == KIND_VECTOR)) {
    sum = as_vector(c, sum, at->first);
    loops_add_error(c, &over, sum.error);
    for (int p = 0; p < COMPONENTS; p++)
      sum.momentum[p] = total(c, &over, SUM_OF_FLOATS, sum.momentum[p]);
  } else {
    const value term = numbers_in(c, &over, at->first, sum);
    const bool floats = term.kind == KIND_FLOAT || is_spelt(at, "mean");
    sum = floats ? number_of(KIND_FLOAT, total(c, &over, SUM_OF_FLOATS, float_word(c, &term)))
                 : number_of(KIND_INTEGER, total(c, &over, SUM_OF_INTEGERS, term.word));
    if (!floats && term.word->bound > 0x1p32)
      overflow = error_if(c, total(c, &over, SUM_OVERFLOWS, term.word), at,
                          "the integer does not fit in 64 bits with a sign");
    if (is_spelt(at, "mean"))
      sum.word = binary(g, OP_DIV, sum.word, unary(g, OP_TO_FLOAT, count_turns(c, &over)));
  }
  sum.error = first_error(c, loops_end(c, &over), overflow);
  return sum;
}

/* Turns the order round for max and argmax, and back again. */
static node *oriented(graph *g, const syntax *call, bool floats, node *word) {
  if (!strstr(call->text, "max")) return word;
  return floats ? unary(g, OP_NEGATE, word) : binary(g, OP_XOR, word, integer(g, -1));
}

/* As Python does: a later value wins only if it is beyond the best so far. */
static value extreme_of_scalars(compiler *c, const value *operands, const syntax *at) {
  value best = as_number(c, operands[0], at->first);
  for (const syntax *argument = at->first->next; argument; argument = argument->next) {
    const value next = as_number(c, *++operands, argument);
    node *error = first_error(c, best.error, next.error);
    best = either(c, is_spelt(at, "min") ? is_less(c, &next, &best) : is_less(c, &best, &next),
                  next, best, at);
    best.error = error;
  }
  return best;
}

static value extreme_of_several(compiler *c, const syntax *at) {
  value *operands = NEW(c->graph.shop, value, at->count), *next = operands;
  FOR_EACH_CHILD(argument, at) {
    if (argument->label) mistake(c, argument, "`default` goes only with one array or generator");
    *next++ = evaluate(c, argument);
  }
  return for_each_element(c, extreme_of_scalars, operands, at->count, at);
}

value call_extreme(compiler *c, const syntax *at) {
  graph *g = &c->graph;
  const syntax *otherwise = at->count == 2 && at->last->label ? at->last : NULL;
  if (at->count > 1 && !otherwise) return extreme_of_several(c, at);

  loops over;
  value element = loops_over(c, &over, at->first);
  if (element.kind == KIND_ROW)
    mistake(c, at->first,
            "rows have no order; for the row with the highest pt, write %s[argmax(%s.pt)]",
            element.table->name, element.table->name);
  element = numbers_in(c, &over, at->first, element);
  const bool floats = element.kind == KIND_FLOAT;
  node *keys = lift(g, oriented(g, at, floats, element.word), c->scope.level);
  node *found =
      reduce(g, floats ? LEAST_FLOAT : LEAST_INTEGER, keys, over.mask, c->scope.level, over.top);
  node *is_empty = binary(g, OP_ILT, found, integer(g, 0)), *error = loops_end(c, &over);
  value best = number_of(element.kind, oriented(g, at, floats, gather(g, keys, found)));
  if (best.kind == KIND_BOOL) best.word = binary(g, OP_IEQ, best.word, integer(g, 1));
  if (otherwise) {
    const value given = as_number(c, evaluate(c, otherwise), otherwise);
    best = either(c, is_empty, given, best, at);
    best.error = given.error;
  } else {
    best.error = error_if(c, is_empty, at, "there is nothing to choose from; give it a `default=`");
  }
  best.error = first_error(c, error, best.error);
  return best;
}

/* As NumPy does: the first NaN is both the least and the greatest. */
value call_argument_of_extreme(compiler *c, const syntax *at) {
  graph *g = &c->graph;
  loops over;
  const value element = numbers_in(c, &over, at->first, loops_over(c, &over, at->first));
  const bool floats = element.kind == KIND_FLOAT;
  node *keys = oriented(g, at, floats, element.word);
  if (floats)
    keys =
        choose(g, binary(g, OP_FNE, keys, keys), integer(g, INT64_MIN), unary(g, OP_ORDER, keys));
  loops_compact(c, &over);
  node *found = reduce(g, LEAST_INTEGER, keys, NULL, c->scope.level, over.top);
  node *rank = binary(g, OP_ISUB, found, first_within(g, c->scope.level, over.top));
  node *empty =
      error_if(c, binary(g, OP_ILT, found, integer(g, 0)), at, "there is nothing to choose from");
  return (value){KIND_INTEGER, first_error(c, loops_end(c, &over), empty), rank};
}

value call_any_or_all(compiler *c, const syntax *at) {
  graph *g = &c->graph;
  loops over;
  const bool all = is_spelt(at, "all");
  const syntax *element = at->first->kind == SYNTAX_GENERATOR ? at->first->first : at->first;
  node *truth = as_truth(c, loops_over(c, &over, at->first), element).word, *found;
  node *error = loops_end_at(c, &over, all ? negated(g, truth) : truth, &found);
  return (value){KIND_BOOL, error, all ? negated(g, found) : found};
}
