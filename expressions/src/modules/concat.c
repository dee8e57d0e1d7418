#include "modules/module.h"

#include <weft/internal/tables.h>

typedef struct {
  expression_module base;
  const weft_tree *tables;
} joiner;

/* Why a column of the first table is left out, or null. Numbers of different types are widened. */
static const char *obstacle(compiler *c, const weft_column *column, const value *rows,
                            uint32_t count) {
  for (uint32_t t = 1; t < count; t++) {
    const weft_schema *schema = rows[t].table->schema;
    const int found = weft_schema_find(schema, column->name);
    if (found < 0) return "";
    const weft_column *other = &schema->columns[found];
    const bool numbers = !column->list && !other->list && weft_column_is_scalar(column) &&
                         weft_column_is_scalar(other);
    if (!numbers && (!weft_columns_alike(column, other) || column->boolean != other->boolean))
      return "its kind differs";
    if (column->unit && other->unit && *column->unit && *other->unit &&
        strcmp(column->unit, other->unit) != 0)
      return "its unit differs";
    if (!column->row_of != !other->row_of) return "it holds links in only some";
    if (column->row_of &&
        linked_table(c, rows[t].table, (uint32_t)found) !=
            linked_table(c, rows->table, (uint32_t)(column - rows->table->schema->columns)))
      return "the target of its links differs";
  }
  return NULL;
}

static void compile(void *module) {
  expression_module *self = module;
  const weft_tree *tables = ((const joiner *)module)->tables;
  compiler *c = self->compiler;
  graph *g = &c->graph;
  const uint32_t count = tables->count;
  if (tables->kind != WEFT_TREE_LIST || count == 0)
    refuse(g->shop, "%s: 'tables' takes a list, such as [Muon, Electron]", tables->location);

  value *rows = NEW(g->shop, value, 2 * (size_t)count), *values = rows + count;
  node **firsts = allocate(g->shop, 2 * (size_t)count + 1, sizeof(node *)),
       **chosen = firsts + count + 1;
  const syntax *at = NULL;
  firsts[0] = integer(g, 0);
  for (uint32_t t = 0; t < count; t++) {
    at = expression_in(c, &tables->items[t], "tables");
    rows[t] = unmasked(c, rows_named(c, at), at);
    self->error = first_error(c, self->error, rows[t].error);
    firsts[t + 1] = binary(g, OP_IADD, firsts[t], rows[t].count);
  }
  self->rows = c->scope.level = expand(g, &g->events, firsts[count]);
  node *rank = rank_in(g, self->rows);
  for (uint32_t t = 0; t < count; t++) {
    chosen[t] = binary(g, OP_ILT, rank, firsts[t + 1]);
    rows[t] = element_at(
        c, &rows[t], unsure(g, offset_by(g, binary(g, OP_ISUB, integer(g, 0), firsts[t]), rank)));
  }

  const weft_schema *first = rows->table->schema;
  for (const weft_column *column = first->columns; column < first->columns + first->column_count;
       column++) {
    const char *why = obstacle(c, column, rows, count);
    if (why && *why)
      weft_remark(c->ctx, "the column '%s' is left out: %s among the tables", column->name, why);
    for (uint32_t t = 0; t < count && !why; t++) {
      values[t] = attribute_of(c, rows[t], column->name, at);
      values[t].error =
          error_where(c, both(g, chosen[t], t ? negated(g, chosen[t - 1]) : NULL), values[t].error);
    }
    if (!why) add_column(self, column->name, values, chosen, count, at);
  }
  for (uint32_t t = 0; t < count; t++) values[t] = number_of(KIND_INTEGER, integer(g, t));
  add_column(self, "origin", values, chosen, count, at);
  declare_output(self, "rows");
}

static weft_status create(weft_context *ctx) {
  return module_create(ctx, compile);
}

const weft_module_type concat_type = {
    .name = "concat",
    .help = "Joins the rows of several tables, with the columns that they share and `origin`.",
    .size = sizeof(joiner),
    .fields =
        (const weft_field[]){
            WEFT_PARAM(joiner, tables,
                       "the tables, in this order. The result is LABEL.rows, whose `origin` is 0 "
                       "for the first table, 1 for the second, and so on. Numbers are widened, and "
                       "a column whose unit, kind or link target differs is left out"),
            {0}},
    EXPRESSION_HOOKS,
    .host.produce = run_on_host,
    .device.produce = run_on_device,
};
