/* What a name means, nearest first. */
#include "meaning/meaning.h"

#include <weft/internal/tables.h>

static const binding *find_binding(const compiler *c, const char *name) {
  const binding *it = c->scope.names;
  while (it && strcmp(it->name, name) != 0) it = it->outer;
  return it;
}

static bool is_among(weft_texts texts, const char *text) {
  for (uint32_t i = 0; i < texts.count; i++)
    if (strcmp(texts.items[i], text) == 0) return true;
  return false;
}

static bool is_of_row(const compiler *c, const char *name) {
  if (!c->row) return false;
  const input *table = c->row->table;
  return weft_schema_find(table->schema, name) >= 0 ||
         (has_momentum(table) && is_among(vector_properties, name));
}

static weft_texts outputs_of(compiler *c, const char *label) {
  weft_texts outputs;
  require_ok(c->graph.shop, weft_outputs_of(c->ctx, label, &outputs));
  return outputs;
}

static bool is_label(compiler *c, const char *name) {
  weft_texts labels;
  require_ok(c->graph.shop, weft_labels(c->ctx, &labels));
  return is_among(labels, name);
}

static const input *product(compiler *c, const char *label, const char *output) {
  return input_of(c, print(c->graph.shop, "%s.%s", label, output));
}

/* A label's first output, or a table of the source. Null if there is neither. */
static const input *find_table(compiler *c, const char *name) {
  const weft_texts outputs = is_label(c, name) ? outputs_of(c, name) : (weft_texts){0};
  if (outputs.count) return product(c, name, outputs.items[0]);
  return is_among(outputs_of(c, "source"), name) ? product(c, "source", name) : NULL;
}

static bool find_builtin(compiler *c, const syntax *at, value *found) {
  static const struct {
    const char *name;
    double value;
  } constants[] = {{"pi", M_PI}, {"inf", INFINITY}, {"nan", NAN}};
  graph *g = &c->graph;
  for (size_t i = 0; i < WEFT_COUNT_OF(constants); i++) {
    if (!is_spelt(at, constants[i].name)) continue;
    *found = number_of(KIND_FLOAT, real(g, constants[i].value));
    return true;
  }
  if (is_spelt(at, "True") || is_spelt(at, "False")) {
    *found = number_of(KIND_BOOL, integer(g, is_spelt(at, "True")));
    return true;
  }
  if (!is_spelt(at, "run") && !is_spelt(at, "lumi") && !is_spelt(at, "event")) return false;
  *found = number_of(KIND_INTEGER, id_word(g, is_spelt(at, "event")));
  if (is_spelt(at, "event"))
    found->on_use = error_if(c, binary(g, OP_ILT, found->word, integer(g, 0)), at,
                             "the integer does not fit in 64 bits with a sign");
  else
    found->word = binary(
        g, OP_AND, binary(g, OP_SHIFT_RIGHT, found->word, integer(g, is_spelt(at, "run") ? 0 : 32)),
        integer(g, UINT32_MAX));
  return true;
}

/* ROOT's names: Jet_pt for Jet.pt, and nJet for len(Jet). */
static bool find_flat_name(compiler *c, const syntax *at, value *found) {
  const char *name = at->text;
  const input *table = name[0] == 'n' ? find_table(c, name + 1) : NULL;
  if (table && table->extent != WEFT_PER_EVENT) {
    *found = number_of(KIND_INTEGER, table_value(c, table, at).count);
    return true;
  }
  for (const char *cut = name; (cut = strchr(cut + 1, '_'));) {
    table = find_table(c, print(c->graph.shop, "%.*s", (int)(cut - name), name));
    if (!table) continue;
    *found = attribute_of(c, table_value(c, table, at), cut + 1, at);
    return true;
  }
  return false;
}

static _Noreturn void no_such_name(compiler *c, const syntax *at) {
  static const char *const builtins[] = {"run", "lumi", "event", "pi", "True", "False"};
  for (uint32_t i = 0; c->columns && i < c->columns->count; i++)
    if (c->columns->items[i].key && is_spelt(at, c->columns->items[i].key))
      mistake(c, at,
              "only the later ones of `columns` see '%s'; write its expression here, or use it in "
              "another module",
              at->text);
  weft_nearest nearest = {.name = at->text};
  weft_texts labels;
  require_ok(c->graph.shop, weft_labels(c->ctx, &labels));
  const weft_texts lists[] = {labels, outputs_of(c, "source"), {WEFT_COUNT_OF(builtins), builtins}};
  for (const binding *it = c->scope.names; it; it = it->outer) {
    weft_nearest_offer(&nearest, it->name);
    if (it->value.kind == KIND_ROW && weft_schema_find(it->value.table->schema, at->text) >= 0)
      mistake(c, at, "there is no name '%s'; did you mean '%s.%s'?", at->text, it->name, at->text);
  }
  for (uint32_t i = 0; c->row && i < c->row->table->schema->column_count; i++)
    weft_nearest_offer(&nearest, c->row->table->schema->columns[i].name);
  for (size_t l = 0; l < WEFT_COUNT_OF(lists); l++)
    for (uint32_t i = 0; i < lists[l].count; i++) weft_nearest_offer(&nearest, lists[l].items[i]);
  for (uint32_t i = 0; !(c->row && *nearest.hint) && i < lists[1].count; i++) {
    const input *table = product(c, "source", lists[1].items[i]);
    if (weft_schema_find(table->schema, at->text) >= 0)
      mistake(c, at, "there is no name '%s'; write %s.%s, or give the module `from: %s`", at->text,
              table->name, at->text, table->name);
  }
  mistake(c, at, "there is no name '%s'%s", at->text, nearest.hint);
}

value evaluate_name(compiler *c, const syntax *at) {
  const binding *bound = find_binding(c, at->text);
  if (bound) return bound->value;
  if (is_of_row(c, at->text)) {
    const bool is_derived = weft_schema_find(c->row->table->schema, at->text) < 0;
    for (uint32_t p = COMPONENTS; is_derived && p < vector_properties.count; p++)
      if (find_binding(c, vector_properties.items[p]))
        mistake(c, at,
                "this would be from the old '%s'; use it before that column, or in another module",
                vector_properties.items[p]);
    return attribute_of(c, *c->row, at->text, at);
  }
  const input *table = find_table(c, at->text);
  if (table) return table_value(c, table, at);
  value found;
  if (!find_builtin(c, at, &found) && !find_flat_name(c, at, &found)) no_such_name(c, at);
  return found;
}

value evaluate_attribute(compiler *c, const syntax *at) {
  const syntax *object = at->first;
  const char *label = object->kind == SYNTAX_NAME ? object->text : NULL;
  if (label && !find_binding(c, label) && !is_of_row(c, label) && is_label(c, label)) {
    /* A module's only output may have a column of its own name. */
    const weft_texts outputs = outputs_of(c, label);
    if (is_among(outputs, at->text) &&
        (outputs.count > 1 || weft_schema_find(product(c, label, at->text)->schema, at->text) < 0))
      return table_value(c, product(c, label, at->text), at);
    weft_nearest nearest = {.name = at->text};
    for (uint32_t i = 0; i < outputs.count; i++) weft_nearest_offer(&nearest, outputs.items[i]);
    if (!outputs.count ||
        (*nearest.hint && outputs.count > 1 &&
         weft_schema_find(product(c, label, outputs.items[0])->schema, at->text) < 0))
      mistake(c, at, "there is no product '%s.%s'%s", label, at->text, nearest.hint);
  }
  return attribute_of(c, evaluate(c, object), at->text, at);
}

/* A name that an inner loop binds anew counts too, which does no harm. */
level *level_of_names(compiler *c, const syntax *at) {
  if (at->kind == SYNTAX_CALL && (is_spelt(at, "random") || is_spelt(at, "gauss")))
    return c->scope.level;
  level *deepest = &c->graph.events;
  if (at->kind == SYNTAX_NAME) {
    const binding *bound = find_binding(c, at->text);
    if (bound || is_of_row(c, at->text)) deepest = level_of(c, bound ? &bound->value : c->row);
  }
  FOR_EACH_CHILD(child, at) deepest = deeper(deepest, level_of_names(c, child));
  return deepest;
}
