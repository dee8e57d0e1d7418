/* From values to the columns of an output. */
#include "modules/module.h"

#include <weft/internal/tables.h>

static const weft_column *stored_column(const value *self) {
  return self->stored_in ? &self->stored_in->schema->columns[self->column] : NULL;
}

static node *first_chosen(graph *g, node *const *words, node *const *chosen, uint32_t count) {
  node *word = words[count - 1];
  for (uint32_t i = count - 1; i-- > 0;) word = choose(g, chosen[i], words[i], word);
  return word;
}

/* Its bits are copied as integers, so that even a signalling NaN stays as it is. */
static void copy_numbers(compiler *c, output_column *made, const value *values, node *const *chosen,
                         uint32_t count) {
  graph *g = &c->graph;
  node **words = allocate(g->shop, count, sizeof(node *));
  made->stored_as = made->column.type == WEFT_F32 ? WEFT_U32 : made->column.type;
  for (uint32_t i = 0; i < count; i++)
    words[i] = gather(
        g, column_array(g, values[i].stored_in, values[i].column, COLUMN_VALUES, made->stored_as),
        values[i].item);
  made->word = first_chosen(g, words, chosen, count);
}

/* Lists, fixed arrays and texts. After an error, the row may be none. */
static void copy_wide(compiler *c, output_column *made, const value *values, node *const *chosen,
                      uint32_t count) {
  graph *g = &c->graph;
  node **starts = allocate(g->shop, 2 * (size_t)count, sizeof(node *)), **lengths = starts + count;
  node *shift = integer(g, 0),
       *open = made->error ? binary(g, OP_IEQ, made->error, integer(g, 0)) : integer(g, 1),
       *sound = open;
  made->sources = NEW(g->shop, column_source, made->source_count = count);
  for (uint32_t i = 0; i < count; i++) {
    const value *it = &values[i];
    node *row = it->row ? it->row : it->item,
         *from_here = i + 1 < count ? both(g, open, chosen[i]) : open;
    made->sources[i] =
        (column_source){it->stored_in, it->column, choose(g, from_here, row, integer(g, -1))};
    open = both(g, open, negated(g, from_here));
    if (!made->column.list) continue;
    starts[i] =
        binary(g, OP_IADD, shift,
               gather(g, column_array(g, it->stored_in, it->column, COLUMN_STARTS, WEFT_U32), row));
    lengths[i] = it->count;
    shift = binary(g, OP_IADD, shift, input_size(g, it->stored_in, it->column));
  }
  if (!made->column.list) return;
  made->start = choose(g, sound, first_chosen(g, starts, chosen, count), integer(g, 0));
  made->length = choose(g, sound, first_chosen(g, lengths, chosen, count), integer(g, 0));
}

static void compute_scalar(compiler *c, output_column *made, value it, const syntax *at) {
  if (it.kind == KIND_ROW && it.table->extent == WEFT_ROWS) {
    made->column = (weft_column){.type = WEFT_I32, .row_of = it.table->name};
    made->word = it.rank;
  } else if (is_number(&it)) {
    made->column.type = it.is_cast              ? it.type
                        : it.kind == KIND_BOOL  ? WEFT_U8
                        : it.kind == KIND_FLOAT ? WEFT_F64
                                                : WEFT_I64;
    made->column.boolean = it.kind == KIND_BOOL;
    made->error = first_error(c, made->error, it.on_use);
    made->word = it.kind == KIND_FLOAT ? unary(&c->graph, OP_TIDY, it.word) : it.word;
  } else {
    mistake(c, at, "a column cannot hold %s%s", describe(c, &it),
            it.kind == KIND_VECTOR ? "; name a property, such as .mass" : "");
  }
  made->stored_as = made->column.type;
}

static bool is_unchanged(const value *values, uint32_t count) {
  for (const value *it = values; it < values + count; it++)
    if (!it->stored_in || (it->kind == KIND_ARRAY && !it->row) ||
        !weft_columns_alike(stored_column(it), stored_column(values)) ||
        stored_column(it)->boolean != stored_column(values)->boolean)
      return false;
  return true;
}

static void make_column(compiler *c, output_column *made, const value *values, node *const *chosen,
                        uint32_t count, const syntax *at) {
  for (uint32_t i = 0; i < count; i++) made->error = first_error(c, made->error, values[i].error);
  if (!is_unchanged(values, count)) {
    value it = values[count - 1];
    for (uint32_t i = count - 1; i-- > 0;) it = either(c, chosen[i], values[i], it, at);
    compute_scalar(c, made, it, at);
    return;
  }
  made->column = *stored_column(values);
  for (uint32_t i = 1; i < count && (!made->column.unit || !*made->column.unit); i++)
    made->column.unit = stored_column(&values[i])->unit;
  const input *target =
      made->column.row_of ? linked_table(c, values->stored_in, values->column) : NULL;
  if (target) made->column.row_of = target->name;
  if (values->kind != KIND_ARRAY) { /* it may be one item of a list or array */
    made->column.list = false;
    made->column.rank = 0;
    made->column.shape = NULL;
  }
  (values->kind == KIND_ARRAY || values->kind == KIND_TEXT ? copy_wide : copy_numbers)(
      c, made, values, chosen, count);
}

/* An array that is computed becomes a list. */
static void make_list(expression_module *self, output_column *made, const value *array,
                      const syntax *at) {
  compiler *c = self->compiler;
  graph *g = &c->graph;
  loops over;
  loops_begin(c, &over, self->rows);
  const value element = loops_enter(c, &over, array);
  if (element.kind == KIND_ARRAY || element.kind == KIND_TEXT)
    mistake(c, at, "a list that is computed cannot hold %s", describe(c, &element));
  make_column(c, made, &element, NULL, 1, at);
  loops_add_error(c, &over, made->error);
  loops_compact(c, &over);
  made->column.list = true;
  made->values = c->scope.level;
  made->start = first_within(g, made->values, self->rows);
  made->length = count_within(g, made->values, self->rows);
  made->error = loops_end(c, &over);
}

void add_column(expression_module *self, const char *name, const value *values, node *const *chosen,
                uint32_t count, const syntax *at) {
  compiler *c = self->compiler;
  output_column made = {0};
  if (values->kind == KIND_TUPLE || (values->kind == KIND_ARRAY && !is_unchanged(values, count))) {
    const value array = as_array(c, *values, at);
    make_list(self, &made, &array, at);
  } else {
    make_column(c, &made, values, chosen, count, at);
  }
  made.column.name = name;
  uint32_t place = 0;
  while (place < self->column_count && strcmp(self->columns[place].column.name, name) != 0) place++;
  if (place == self->column_count) APPEND(&self->shop, self->columns, self->column_count);
  self->columns[place] = made;
}

void add_named_columns(expression_module *self, const weft_tree *columns) {
  compiler *c = self->compiler;
  const binding *variables = c->scope.names; /* of the loops, which no column hides */
  c->columns = columns;
  if (columns->kind != WEFT_TREE_MAP)
    refuse(&self->shop,
           "%s: 'columns' takes a map of names to expressions, such as {ht: sum(Jet.pt)}",
           columns->location);
  for (uint32_t i = 0; i < columns->count; i++) {
    const weft_tree *it = &columns->items[i];
    if (!*it->key) refuse(&self->shop, "%s: a column needs a name", it->location);
    source_text *in = NEW(&self->shop, source_text, 1);
    *in = *text_in(c, it, it->key);
    if (it->kind == WEFT_TREE_LIST)
      in->text = print(&self->shop, "[%s]", in->text); /* YAML took those */
    const syntax *at = parse_expression(&self->shop, in);
    const value result = evaluate(c, at);
    add_column(self, it->key, &result, NULL, 1, at);
    const binding *variable = variables;
    while (variable && strcmp(variable->name, it->key) != 0) variable = variable->outer;
    if (!variable) bind_name(c, it->key, result);
  }
}

void declare_output(expression_module *self, const char *name) {
  const compiler *c = self->compiler;
  weft_schema *schema = NEW(&self->shop, weft_schema, 1);
  weft_column *columns = NEW(&self->shop, weft_column, self->column_count);
  if (self->column_count == 0) refuse(&self->shop, "it would have no columns");
  for (uint32_t i = 0; i < self->column_count; i++) columns[i] = self->columns[i].column;
  *schema = (weft_schema){weft_original_label(c->ctx), self->column_count, columns};
  const weft_extent extent = self->rows == &c->graph.events ? WEFT_PER_EVENT : WEFT_ROWS;
  require_ok(&self->shop, weft_add_output(c->ctx, name, schema, extent, &self->run.output));
}

/* Gives a list its values, or copies those of a wide column. */
static void plan_values_of(expression_module *self, const output_column *of, uint32_t to) {
  plan *p = &self->run.plan;
  graph *g = p->graph;
  uint32_t *from = NEW(g->shop, uint32_t, of->source_count);
  for (uint32_t i = 0; i < of->source_count; i++) {
    const column_source *source = &of->sources[i];
    from[i] = plan_array(p, column_array(g, source->table, source->column, COLUMN_VALUES, WEFT_U8));
    if (of->column.list) continue;
    const uint32_t rows = plan_values(p, source->rows, self->rows, WEFT_I64);
    plan_add_step(p, (step){STEP_COPY, self->rows->slot, to}, (uint32_t[]){from[i], rows}, 2);
  }
  if (of->column.list)
    plan_add_step(p, (step){STEP_PUT_VALUES, of->values ? plan_level(p, of->values) : 0, to}, from,
                  of->source_count);
  if (of->values)
    plan_pass(p, of->values, &(sink){OP_STORE, {lift(g, of->word, of->values)}, to}, 1);
}

void plan_output(expression_module *self, const weft_schema *left) {
  plan *p = &self->run.plan;
  graph *g = p->graph;
  const uint32_t rows = plan_level(p, self->rows);
  const uint32_t offsets = self->rows == &g->events ? 0 : plan_offsets(p, self->rows, &g->events);
  plan_add_step(p, (step){STEP_PUT, rows}, &offsets, 1);

  sink *sinks = NEW(g->shop, sink, 2 * (size_t)left->column_count);
  uint32_t count = 0, next = 0;
  for (const output_column *it = self->columns; next < left->column_count; it++) {
    if (it->column.name != left->columns[next].name) continue;
    planned_array array = {ARRAY_OUTPUT, it->stored_as, .column = next++};
    node *const parts[] = {it->column.list ? NULL : it->word, it->start, it->length};
    if (!parts[COLUMN_VALUES]) plan_values_of(self, it, plan_add_array(p, array));
    for (array.part = COLUMN_VALUES; array.part <= COLUMN_LENGTHS;
         array.part++, array.type = WEFT_U32)
      if (parts[array.part])
        sinks[count++] =
            (sink){OP_STORE, {lift(g, parts[array.part], self->rows)}, plan_add_array(p, array)};
  }
  if (count) plan_pass(p, self->rows, sinks, count);
}
