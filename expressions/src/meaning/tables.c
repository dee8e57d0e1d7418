/* Tables, their rows and their columns, as values. */
#include "meaning/meaning.h"

#include <weft/internal/tables.h>

/* For messages and links: "Jet" for source.Jet, "jets" for a module's only output. */
static const char *short_name(compiler *c, const char *origin) {
  workshop *shop = c->graph.shop;
  const char *dot = strchr(origin, '.'), *label = print(shop, "%.*s", (int)(dot - origin), origin);
  weft_texts outputs;
  require_ok(shop, weft_outputs_of(c->ctx, label, &outputs));
  const char *name = outputs.count == 1 && strcmp(label, "source") != 0 ? label : dot + 1;
  for (const input *it = c->graph.inputs; it; it = it->next)
    if (strcmp(it->name, name) == 0) return print(shop, "%s_%u", name, c->graph.input_count);
  return name;
}

const input *input_of(compiler *c, const char *origin) {
  graph *g = &c->graph;
  for (const input *it = g->inputs; it; it = it->next)
    if (strcmp(it->origin, origin) == 0) return it;
  input *added = NEW(g->shop, input, 1);
  *added = (input){short_name(c, origin), origin, .index = g->input_count++, .next = g->inputs};
  require_ok(g->shop, weft_add_input(c->ctx, added->name, origin, NULL, WEFT_ROWS, &added->port));
  added->schema = weft_product_of(added->port).schema;
  added->extent = weft_product_of(added->port).extent;
  if (added->extent == WEFT_PER_EVENT) added->rows = &g->events;
  for (const input *it = g->inputs; it && added->extent == WEFT_ROWS; it = it->next)
    if (weft_have_same_rows(it->port, added->port)) added->rows = it->rows;
  if (added->extent == WEFT_ROWS && !added->rows) added->rows = table_level(g, added);
  return g->inputs = added;
}

const input *linked_table(compiler *c, const input *table, uint32_t column) {
  const char *origin = weft_link_origin(table->port, column);
  return origin ? input_of(c, origin) : NULL;
}

static node *first_row(graph *g, const input *table) {
  return table->rows ? first_within(g, table->rows, &g->events) : integer(g, 0);
}

static node *row_count(graph *g, const input *table) {
  return table->rows ? count_within(g, table->rows, &g->events) : input_size(g, table, NO_COLUMN);
}

static bool is_decision(const input *table) {
  const weft_schema *schema = table->schema;
  return table->extent == WEFT_PER_EVENT && schema->column_count == 1 &&
         strcmp(schema->columns->name, "pass") == 0 && schema->columns->boolean;
}

value table_value(compiler *c, const input *table, const syntax *at) {
  graph *g = &c->graph;
  value row = {KIND_ROW, .word = first_row(g, table), .table = table, .rank = integer(g, 0)};
  if (is_decision(table)) return column_value(c, table, 0, row.word, at);
  if (table->extent == WEFT_PER_EVENT) return row;
  row.rank = hole(g, 0);
  row.word = offset_by(g, row.word, row.rank);
  return (value){KIND_ARRAY, .count = row_count(g, table), .items = kept(c, row), .rows_of = table};
}

/* From the number of a row of `table` in its event, to that row. */
static void follow_link(compiler *c, value *link, const syntax *at) {
  graph *g = &c->graph;
  link->kind = KIND_ROW;
  link->rank = link->word;
  link->word = offset_by(g, first_row(g, link->table), unsure(g, link->rank));
  link->on_use = error_if(c, negated(g, binary(g, OP_BELOW, link->rank, row_count(g, link->table))),
                          at, "the link points at no row");
}

value no_row(compiler *c, const input *table, const syntax *at) {
  value link = {.word = integer(&c->graph, -1), .table = table};
  follow_link(c, &link, at);
  return link;
}

static value item_value(compiler *c, const input *table, uint32_t column, node *item,
                        const syntax *at) {
  graph *g = &c->graph;
  const weft_column *of = &table->schema->columns[column];
  value found = {KIND_TEXT, .stored_in = table, .column = column, .item = item};
  if (of->text) return found;
  found.kind = of->boolean ? KIND_BOOL : weft_type_is_float(of->type) ? KIND_FLOAT : KIND_INTEGER;
  found.word = gather(g, column_array(g, table, column, COLUMN_VALUES, of->type), item);
  if (of->boolean) found.word = binary(g, OP_INE, found.word, integer(g, 0));
  if (of->type == WEFT_U64)
    found.on_use = error_if(c, binary(g, OP_ILT, found.word, integer(g, 0)), at,
                            "the integer does not fit in 64 bits with a sign");
  found.table = of->row_of ? linked_table(c, table, column) : NULL;
  if (!found.table) return found;

  follow_link(c, &found, at);
  return found;
}

/* What is left of a column's value once `axis` of its axes are indexed. `index` counts those. */
static value part_value(compiler *c, const input *table, uint32_t column, node *index,
                        unsigned axis, const syntax *at) {
  graph *g = &c->graph;
  const weft_column *of = &table->schema->columns[column];
  if (axis == of->rank) return item_value(c, table, column, index, at);
  value array = {KIND_ARRAY, .count = integer(g, of->shape[axis]), .hole = of->rank - 1 - axis,
                 .stored_in = table, .column = column};
  node *first = binary(g, OP_IMUL, index, array.count);
  array.items =
      kept(c, part_value(c, table, column, offset_by(g, first, hole(g, array.hole)), axis + 1, at));
  if (array.hole == 0) array.item = first;
  return array;
}

value column_value(compiler *c, const input *table, uint32_t column, node *row, const syntax *at) {
  graph *g = &c->graph;
  const weft_column *of = &table->schema->columns[column];
  if (row->holes && (of->list || of->rank))
    mistake(c, at,
            "'%s' has several values in each row, so it can be taken of one row at a time only: "
            "sum(r.%s[0] for r in %s)",
            of->name, of->name, table->name);
  value found = of->list
                    ? (value){KIND_ARRAY, .hole = of->rank, .stored_in = table, .column = column}
                    : part_value(c, table, column, row, 0, at);
  found.row = row;
  if (!of->list) return found;
  node *first = gather(g, column_array(g, table, column, COLUMN_STARTS, WEFT_U32), row);
  found.count = gather(g, column_array(g, table, column, COLUMN_LENGTHS, WEFT_U32), row);
  found.items =
      kept(c, part_value(c, table, column, offset_by(g, first, hole(g, found.hole)), 0, at));
  if (found.hole == 0) found.item = first;
  return found;
}

static value attribute_of_one(compiler *c, const value *object, const char *name,
                              const syntax *at) {
  const input *table = object->kind == KIND_ROW ? object->table : NULL;
  const int column = table ? weft_schema_find(table->schema, name) : -1;
  if (column >= 0) {
    value found = column_value(c, table, (uint32_t)column, object->word, at);
    found.error = first_error(c, object->error, object->on_use);
    return found;
  }
  if (object->stored_in && is_decision(object->stored_in) && strcmp(name, "pass") == 0)
    return *object;
  if (!table && object->kind != KIND_VECTOR)
    mistake(c, at, "%s has no columns", describe(c, object));

  weft_nearest nearest = {.name = name};
  value found;
  if (!table || has_momentum(table)) {
    const value vector = as_vector(c, *object, at);
    if (vector_property(c, &vector, name, &found)) return found;
    for (uint32_t i = 0; i < vector_properties.count; i++)
      weft_nearest_offer(&nearest, vector_properties.items[i]);
  }
  if (!table)
    mistake(c, at, "a four-vector has no '%s', but pt, eta, phi, mass, px, py, pz and energy",
            name);
  for (uint32_t i = 0; i < table->schema->column_count; i++)
    weft_nearest_offer(&nearest, table->schema->columns[i].name);
  mistake(c, at, "'%s' has no column '%s'%s", table->name, name, nearest.hint);
}

value attribute_of(compiler *c, value object, const char *name, const syntax *at) {
  if (object.kind != KIND_ARRAY) return attribute_of_one(c, &object, name, at);
  const kind of_items = object.items->kind;
  if (of_items != KIND_ROW && of_items != KIND_VECTOR)
    mistake(c, at, "%s has no columns%s", describe(c, &object),
            strcmp(name, "size") == 0 ? "; write len(...)" : "");
  const value *element = kept(c, attribute_of_one(c, object.items, name, at));
  value array = {KIND_ARRAY,          object.error,     .count = object.count,
                 .mask = object.mask, .items = element, .rows_of = object.rows_of};
  if (object.rows_of && object.rows_of == element->stored_in &&
      element->row ==
          offset_by(&c->graph, first_row(&c->graph, object.rows_of), hole(&c->graph, 0)) &&
      !object.mask) {
    array.stored_in = element->stored_in;
    array.column = element->column;
    array.item = first_row(&c->graph, object.rows_of);
  }
  return array;
}
