/* Comparisons, and the operators that evaluate only what Python would. */
#include "meaning/meaning.h"

static node *relate_numbers(compiler *c, const char *relation, const value *a, const value *b) {
  if (*relation == '>') return relate_numbers(c, relation[1] ? "<=" : "<", b, a);
  const int which = *relation == '<' ? relation[1] != '\0' : *relation == '=' ? 2 : 3;
  if (a->kind != KIND_FLOAT && b->kind != KIND_FLOAT)
    return binary(&c->graph, (const operation[]){OP_ILT, OP_ILE, OP_IEQ, OP_INE}[which], a->word,
                  b->word);
  return binary(&c->graph, (const operation[]){OP_FLT, OP_FLE, OP_FEQ, OP_FNE}[which],
                float_word(c, a), float_word(c, b));
}

node *is_less(compiler *c, const value *a, const value *b) {
  return relate_numbers(c, "<", a, b);
}

static node *texts_equal(compiler *c, const value *a, const value *b, const syntax *at) {
  graph *g = &c->graph;
  if (a->literal && b->literal) return integer(g, strcmp(a->literal, b->literal) == 0);
  if (a->literal) return texts_equal(c, b, a, at);
  if (!b->literal) mistake(c, at, "a column of texts can be compared only with a text in quotes");
  const uint32_t size = a->stored_in->schema->columns[a->column].text,
                 length = (uint32_t)strlen(b->literal);
  node *bytes = column_array(g, a->stored_in, a->column, COLUMN_VALUES, WEFT_U8);
  node *first = binary(g, OP_IMUL, a->item, integer(g, size)), *equal = integer(g, length <= size);
  for (uint32_t i = 0; i <= length && i < size; i++) {
    node *byte = gather(g, bytes, binary(g, OP_IADD, first, integer(g, i)));
    equal = both(g, equal, binary(g, OP_IEQ, byte, integer(g, (uint8_t)b->literal[i])));
  }
  return equal;
}

/* A row compares with a number as its index does, so that `link >= 0` says whether it has a row. */
static value relate(compiler *c, const char *relation, value a, value b, const syntax *left,
                    const syntax *right) {
  graph *g = &c->graph;
  const bool of_equality = *relation == '=' || *relation == '!';
  if (a.kind == KIND_TEXT && b.kind == KIND_TEXT && of_equality) {
    node *equal = texts_equal(c, &a, &b, right);
    return number_of(KIND_BOOL, *relation == '=' ? equal : negated(g, equal));
  }
  if (a.kind == KIND_ROW && b.kind == KIND_ROW &&
      (a.table->rows != b.table->rows || (a.table->extent != WEFT_ROWS && a.table != b.table)))
    mistake(c, right, "%s cannot be compared with %s", describe(c, &a), describe(c, &b));
  if (a.kind == KIND_ROW && b.kind == KIND_ROW)
    return number_of(KIND_BOOL, relate_numbers(c, relation, &a, &b));
  if (a.kind == KIND_ROW && b.kind == KIND_INTEGER) a = number_of(KIND_INTEGER, a.rank);
  if (b.kind == KIND_ROW && a.kind == KIND_INTEGER) b = number_of(KIND_INTEGER, b.rank);
  a = as_number(c, a, left);
  b = as_number(c, b, right);
  return (value){KIND_BOOL, first_error(c, a.error, b.error), relate_numbers(c, relation, &a, &b)};
}

/* By halves, so that a long tuple gives no long chain of nodes. */
static value is_among(compiler *c, value wanted, const value *items, uint32_t count,
                      const syntax *at) {
  if (count == 0) return number_of(KIND_BOOL, integer(&c->graph, 0));
  if (count == 1) return relate(c, "==", wanted, *items, at, at->next);
  const value first = is_among(c, wanted, items, count / 2, at);
  const value second = is_among(c, wanted, items + count / 2, count - count / 2, at);
  return (value){KIND_BOOL, first_error(c, first.error, second.error),
                 binary(&c->graph, OP_OR, first.word, second.word)};
}

/* `at` is the left operand, and the right one follows it. */
static value relate_scalars(compiler *c, const value *operands, const syntax *at) {
  const syntax *right = at->next;
  if (!strstr(right->label, "in"))
    return relate(c, right->label, operands[0], operands[1], at, right);
  value found = is_among(c, operands[0], operands[1].items, operands[1].item_count, at);
  if (*right->label == 'n') found.word = negated(&c->graph, found.word);
  return found;
}

static value is_in_array(compiler *c, value wanted, const value *array, const syntax *left) {
  const syntax *right = left->next;
  if (wanted.kind == KIND_ARRAY)
    mistake(c, left, "an array cannot be looked for in an array; write a generator");
  loops over;
  node *error = wanted.error, *found;
  wanted.error = NULL;
  loops_begin(c, &over, deeper(level_of(c, &wanted), level_of(c, array)));
  const value equal = relate(c, "==", wanted, loops_enter(c, &over, array), left, right);
  loops_add_error(c, &over, equal.error);
  error = first_error(c, error, loops_end_at(c, &over, equal.word, &found));
  return (value){KIND_BOOL, error, *right->label == 'n' ? negated(&c->graph, found) : found};
}

/* In `x > 30 & ok`, Python would take the bits of 30 and `ok`, which nobody means. */
static value evaluate_operand(compiler *c, const syntax *at) {
  if (at->kind != SYNTAX_BINARY || at->parenthesised || !strchr("&|", *at->text))
    return evaluate(c, at);
  value sides[2];
  sides[0] = evaluate(c, at->first);
  sides[1] = evaluate(c, at->last);
  int bools = 0;
  for (const value *it = sides; it < sides + 2; it++)
    bools += (it->kind == KIND_ARRAY ? it->items->kind : it->kind) == KIND_BOOL;
  if (bools == 1)
    mistake(c, at, "'%s' binds more tightly than a comparison; write (a > 1) %s b, or use `%s`",
            at->text, at->text, *at->text == '&' ? "and" : "or");
  return for_each_element(c, binary_of_scalars, sides, 2, at);
}

value evaluate_comparison(compiler *c, const syntax *at) {
  const scope outside = c->scope;
  value left = evaluate_operand(c, at->first), all = {KIND_BOOL};
  for (const syntax *it = at->first; it->next; it = it->next) {
    value operands[] = {left, evaluate_operand(c, it->next)}, link;
    left = operands[1];
    left.error = NULL;
    const bool membership = strstr(it->next->label, "in");
    if (membership && left.kind != KIND_TUPLE && left.kind != KIND_ARRAY)
      mistake(c, it->next, "`in` needs a tuple such as (11, 13), or an array, but this is %s",
              describe(c, &left));
    if (membership && left.kind == KIND_ARRAY)
      link = is_in_array(c, operands[0], &operands[1], it);
    else
      link = for_each_element(c, relate_scalars, operands, 2, it);
    if (at->count == 2) return link;
    if (link.kind == KIND_ARRAY)
      mistake(c, at, "comparisons of arrays do not chain; write (a < x) & (x < b)");
    all.error = first_error(c, all.error, error_where(c, all.word, link.error));
    all.word = both(&c->graph, all.word, link.word);
    add_guard(c, link.word);
  }
  c->scope = outside;
  return all;
}

/* `a and b` is `b if a else a`, and `a or b` is `a if a else b`. */
static value logic_of_scalars(compiler *c, const value *operands, const syntax *at) {
  graph *g = &c->graph;
  const value a = operands[0], b = operands[1];
  const bool is_and = strchr("a&", *at->text);
  node *truth = as_truth(c, a, at->first).word;
  as_truth(c, b, at->last);
  if (a.kind == KIND_BOOL && b.kind == KIND_BOOL)
    return number_of(KIND_BOOL, binary(g, is_and ? OP_AND : OP_OR, a.word, b.word));
  if (strchr("&|", *at->text))
    return number_of(KIND_BOOL, binary(g, is_and ? OP_AND : OP_OR, truth, as_truth(c, b, at).word));
  return is_and ? either(c, truth, b, a, at) : either(c, truth, a, b, at);
}

/* ROOT's users write && and || for arrays too. */
value evaluate_logic(compiler *c, const syntax *at) {
  const scope outside = c->scope;
  const bool takes_arrays = strchr("&|", *at->text);
  value result = evaluate(c, at->first);
  for (const syntax *before = at->first; before->next; before = before->next) {
    const syntax *it = before->next;
    node *goes_on = NULL;
    if (result.kind != KIND_ARRAY || !takes_arrays) {
      goes_on = as_truth(c, result, before).word;
      if (!strchr("a&", *at->text)) goes_on = negated(&c->graph, goes_on);
      add_guard(c, goes_on);
    }
    value operands[] = {result, evaluate(c, it)};
    if (operands[1].kind != KIND_ARRAY || !takes_arrays) as_truth(c, operands[1], it);
    operands[1].error = error_where(c, goes_on, operands[1].error);
    result = for_each_element(c, logic_of_scalars, operands, 2, at);
  }
  c->scope = outside;
  return result;
}

static value evaluate_guarded(compiler *c, const syntax *at, node *flag) {
  const scope outside = c->scope;
  add_guard(c, flag);
  value result = evaluate(c, at);
  c->scope = outside;
  result.error = error_where(c, flag, result.error);
  return result;
}

value evaluate_conditional(compiler *c, const syntax *at) {
  const syntax *condition = at->first->next;
  const value truth = as_truth(c, evaluate(c, condition), condition);
  const value yes = evaluate_guarded(c, at->first, truth.word),
              no = evaluate_guarded(c, at->last, negated(&c->graph, truth.word));
  value chosen = either(c, truth.word, yes, no, at);
  chosen.error = first_error(c, truth.error, first_error(c, yes.error, no.error));
  return chosen;
}
