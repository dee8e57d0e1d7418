/* Recursive descent, with a function for each of Python's levels of precedence. */
#include "syntax/syntax.h"
#include "syntax/tokens.h"

typedef struct {
  workshop *shop;
  const source_text *in;
  token next;
  uint32_t end; /* of the token before */
  unsigned nesting;
} parser;

#define mistake(self, mark, ...) refuse_at((self)->shop, (self)->in, mark, __VA_ARGS__)

static token take(parser *self) {
  const token taken = self->next;
  self->end = taken.end;
  self->next = read_token(self->shop, self->in, taken.end);
  return taken;
}

static bool sees(const parser *self, const char *symbol) {
  return self->next.kind == TOKEN_SYMBOL && strcmp(self->next.text, symbol) == 0;
}

static bool sees_any(const parser *self, const char *const *symbols) {
  while (*symbols && !sees(self, *symbols)) symbols++;
  return *symbols != NULL;
}

static bool accept(parser *self, const char *symbol) {
  return sees(self, symbol) && take(self).kind == TOKEN_SYMBOL;
}

/* Most of these are habits from other languages. */
static _Noreturn void unexpected(parser *self, const char *wanted) {
  static const char *const advice[][2] = {
      {"=", "write == to compare"},
      {"?", "write A if CONDITION else B"},
      {"::", "functions have plain names, such as sqrt and abs"},
      {"->", "write a dot"},
      {"is", "write == or !="},
      {"lambda", "write a generator, such as sum(j.pt for j in Jet), or Jet[argmax(Jet.pt)]"},
  };
  for (size_t i = 0; i < WEFT_COUNT_OF(advice); i++)
    if (sees(self, advice[i][0]))
      mistake(self, self->next.begin, "'%s' has no meaning here; %s", advice[i][0], advice[i][1]);
  const bool was_cut = self->next.kind == TOKEN_END && strchr(wanted, '\'');
  mistake(self, self->next.begin, "expected %s%s%s", wanted,
          self->next.kind == TOKEN_END ? ", but the expression ends" : "",
          was_cut ? ". Within [ ] or { }, YAML ends it at a comma unless it is in quotes" : "");
}

static void expect(parser *self, const char *symbol) {
  if (!accept(self, symbol)) unexpected(self, print(self->shop, "'%s'", symbol));
}

static syntax *make(parser *self, syntax_kind kind, uint32_t begin, uint32_t mark) {
  syntax *made = NEW(self->shop, syntax, 1);
  *made = (syntax){kind, self->in, begin, self->end, mark};
  return made;
}

static _Noreturn void too_deep(parser *self, uint32_t mark) {
  mistake(self, mark, "this is nested deeper than the limit of %d, where a + b + c counts as 2",
          DEEPEST_EXPRESSION);
}

static syntax *add(parser *self, syntax *parent, syntax *child) {
  *(parent->last ? &parent->last->next : &parent->first) = child;
  parent->last = child;
  parent->count++;
  parent->end = self->end;
  parent->depth = WEFT_MAX(parent->depth, child->depth + 1);
  if (parent->depth > DEEPEST_EXPRESSION) too_deep(self, child->mark);
  return parent;
}

/* For the operator that comes next, which this takes. `left` may be null. */
static syntax *make_operator(parser *self, syntax_kind kind, syntax *left) {
  const token symbol = take(self);
  syntax *made = make(self, kind, left ? left->begin : symbol.begin, symbol.begin);
  made->text = symbol.text;
  return left ? add(self, made, left) : made;
}

/* Every cycle of the grammar goes through here. */
static syntax *nested(parser *self, syntax *(*rule)(parser *self)) {
  if (++self->nesting > DEEPEST_EXPRESSION) too_deep(self, self->next.begin);
  syntax *parsed = rule(self);
  self->nesting--;
  return parsed;
}

static syntax *conditional(parser *self);
static syntax *disjunction(parser *self);

static syntax *name(parser *self) {
  if (self->next.kind != TOKEN_NAME) unexpected(self, "a name");
  const token word = take(self);
  syntax *made = make(self, SYNTAX_NAME, word.begin, word.begin);
  made->text = word.text;
  return made;
}

/* After its `for`. */
static syntax *for_clause(parser *self) {
  const uint32_t begin = self->next.begin;
  syntax *names = make(self, SYNTAX_TUPLE, begin, begin),
         *clause = make(self, SYNTAX_FOR, begin, begin);
  const bool bracketed = accept(self, "(");
  do add(self, names, name(self));
  while (accept(self, ","));
  if (bracketed) expect(self, ")");
  expect(self, "in");
  add(self, clause, nested(self, disjunction));
  clause->last->next = names->first;
  clause->count += names->count;
  return clause;
}

static syntax *clauses(parser *self, syntax *generator) {
  add(self, generator, for_clause(self));
  while (sees(self, "for") || sees(self, "if")) {
    if (accept(self, "for")) {
      add(self, generator, for_clause(self));
      continue;
    }
    syntax *filter = make_operator(self, SYNTAX_FILTER, NULL);
    add(self, generator, add(self, filter, nested(self, disjunction)));
  }
  return generator;
}

static syntax *element_or_generator(parser *self) {
  syntax *element = nested(self, conditional);
  if (!accept(self, "for")) return element;
  return clauses(self,
                 add(self, make(self, SYNTAX_GENERATOR, element->begin, element->begin), element));
}

/* After the opening bracket. */
static syntax *bracketed(parser *self, uint32_t begin, const char *close) {
  syntax *tuple = make(self, SYNTAX_TUPLE, begin, begin), *result = tuple;
  bool has_comma = false;
  while (!sees(self, close) && (tuple->count == 0 || has_comma)) {
    add(self, tuple, element_or_generator(self));
    has_comma = accept(self, ",");
  }
  expect(self, close);
  if (tuple->count == 1 && !has_comma && (*close == ')' || tuple->first->kind == SYNTAX_GENERATOR))
    result = tuple->first;
  result->parenthesised = true;
  result->begin = begin;
  result->end = self->end;
  return result;
}

static syntax *atom(parser *self) {
  if (self->next.kind == TOKEN_NAME) return name(self);
  if (sees(self, "(")) return bracketed(self, take(self).begin, ")");
  if (sees(self, "[")) return bracketed(self, take(self).begin, "]");
  if (self->next.kind == TOKEN_SYMBOL || self->next.kind == TOKEN_END) unexpected(self, "a value");
  const token literal = take(self);
  const syntax_kind kind = literal.kind == TOKEN_INTEGER ? SYNTAX_INTEGER
                           : literal.kind == TOKEN_FLOAT ? SYNTAX_FLOAT
                                                         : SYNTAX_TEXT;
  syntax *made = make(self, kind, literal.begin, literal.begin);
  made->text = literal.text;
  made->integer = literal.integer;
  made->real = literal.real;
  return made;
}

/* After the opening parenthesis. */
static syntax *call(parser *self, syntax *function) {
  if (function->kind == SYNTAX_ATTRIBUTE) {
    const syntax *object = function->first;
    const bool of_module = is_spelt(object, "math") || is_spelt(object, "np") ||
                           is_spelt(object, "numpy") || is_spelt(object, "ak");
    const char *plain =
        is_spelt(function, "size") || is_spelt(function, "num") ? "len" : function->text;
    mistake(self, function->mark, "there are no %s; write %s(%.*s)",
            of_module ? "modules" : "methods", plain,
            of_module ? 3 : (int)WEFT_MIN(object->end - object->begin, 60),
            of_module ? "..." : self->in->text + object->begin);
  }
  if (function->kind != SYNTAX_NAME)
    mistake(self, self->end - 1, "only a function can be called; is an operator missing?");
  function->kind = SYNTAX_CALL;
  for (bool more = true; more && !sees(self, ")"); more = accept(self, ",")) {
    syntax *argument = element_or_generator(self);
    if (argument->kind == SYNTAX_NAME && accept(self, "=")) {
      const char *keyword = argument->text;
      argument = nested(self, conditional);
      argument->label = keyword;
    }
    add(self, function, argument);
  }
  expect(self, ")");
  function->end = self->end;
  return function;
}

static syntax *bound(parser *self) {
  if (!sees_any(self, (const char *const[]){":", "]", ",", NULL})) return nested(self, conditional);
  return make(self, SYNTAX_NOTHING, self->end, self->end);
}

static syntax *subscript(parser *self, syntax *object) {
  syntax *made = make_operator(self, SYNTAX_INDEX, object);
  if (sees(self, "]")) unexpected(self, "an index");
  if (!sees(self, "::")) add(self, made, bound(self));
  if (accept(self, ":")) add(self, made, bound(self))->kind = SYNTAX_SLICE;
  if (sees(self, ":") || sees(self, "::"))
    mistake(self, self->next.begin, "a slice cannot have a step");
  if (sees(self, ","))
    mistake(self, self->next.begin,
            "an index has one part. An expression sees one event, so Jet.pt[:, 0] is Jet.pt[0]; a "
            "matrix takes m[i][k]");
  expect(self, "]");
  made->end = self->end;
  return made;
}

static syntax *primary(parser *self) {
  for (syntax *parsed = atom(self);;) {
    if (accept(self, "(")) {
      parsed = call(self, parsed);
    } else if (sees(self, "[")) {
      parsed = subscript(self, parsed);
    } else if (accept(self, ".")) {
      const syntax *attribute = name(self);
      parsed = add(self, make(self, SYNTAX_ATTRIBUTE, parsed->begin, attribute->begin), parsed);
      parsed->text = attribute->text;
    } else {
      return parsed;
    }
  }
}

/* `!` binds as it does in C, far more tightly than `not`. */
static syntax *factor(parser *self) {
  syntax *made;
  if (sees_any(self, (const char *const[]){"-", "+", "~", "!", NULL})) {
    made = make_operator(self, SYNTAX_UNARY, NULL);
  } else {
    syntax *base = primary(self);
    if (!sees(self, "**")) return base;
    made = make_operator(self, SYNTAX_BINARY, base);
  }
  return add(self, made, nested(self, factor));
}

static syntax *binary(parser *self, size_t precedence) {
  static const char *const operators[][5] = {{"|"},        {"^"},      {"&"},
                                             {"<<", ">>"}, {"+", "-"}, {"*", "/", "//", "%"}};
  if (precedence == WEFT_COUNT_OF(operators)) return factor(self);
  syntax *left = binary(self, precedence + 1);
  while (sees_any(self, operators[precedence])) {
    left = make_operator(self, SYNTAX_BINARY, left);
    add(self, left, binary(self, precedence + 1));
  }
  return left;
}

static syntax *comparison(parser *self) {
  static const char *const relations[] = {"<", ">", "<=", ">=", "==", "!=", "in", "not", NULL};
  syntax *first = binary(self, 0);
  if (!sees_any(self, relations)) return first;
  syntax *chain = add(self, make(self, SYNTAX_COMPARE, first->begin, self->next.begin), first);
  while (sees_any(self, relations)) {
    const syntax *middle = chain->count > 1 ? chain->last : NULL;
    if (middle && middle->kind == SYNTAX_BINARY && !middle->parenthesised &&
        strchr("&|", *middle->text))
      mistake(self, middle->mark,
              "'%s' binds more tightly than a comparison; write (a > 1) %s (b < 2), or use `%s`",
              middle->text, middle->text, *middle->text == '&' ? "and" : "or");
    const bool negated = sees(self, "not");
    const char *relation = take(self).text;
    if (negated) expect(self, "in");
    add(self, chain, binary(self, 0))->last->label = negated ? "not in" : relation;
  }
  return chain;
}

static syntax *negation(parser *self) {
  if (!sees(self, "not")) return comparison(self);
  syntax *made = make_operator(self, SYNTAX_UNARY, NULL);
  return add(self, made, nested(self, negation));
}

static syntax *logic(parser *self, const char *word, const char *symbol,
                     syntax *(*operand)(parser *self)) {
  syntax *left = operand(self);
  while (sees(self, word) || sees(self, symbol)) {
    left = make_operator(self, SYNTAX_LOGIC, left);
    do add(self, left, operand(self));
    while (accept(self, left->text));
  }
  return left;
}

static syntax *conjunction(parser *self) {
  return logic(self, "and", "&&", negation);
}

static syntax *disjunction(parser *self) {
  return logic(self, "or", "||", conjunction);
}

static syntax *conditional(parser *self) {
  syntax *value = disjunction(self);
  if (!sees(self, "if")) return value;
  syntax *made = make_operator(self, SYNTAX_IF, value);
  add(self, made, disjunction(self));
  if (!accept(self, "else")) unexpected(self, "`else`");
  return add(self, made, nested(self, conditional));
}

static parser begin(workshop *shop, const source_text *in) {
  if (strnlen(in->text, LONGEST_EXPRESSION + 1) > LONGEST_EXPRESSION)
    refuse_at(shop, in, LONGEST_EXPRESSION, "this is longer than the limit of %d bytes",
              LONGEST_EXPRESSION);
  return (parser){shop, in, read_token(shop, in, 0)};
}

static void finish(parser *self) {
  if (sees(self, ")") || sees(self, "]"))
    mistake(self, self->next.begin, "this bracket closes none");
  if (self->next.kind != TOKEN_END) unexpected(self, "an operator, or the end");
}

const syntax *parse_expression(workshop *shop, const source_text *in) {
  parser self = begin(shop, in);
  const syntax *parsed = element_or_generator(&self);
  finish(&self);
  return parsed;
}

const syntax *parse_clauses(workshop *shop, const source_text *in) {
  parser self = begin(shop, in);
  accept(&self, "for");
  const syntax *all = clauses(&self, make(&self, SYNTAX_GENERATOR, 0, 0));
  finish(&self);
  return all->first;
}
