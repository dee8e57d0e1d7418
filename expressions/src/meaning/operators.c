/* Arithmetic and bit operators. */
#include "meaning/meaning.h"

static const char too_large[] = "the integer does not fit in 64 bits with a sign";

static node *is_negative(graph *g, node *word) {
  return binary(g, OP_ILT, word, integer(g, 0));
}

value integer_arithmetic(compiler *c, const char *symbol, node *a, node *b, const syntax *at) {
  graph *g = &c->graph;
  node *result, *overflows = integer(g, 0), *error = NULL;
  const bool doubled = symbol[1] != '\0';
  if (*symbol == '+' || *symbol == '-') {
    result = binary(g, *symbol == '+' ? OP_IADD : OP_ISUB, a, b);
    /* The result has another sign than the operands that pull its way. */
    node *signs = binary(g, OP_XOR, b, *symbol == '+' ? result : a);
    if (a->bound + b->bound >= 0x1p63)
      overflows = is_negative(g, binary(g, OP_AND, binary(g, OP_XOR, a, result), signs));
  } else if (*symbol == '*' && !doubled) {
    result = binary(g, OP_IMUL, a, b);
    if (a->bound * b->bound >= 0x1p63) overflows = binary(g, OP_IMUL_OVERFLOWS, a, b);
  } else if (*symbol == '*') {
    result = binary(g, OP_IPOW, a, b);
    error = error_if(c, is_negative(g, b), at,
                     "an integer cannot be raised to a negative power; make it a float");
    overflows = binary(g, OP_IPOW_OVERFLOWS, a, b);
  } else if (*symbol == '/' || *symbol == '%') {
    result = binary(g, *symbol == '/' ? OP_IDIV : OP_IMOD, a, b);
    error = error_if(c, binary(g, OP_IEQ, b, integer(g, 0)), at, "an integer is divided by 0");
    if (*symbol == '/' && a->bound >= 0x1p63)
      overflows = both(g, binary(g, OP_IEQ, a, integer(g, INT64_MIN)),
                       binary(g, OP_IEQ, b, integer(g, -1)));
  } else {
    result = binary(g, *symbol == '<' ? OP_SHIFT_LEFT : OP_SHIFT_RIGHT, a, b);
    error = error_if(c, is_negative(g, b), at, "the shift is negative");
    if (*symbol == '<') overflows = binary(g, OP_INE, binary(g, OP_SHIFT_RIGHT, result, b), a);
  }
  return (value){KIND_INTEGER, first_error(c, error, error_if(c, overflows, at, too_large)),
                 result};
}

static node *float_arithmetic(graph *g, const char *symbol, node *a, node *b) {
  static const struct {
    const char *symbol;
    operation op;
  } operators[] = {{"+", OP_ADD}, {"-", OP_SUB},        {"*", OP_MUL},
                   {"/", OP_DIV}, {"//", OP_FLOOR_DIV}, {"%", OP_MOD}};
  for (size_t i = 0; i < WEFT_COUNT_OF(operators); i++)
    if (strcmp(symbol, operators[i].symbol) == 0) return binary(g, operators[i].op, a, b);
  return b == real(g, 2) ? binary(g, OP_MUL, a, a) : binary(g, OP_pow, a, b);
}

static value bitwise(compiler *c, const value *a, const value *b, const syntax *at) {
  const char symbol = *at->text;
  if (symbol == '^' && (a->kind == KIND_FLOAT || b->kind == KIND_FLOAT))
    mistake(c, at, "'^' is the exclusive or of integers; for a power, write x ** 2");
  if (a->kind == KIND_FLOAT || b->kind == KIND_FLOAT)
    mistake(c, at, "'%s' takes integers or bools, not floats%s", at->text,
            strchr("&|", symbol) ? ". It binds more tightly than a comparison; write (a > 1) & (b "
                                   "< 2), or use `and` and `or`"
                                 : "");
  if (symbol == '<' || symbol == '>') return integer_arithmetic(c, at->text, a->word, b->word, at);
  return number_of(WEFT_MAX(a->kind, b->kind), binary(&c->graph,
                                                      symbol == '&'   ? OP_AND
                                                      : symbol == '|' ? OP_OR
                                                                      : OP_XOR,
                                                      a->word, b->word));
}

value binary_of_scalars(compiler *c, const value *operands, const syntax *at) {
  graph *g = &c->graph;
  const bool of_vectors = operands[0].kind == KIND_ROW || operands[0].kind == KIND_VECTOR;
  if (is_spelt(at, "+") && of_vectors && !is_number(&operands[1]))
    return add_vectors(c, &operands[0], &operands[1], at);
  const value a = as_number(c, operands[0], at->first), b = as_number(c, operands[1], at->last);
  const bool to_negative =
      is_spelt(at, "**") && is_constant(b.word) && (int64_t)b.word->constant < 0;
  value result;
  if (strchr("&|^<>", *at->text))
    result = bitwise(c, &a, &b, at);
  else if (a.kind == KIND_FLOAT || b.kind == KIND_FLOAT || is_spelt(at, "/") || to_negative)
    result =
        number_of(KIND_FLOAT, float_arithmetic(g, at->text, float_word(c, &a), float_word(c, &b)));
  else
    result = integer_arithmetic(c, at->text, a.word, b.word, at);
  result.error = first_error(c, first_error(c, a.error, b.error), result.error);
  return result;
}

value evaluate_binary(compiler *c, const syntax *at) {
  value operands[2];
  operands[0] = evaluate(c, at->first);
  operands[1] = evaluate(c, at->last);
  return for_each_element(c, binary_of_scalars, operands, 2, at);
}

static value unary_of_scalar(compiler *c, const value *operand, const syntax *at) {
  graph *g = &c->graph;
  if (is_spelt(at, "not") || is_spelt(at, "!"))
    return number_of(KIND_BOOL, negated(g, as_truth(c, *operand, at->first).word));
  value result = as_number(c, *operand, at->first);
  if (is_spelt(at, "~") && result.kind == KIND_FLOAT)
    mistake(c, at, "'~' takes an integer or a bool, not a float");
  if (is_spelt(at, "~")) { /* as NumPy does for bools */
    result.word = binary(g, OP_XOR, result.word, integer(g, result.kind == KIND_BOOL ? 1 : -1));
  } else if (result.kind == KIND_FLOAT) {
    if (is_spelt(at, "-")) result.word = unary(g, OP_NEGATE, result.word);
  } else {
    const value signed_one = integer_arithmetic(c, at->text, integer(g, 0), result.word, at);
    result = (value){KIND_INTEGER, first_error(c, result.error, signed_one.error), signed_one.word};
  }
  return result;
}

value evaluate_unary(compiler *c, const syntax *at) {
  value operand = evaluate(c, at->first);
  if (is_spelt(at, "not")) operand = as_truth(c, operand, at->first);
  return for_each_element(c, unary_of_scalar, &operand, 1, at);
}
