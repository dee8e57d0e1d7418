/* What all kinds of value share: errors, conversions and names. */
#include "meaning/meaning.h"

const char *describe(compiler *c, const value *self) {
  static const char *const kinds[] = {"a bool", "an integer",    "a float",  "a text",
                                      NULL,     "a four-vector", "an array", "a tuple"};
  workshop *shop = c->graph.shop;
  if (self->kind == KIND_ROW) return print(shop, "a row of '%s'", self->table->name);
  if (self->kind != KIND_ARRAY) return kinds[self->kind];
  if (self->items->kind == KIND_ROW)
    return print(shop, "the rows of '%s'", self->items->table->name);
  return self->rows_of
             ? print(shop, "an array with a value for each row of '%s'", self->rows_of->name)
             : "an array";
}

node *error_if(compiler *c, node *flag, const syntax *at, const char *cause) {
  graph *g = &c->graph;
  if (equals(flag, 0)) return NULL;
  const char *text = at->in->text + at->begin;
  const size_t length = weft_text_fit(text, WEFT_MIN(at->end - at->begin, 120));
  *APPEND(g->shop, c->failures, c->failure_count) =
      print(g->shop, "%s: `%.*s`: %s", at->in->key, (int)length, text, cause);
  return choose(g, flag, integer(g, c->failure_count), integer(g, 0));
}

node *first_error(compiler *c, node *a, node *b) {
  return a && b && a != b ? choose(&c->graph, a, a, b) : a ? a : b;
}

node *error_where(compiler *c, node *flag, node *error) {
  node *where = error && flag ? choose(&c->graph, flag, error, integer(&c->graph, 0)) : error;
  return where && equals(where, 0) ? NULL : where;
}

value as_number(compiler *c, value self, const syntax *at) {
  if (is_number(&self))
    return (value){self.kind, first_error(c, self.error, self.on_use), self.word};
  const bool of_rows = self.kind == KIND_ROW || self.kind == KIND_VECTOR ||
                       (self.kind == KIND_ARRAY && self.items->kind == KIND_ROW);
  const char *advice = of_rows ? "; name a column, such as .pt"
                       : self.kind == KIND_ARRAY
                           ? "; pick one with [0], or reduce it with sum, max or the like"
                           : "";
  mistake(c, at, "expected a number, but this is %s%s", describe(c, &self), advice);
}

node *float_word(compiler *c, const value *number) {
  return number->kind == KIND_FLOAT ? number->word : unary(&c->graph, OP_TO_FLOAT, number->word);
}

value as_truth(compiler *c, value self, const syntax *at) {
  graph *g = &c->graph;
  if (is_number(&self))
    return (value){KIND_BOOL, self.error,
                   binary(g, self.kind == KIND_FLOAT ? OP_FNE : OP_INE, self.word, integer(g, 0))};
  const char *advice = "";
  if (self.kind == KIND_ROW)
    advice = "; a link points at a row if it is >= 0";
  else if (self.kind == KIND_ARRAY && self.items->kind == KIND_ROW)
    advice = "; write len(...) > 0";
  else if (self.kind == KIND_ARRAY && c->row && c->row->table == self.rows_of)
    advice = ". With `from`, a column's name alone is its value in the row: pt > 30";
  else if (self.kind == KIND_ARRAY)
    advice = ". Write any(...) or all(...) for the event; to combine arrays, (a) & (b); or to keep "
             "rows, a `select` with `from`";
  mistake(c, at, "expected one true or false, but this is %s%s", describe(c, &self), advice);
}

value either(compiler *c, node *flag, value yes, value no, const syntax *at) {
  graph *g = &c->graph;
  if (yes.kind == KIND_ROW && no.kind == KIND_INTEGER && equals(no.word, -1))
    no = no_row(c, yes.table, at);
  if (no.kind == KIND_ROW && yes.kind == KIND_INTEGER && equals(yes.word, -1))
    yes = no_row(c, no.table, at);
  value chosen = {WEFT_MAX(yes.kind, no.kind)};
  if (is_number(&yes) && is_number(&no)) {
    const bool floats = chosen.kind == KIND_FLOAT;
    chosen.word = choose(g, flag, floats ? float_word(c, &yes) : yes.word,
                         floats ? float_word(c, &no) : no.word);
  } else if (yes.kind == KIND_ROW && no.kind == KIND_ROW && yes.table == no.table) {
    chosen.table = yes.table;
    chosen.word = choose(g, flag, yes.word, no.word);
    chosen.rank = choose(g, flag, yes.rank, no.rank);
  } else if (yes.kind == KIND_VECTOR && no.kind == KIND_VECTOR) {
    for (int p = 0; p < COMPONENTS; p++)
      chosen.momentum[p] = choose(g, flag, yes.momentum[p], no.momentum[p]);
  } else {
    mistake(c, at,
            "this chooses between %s and %s, but only numbers, four-vectors, and rows of one table "
            "or -1 can be chosen from",
            describe(c, &yes), describe(c, &no));
  }
  chosen.on_use =
      first_error(c, error_where(c, flag, yes.on_use), error_where(c, negated(g, flag), no.on_use));
  return chosen;
}

value with_nodes(compiler *c, value self, node *(*change)(compiler *c, node *old, const void *data),
                 const void *data) {
  node **all[] = {&self.error,        &self.word,         &self.on_use,
                  &self.rank,         &self.count,        &self.mask,
                  &self.row,          &self.item,         &self.momentum[PX],
                  &self.momentum[PY], &self.momentum[PZ], &self.momentum[ENERGY]};
  for (size_t i = 0; i < WEFT_COUNT_OF(all); i++)
    if (*all[i]) *all[i] = change(c, *all[i], data);
  const uint32_t count = self.kind == KIND_ARRAY ? 1 : self.item_count;
  value *items = count ? NEW(c->graph.shop, value, count) : NULL;
  for (uint32_t i = 0; i < count; i++) items[i] = with_nodes(c, self.items[i], change, data);
  self.items = items;
  return self;
}

static node *note_level(compiler *c WEFT_UNUSED, node *old, const void *data) {
  level **deepest = (level **)data;
  *deepest = deeper(*deepest, old->level);
  return old;
}

level *level_of(compiler *c, const value *self) {
  level *deepest = &c->graph.events;
  with_nodes(c, *self, note_level, &deepest);
  return deepest;
}

const value *kept(compiler *c, value self) {
  return memcpy(NEW(c->graph.shop, value, 1), &self, sizeof self);
}

void bind_name(compiler *c, const char *name, value to) {
  binding *added = NEW(c->graph.shop, binding, 1);
  *added = (binding){name, to, c->scope.names};
  c->scope.names = added;
}

void add_guard(compiler *c, node *flag) {
  guard *added = NEW(c->graph.shop, guard, 1);
  *added = (guard){flag, c->scope.guards};
  c->scope.guards = added;
}
