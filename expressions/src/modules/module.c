#include "modules/module.h"

#include <weft/internal/tables.h>

typedef struct {
  weft_context *ctx;
  void (*compile)(void *module);
} creation;

static void create(void *data) {
  const creation *given = data;
  expression_module *self = weft_self(given->ctx);
  compiler *c = self->compiler = NEW(&self->shop, compiler, 1);
  c->graph.shop = &self->shop;
  c->ctx = given->ctx;
  self->rows = c->scope.level = &c->graph.events;
  given->compile(self);
  c->ctx = NULL;
}

weft_status module_create(weft_context *ctx, void (*compile)(void *module)) {
  expression_module *self = weft_self(ctx);
  return workshop_run(&self->shop, create, &(creation){ctx, compile});
}

/* An event that did not pass fails for nothing. */
static void plan_failures(expression_module *self, const weft_schema *left) {
  compiler *c = self->compiler;
  graph *g = &c->graph;
  node *of_rows = NULL;
  for (uint32_t i = 0; left && i < self->column_count; i++)
    if (weft_schema_find(left, self->columns[i].column.name) >= 0)
      of_rows = first_error(c, of_rows, self->columns[i].error);
  if (of_rows && self->rows != &g->events)
    of_rows = reduce(g, FIRST_NONZERO, of_rows, NULL, self->rows, &g->events);
  node *error = error_where(c, passed(g), first_error(c, self->error, of_rows));
  if (!error) return;
  self->run.failures = c->failures;
  self->run.failure_count = c->failure_count;
  const uint32_t reasons = plan_add_array(&self->run.plan, (planned_array){ARRAY_REASONS});
  plan_pass(&self->run.plan, &g->events, &(sink){OP_FAIL, {error}, reasons}, 1);
}

static void prune_input(expression_module *self, weft_context *ctx, const input *table) {
  const plan *planned = &self->run.plan;
  const weft_schema *schema = table->schema;
  bool *is_read = NEW(&self->shop, bool, schema->column_count);
  const char **names = NEW(&self->shop, const char *, schema->column_count);
  uint32_t count = 0;
  for (const planned_array *it = planned->arrays; it < planned->arrays + planned->array_count; it++)
    if (it->kind == ARRAY_INPUT && it->table == table) is_read[it->column] = true;
  for (uint32_t i = 0; i < schema->column_count; i++)
    if (is_read[i]) names[count++] = schema->columns[i].name;
  require_ok(&self->shop, weft_prune_input(ctx, table->port, (weft_texts){count, names}));
}

static void prune(void *ctx) {
  expression_module *self = weft_self(ctx);
  graph *g = &self->compiler->graph;
  const bool fills = self->fill.op == OP_FILL;
  const weft_schema *left = NULL;
  plan_begin(&self->run.plan, g);
  if (!fills) require_ok(&self->shop, weft_prune_output(ctx, self->run.output, &left));
  if (left) plan_output(self, left);
  plan_failures(self, left);
  if (fills) plan_pass(&self->run.plan, self->rows, &self->fill, 1);
  plan_end(&self->run.plan);
  for (const input *it = g->inputs; it; it = it->next)
    if (it->extent != WEFT_NO_EVENTS) prune_input(self, ctx, it);
}

weft_status module_prune(weft_context *ctx) {
  expression_module *self = weft_self(ctx);
  return workshop_run(&self->shop, prune, ctx);
}

void module_destroy(void *module) {
  arena_clear(&((expression_module *)module)->shop.memory);
}

/* A parameter that is one text arrives as a list of one. */
const source_text *text_in(compiler *c, const weft_tree *tree, const char *key) {
  const weft_tree *single = tree->kind == WEFT_TREE_LIST && tree->count == 1 ? tree->items : tree;
  if (single->kind != WEFT_TREE_TEXT)
    refuse(c->graph.shop,
           "%s: '%s' takes one expression; put it in quotes if it begins with [ or {",
           tree->location, key);
  source_text *in = NEW(c->graph.shop, source_text, 1);
  *in = (source_text){key, single->location, single->text};
  return in;
}

const syntax *expression_in(compiler *c, const weft_tree *tree, const char *key) {
  return parse_expression(c->graph.shop, text_in(c, tree, key));
}

value rows_named(compiler *c, const syntax *at) {
  value rows = evaluate(c, at);
  if (rows.kind == KIND_ROW) {
    node *error = rows.error;
    rows.error = NULL;
    return (value){KIND_ARRAY, error, .count = integer(&c->graph, 1), .items = kept(c, rows)};
  }
  if (rows.kind != KIND_ARRAY || rows.items->kind != KIND_ROW)
    mistake(c, at, "expected a table, but this is %s", describe(c, &rows));
  return rows;
}

void add_loops(compiler *c, loops *over, const weft_tree *from, const weft_tree *clauses) {
  if (from && clauses) refuse(c->graph.shop, "it takes `from` or `for`, but not both");
  if (clauses) loops_add_clauses(c, over, parse_clauses(c->graph.shop, text_in(c, clauses, "for")));
  if (!from) return;
  const value rows = rows_named(c, expression_in(c, from, "from"));
  c->row = NEW(c->graph.shop, value, 1);
  *c->row = loops_enter(c, over, &rows);
}
