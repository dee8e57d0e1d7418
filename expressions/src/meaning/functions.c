/* The functions that an expression can call. */
#include "meaning/meaning.h"

#include <weft/internal/tables.h>

enum { MOST_ARGUMENTS = 3 };

typedef struct function {
  const char *name;
  unsigned least, most;                         /* arguments */
  value (*call)(compiler *c, const syntax *at); /* or else */
  scalar_work *on_numbers, *on_rows;
  operation op;
  weft_type type;
} function;

static const function *find_function(const char *name);

static value math_function(compiler *c, const value *operands, const syntax *at) {
  graph *g = &c->graph;
  const function *self = find_function(at->text);
  node *x = float_word(c, &operands[0]), *y = at->count > 1 ? float_word(c, &operands[1]) : NULL;
  if (self->op == OP_log && y)
    return number_of(KIND_FLOAT, binary(g, OP_DIV, unary(g, OP_log, x), unary(g, OP_log, y)));
  node *result = binary(g, self->op, x, y);
  return number_of(KIND_FLOAT, at->count == 3
                                   ? binary(g, OP_hypot, result, float_word(c, &operands[2]))
                                   : result);
}

static value convert_angle(compiler *c, const value *operand, const syntax *at) {
  graph *g = &c->graph;
  return number_of(KIND_FLOAT, binary(g, OP_MUL, float_word(c, operand),
                                      real(g, is_spelt(at, "degrees") ? 180 / M_PI : M_PI / 180)));
}

static value classify(compiler *c, const value *operand, const syntax *at) {
  graph *g = &c->graph;
  node *x = float_word(c, operand);
  if (is_spelt(at, "isnan")) return number_of(KIND_BOOL, binary(g, OP_FNE, x, x));
  return number_of(KIND_BOOL, binary(g, is_spelt(at, "isinf") ? OP_FEQ : OP_FLT,
                                     unary(g, OP_fabs, x), real(g, INFINITY)));
}

static value absolute(compiler *c, const value *operand, const syntax *at) {
  graph *g = &c->graph;
  if (operand->kind == KIND_FLOAT) return number_of(KIND_FLOAT, unary(g, OP_fabs, operand->word));
  value result = integer_arithmetic(c, "-", integer(g, 0), operand->word, at);
  result.word = binary(g, OP_IMAX, result.word, operand->word);
  return result;
}

static value to_bool(compiler *c, const value *operand, const syntax *at) {
  return as_truth(c, *operand, at);
}

/* A float is cut towards 0, or for `round` goes to the nearest integer, and in a tie the even one.
 */
static value cast(compiler *c, const value *operand, const syntax *at) {
  graph *g = &c->graph;
  const weft_type type = find_function(at->text)->type;
  value result = {weft_type_is_float(type) ? KIND_FLOAT : KIND_INTEGER, .word = operand->word,
                  .is_cast = true, .type = type};
  if (result.kind == KIND_FLOAT) {
    result.word =
        type == WEFT_F32 ? unary(g, OP_TO_FLOAT32, float_word(c, operand)) : float_word(c, operand);
    return result;
  }
  node *fits = integer(g, 1);
  if (operand->kind == KIND_FLOAT) {
    node *x = is_spelt(at, "round") ? unary(g, OP_RINT, operand->word) : operand->word;
    fits = both(g, binary(g, OP_FLE, real(g, -0x1p63), x), binary(g, OP_FLT, x, real(g, 0x1p63)));
    result.word = unary(g, OP_TO_INTEGER, x);
  }
  const unsigned bits = 8 * (unsigned)weft_type_size(type);
  const bool has_sign = weft_type_is_signed_integer(type);
  if (type != WEFT_I64) {
    node *from_least =
        binary(g, OP_IADD, result.word, integer(g, has_sign ? INT64_C(1) << (bits - 1) : 0));
    fits = both(
        g, fits,
        binary(g, OP_BELOW, from_least, integer(g, bits == 64 ? INT64_MIN : INT64_C(1) << bits)));
  }
  result.error = error_if(c, negated(g, fits), at,
                          print(g->shop, "the number does not fit in %s", weft_type_name(type)));
  return result;
}

static value call_range(compiler *c, const syntax *at) {
  graph *g = &c->graph;
  node *given[MOST_ARGUMENTS] = {integer(g, 0), NULL, integer(g, 1)},
       **next = given + (at->count == 1), *error = NULL;
  FOR_EACH_CHILD(argument, at) {
    const value number = as_number(c, evaluate(c, argument), argument);
    if (number.kind == KIND_FLOAT)
      mistake(c, argument, "range takes integers, but this is a float");
    error = first_error(c, error, number.error);
    *next++ = number.word;
  }
  error = first_error(c, error,
                      error_if(c, binary(g, OP_IEQ, given[2], integer(g, 0)), at, "the step is 0"));
  node *count = given[1];
  if (at->count > 1) {
    const value back = integer_arithmetic(c, "-", given[0], given[1], at);
    error = first_error(c, error, back.error);
    count = binary(g, OP_ISUB, integer(g, 0), binary(g, OP_IDIV, back.word, given[2]));
  }
  const value element =
      number_of(KIND_INTEGER, offset_by(g, given[0], binary(g, OP_IMUL, hole(g, 0), given[2])));
  return (value){KIND_ARRAY, error, .count = binary(g, OP_IMAX, count, integer(g, 0)),
                 .items = kept(c, element)};
}

/* The stream follows from the label and from which call it is. A copy for validation has the label
 * of its original. */
static uint64_t next_stream(compiler *c) {
  uint64_t hash = UINT64_C(0xCBF29CE484222325); /* FNV-1a */
  for (const char *at = weft_original_label(c->ctx); *at; at++)
    hash = (hash ^ (uint8_t)*at) * UINT64_C(0x100000001B3);
  return hash + ++c->draws * UINT64_C(0x9E3779B97F4A7C15);
}

static node *draw_for_row(compiler *c, operation how) {
  graph *g = &c->graph;
  level *at = c->scope.level;
  node *row = at == c->chosen ? c->turn : rank_in_event(g, at);
  return compute(g, how, id_word(g, false), id_word(g, true), row, next_stream(c));
}

static value call_random(compiler *c, const syntax *at WEFT_UNUSED) {
  return number_of(KIND_FLOAT, draw_for_row(c, OP_UNIFORM));
}

static value call_gauss(compiler *c, const syntax *at) {
  graph *g = &c->graph;
  value mean = evaluate(c, at->first), sigma = evaluate(c, at->last);
  if (mean.kind == KIND_ARRAY || sigma.kind == KIND_ARRAY)
    mistake(c, at,
            "gauss draws one number. For each row, use a `select` with `from`, or write [gauss(x, "
            "1) for x in Jet.pt]");
  mean = as_number(c, mean, at->first);
  sigma = as_number(c, sigma, at->last);
  node *spread = binary(g, OP_MUL, draw_for_row(c, OP_NORMAL), float_word(c, &sigma));
  return (value){KIND_FLOAT, first_error(c, mean.error, sigma.error),
                 binary(g, OP_ADD, float_word(c, &mean), spread)};
}

static value place_among(compiler *c, const value *sorted, value wanted, bool right,
                         const syntax *at) {
  graph *g = &c->graph;
  wanted = as_number(c, wanted, at);
  node *x = float_word(c, &wanted), *found = integer(g, 0);
  if (sorted->kind == KIND_ARRAY) {
    const weft_type type = sorted->stored_in->schema->columns[sorted->column].type;
    found = search(g, column_array(g, sorted->stored_in, sorted->column, COLUMN_VALUES, type),
                   sorted->item, sorted->count, x, right);
  }
  for (uint32_t i = 0; i < sorted->item_count; i++) {
    const value edge = as_number(c, sorted->items[i], at);
    found = binary(g, OP_IADD, found,
                   negated(g, binary(g, right ? OP_FLT : OP_FLE, x, float_word(c, &edge))));
  }
  return (value){KIND_INTEGER, wanted.error, found};
}

static value call_searchsorted(compiler *c, const syntax *at) {
  const value sorted = evaluate(c, at->first), wanted = evaluate(c, at->first->next);
  if (sorted.kind != KIND_TUPLE &&
      (sorted.kind != KIND_ARRAY || !sorted.item || !is_number(sorted.items)))
    mistake(c, at->first,
            "searchsorted looks in a column of numbers as it is stored, or in a tuple");
  const syntax *side = at->count == 3 ? at->last : NULL;
  if (side && (side->kind != SYNTAX_TEXT || (!is_spelt(side, "left") && !is_spelt(side, "right"))))
    mistake(c, side, "the side is \"left\" or \"right\"");
  const bool right = side && is_spelt(side, "right");
  value result;
  if (wanted.kind != KIND_ARRAY) {
    result = place_among(c, &sorted, wanted, right, at->first->next);
  } else {
    const value element = place_among(c, &sorted, *wanted.items, right, at->first->next);
    result = (value){KIND_ARRAY,
                     wanted.error,
                     .count = wanted.count,
                     .mask = wanted.mask,
                     .items = kept(c, element),
                     .rows_of = wanted.rows_of};
  }
  result.error = first_error(c, sorted.error, result.error);
  return result;
}

static value call_outside_loop(compiler *c, const syntax *at) {
  mistake(c, at, "%s goes only in a loop, such as sum(1 for a, b in %s(Jet, 2))", at->text,
          at->text);
}

#define MATH(name, operands, result)                                                               \
  {#name, operands, operands + (OP_##name == OP_log || OP_##name == OP_hypot),                     \
   .on_numbers = math_function, .op = OP_##name},
#define CAST(name, to)                                                                             \
  { name, 1, 1, .on_numbers = cast, .type = to }

/* clang-format off */
static const function functions[] = {
    MATH_FUNCTIONS(MATH)
    {"len", 1, 1, call_len}, {"sum", 1, 1, call_sum}, {"mean", 1, 1, call_sum},
    {"min", 1, UINT32_MAX, call_extreme}, {"max", 1, UINT32_MAX, call_extreme},
    {"argmin", 1, 1, call_argument_of_extreme}, {"argmax", 1, 1, call_argument_of_extreme},
    {"any", 1, 1, call_any_or_all}, {"all", 1, 1, call_any_or_all},
    {"range", 1, 3, call_range}, {"searchsorted", 2, 3, call_searchsorted},
    {"combinations", 0, UINT32_MAX, call_outside_loop},
    {"permutations", 0, UINT32_MAX, call_outside_loop},
    {"random", 0, 0, call_random}, {"gauss", 2, 2, call_gauss},
    {"delta_phi", 2, 2, .on_rows = delta_phi}, {"delta_r", 2, 2, .on_rows = delta_r},
    {"abs", 1, 1, .on_numbers = absolute}, {"bool", 1, 1, .on_numbers = to_bool},
    {"degrees", 1, 1, .on_numbers = convert_angle}, {"radians", 1, 1, .on_numbers = convert_angle},
    {"isnan", 1, 1, .on_numbers = classify}, {"isinf", 1, 1, .on_numbers = classify},
    {"isfinite", 1, 1, .on_numbers = classify},
    CAST("int", WEFT_I64), CAST("round", WEFT_I64), CAST("float", WEFT_F64),
    CAST("int8", WEFT_I8), CAST("int16", WEFT_I16), CAST("int32", WEFT_I32),
    CAST("int64", WEFT_I64), CAST("uint8", WEFT_U8), CAST("uint16", WEFT_U16),
    CAST("uint32", WEFT_U32), CAST("uint64", WEFT_U64), CAST("float32", WEFT_F32),
    CAST("float64", WEFT_F64),
};
/* clang-format on */

static const function *find_function(const char *name) {
  for (size_t i = 0; i < WEFT_COUNT_OF(functions); i++)
    if (strcmp(functions[i].name, name) == 0) return &functions[i];
  return NULL;
}

static _Noreturn void no_such_function(compiler *c, const syntax *at) {
  /* What ROOT, NumPy and Awkward call things. */
  static const char *const advice[][2] = {
      {"num", "len(Jet)"},
      {"count", "len(Jet), or sum(Jet.pt > 30)"},
      {"where", "A if CONDITION else B"},
      {"InvariantMass", "(a + b).mass, or sum(Muon).mass"},
      {"DeltaR", "delta_r(a, b)"},
      {"DeltaPhi", "delta_phi(a, b)"},
      {"sorted", "a `select` with `order_by`"},
      {"Sort", "a `select` with `order_by`"},
      {"Take", "Jet.pt[indices]"},
      {"zip", "a loop over the rows, which have all columns"},
      {"enumerate", "a loop over range(len(Jet))"},
      {"cartesian", "two loops: for a in Jet for b in Muon"},
      {"flatten", "the column as it is, such as Jet.pt"},
  };
  weft_nearest nearest = {.name = at->text};
  for (size_t i = 0; i < WEFT_COUNT_OF(advice); i++)
    if (strcasecmp(at->text, advice[i][0]) == 0)
      mistake(c, at, "there is no function '%s'; write %s", at->text, advice[i][1]);
  for (size_t i = 0; i < WEFT_COUNT_OF(functions); i++)
    weft_nearest_offer(&nearest, functions[i].name);
  mistake(c, at, "there is no function '%s'%s", at->text, nearest.hint);
}

static value call_on_numbers(compiler *c, const value *operands, const syntax *at) {
  value numbers[MOST_ARGUMENTS], *next = numbers;
  node *error = NULL;
  FOR_EACH_CHILD(argument, at) {
    *next = as_number(c, *operands++, argument);
    error = first_error(c, error, next->error);
    next++->error = NULL;
  }
  value result = find_function(at->text)->on_numbers(c, numbers, at);
  result.error = first_error(c, error, result.error);
  return result;
}

value evaluate_call(compiler *c, const syntax *at) {
  const function *self = find_function(at->text);
  if (!self) no_such_function(c, at);
  if (at->last && at->last->label && strcmp(at->last->label, "axis") == 0)
    mistake(c, at->last,
            "leave out `axis`. An expression sees one event, so its arrays have one axis");
  if (at->count < self->least || at->count > self->most)
    mistake(c, at, "%s takes %s%u argument%s, not %u", at->text,
            self->least == self->most ? ""
            : at->count < self->least ? "at least "
                                      : "at most ",
            at->count < self->least ? self->least : self->most,
            (at->count < self->least ? self->least : self->most) == 1 ? "" : "s", at->count);
  const char *keyword = self->call == call_extreme        ? "default"
                        : self->call == call_searchsorted ? "side"
                                                          : "";
  FOR_EACH_CHILD(argument, at)
  if (argument->label &&
      (strcmp(argument->label, keyword) != 0 || argument == at->first || argument->next))
    mistake(c, argument, "%s does not take '%s=' here", at->text, argument->label);
  if (self->call) return self->call(c, at);

  value operands[MOST_ARGUMENTS], *next = operands;
  FOR_EACH_CHILD(argument, at) *next++ = evaluate(c, argument);
  return for_each_element(c, self->on_rows ? self->on_rows : call_on_numbers, operands, at->count,
                          at);
}
