/* The modules that feed the caller's arrays to the module under test, and keep what it makes. */
#include "state.h"

#include <string.h>
#include <weft/internal/basics.h>
#include <weft/internal/tables.h>
#include <weft/source.h>

static uint32_t count_values(const weft_column_data *list, uint32_t first, uint32_t rows) {
  uint32_t count = 0;
  for (uint32_t r = 0; r < rows; r++) count += list->length[first + r];
  return count;
}

/* Lists are packed, from value `used` on. */
static void copy_rows(const weft_column *column, const weft_column_data *from, uint32_t first,
                      uint32_t rows, weft_column_data *to, uint32_t row, uint32_t used) {
  size_t size = weft_type_size(column->type);
  if (!column->list) {
    if (rows)
      memcpy((char *)to->values + row * size, (char *)from->values + first * size, rows * size);
    return;
  }
  for (uint32_t r = 0; r < rows; r++) {
    uint32_t start = from->start[first + r], length = from->length[first + r];
    if (length)
      memcpy((char *)to->values + used * size, (char *)from->values + start * size, length * size);
    to->start[row + r] = used;
    to->length[row + r] = length;
    used += length;
  }
}

static weft_status publish(weft_context *ctx, const harness_table *input, uint32_t first,
                           uint32_t rows, weft_table **table) {
  WEFT_TRY(weft_put_table(ctx, input->port, rows, table));
  for (uint32_t c = 0; c < input->table.schema->column_count; c++) {
    const weft_column *column = &input->table.schema->columns[c];
    const weft_column_data *from = &input->table.columns[c];
    weft_column_data *to = &(*table)->columns[c];
    if (column->list) WEFT_TRY(weft_put_values(ctx, *to, count_values(from, first, rows)));
    copy_rows(column, from, first, rows, to, 0, 0);
  }
  return WEFT_OK;
}

static weft_status offer(weft_context *ctx, harness_table *input) {
  return weft_add_output(ctx, input->field->name, input->table.schema, input->table.extent,
                         &input->port);
}

static bool is_event_input(const harness_table *entry) {
  return entry->field->kind == WEFT_FIELD_INPUT && entry->table.columns &&
         entry->table.extent != WEFT_NO_EVENTS;
}

static weft_status create_source(weft_context *ctx) {
  weft_harness *harness = weft_type_data(ctx);
  for (uint32_t i = 0; i < harness->table_count; i++)
    if (is_event_input(&harness->tables[i])) WEFT_TRY(offer(ctx, &harness->tables[i]));
  return WEFT_OK;
}

static weft_status publish_events(weft_context *ctx, const harness_table *input, uint32_t event,
                                  uint32_t count) {
  uint32_t first = weft_first_row(&input->table, event);
  weft_table *table;
  WEFT_TRY(
      publish(ctx, input, first, weft_first_row(&input->table, event + count) - first, &table));
  for (uint32_t e = 0; table->offsets && e <= count; e++)
    table->offsets[e] = weft_first_row(&input->table, event + e) - first;
  return WEFT_OK;
}

static weft_status read_events(weft_context *ctx) {
  const weft_harness *harness = weft_type_data(ctx);
  uint32_t *next = weft_self(ctx), first = *next;
  for (; *next < harness->events; ++*next) {
    weft_source_event event = {harness->ids ? harness->ids[*next]
                                            : (weft_event_id){1, 1, *next + UINT64_C(1)}};
    if (!weft_batch_takes(ctx, &event)) break;
    WEFT_TRY(weft_add_event(ctx, &event));
  }
  for (uint32_t i = 0; *next > first && i < harness->table_count; i++)
    if (is_event_input(&harness->tables[i]))
      WEFT_TRY(publish_events(ctx, &harness->tables[i], first, *next - first));
  return WEFT_OK;
}

const weft_module_type harness_source_type = {
    .name = "harness_source",
    .kind = WEFT_SOURCE,
    .size = sizeof(uint32_t),
    .create = create_source,
    .read = read_events,
};

typedef struct {
  const char *input;
} provider;

static harness_table *provided(weft_context *ctx) {
  const provider *self = weft_self(ctx);
  return harness_find(weft_type_data(ctx), self->input);
}

static weft_status create_conditions(weft_context *ctx) {
  return offer(ctx, provided(ctx));
}

static weft_status provide(weft_context *ctx) {
  weft_table *table;
  return publish(ctx, provided(ctx), 0, provided(ctx)->table.capacity, &table);
}

const weft_module_type harness_conditions_type = {
    .name = "harness_conditions",
    .kind = WEFT_CONDITIONS,
    .size = sizeof(provider),
    .fields = (const weft_field[]){WEFT_PARAM(provider, input, "the field to feed"), {0}},
    .create = create_conditions,
    .host.produce = provide,
};

typedef struct {
  weft_products products;
} keeper;

static weft_status resize(void *pointer, size_t count, size_t size) {
  void *array;
  memcpy(&array, pointer, sizeof array);
  WEFT_TRY(weft_allocated(array = realloc(array, WEFT_MAX(count, 1) * size)));
  memcpy(pointer, &array, sizeof array);
  return WEFT_OK;
}

static weft_status append_column(const weft_column *column, const weft_column_data *from,
                                 uint32_t rows, weft_column_data *to, uint32_t row) {
  uint32_t used = to->capacity;
  if (column->list) {
    to->capacity += count_values(from, 0, rows);
    WEFT_TRY(resize(&to->start, row + rows, sizeof *to->start));
    WEFT_TRY(resize(&to->length, row + rows, sizeof *to->length));
  }
  WEFT_TRY(
      resize(&to->values, column->list ? to->capacity : row + rows, weft_type_size(column->type)));
  copy_rows(column, from, 0, rows, to, row, used);
  return WEFT_OK;
}

static weft_status append(weft_table *to, const weft_table *from) {
  uint32_t rows = weft_rows(*from);
  for (uint32_t c = 0; c < to->schema->column_count; c++)
    WEFT_TRY(append_column(&to->schema->columns[c], &from->columns[c], rows, &to->columns[c],
                           to->capacity));
  if (from->offsets) {
    WEFT_TRY(resize(&to->offsets, to->events + from->events + 1, sizeof *to->offsets));
    for (uint32_t e = 0; e <= from->events; e++)
      to->offsets[to->events + e] = to->capacity + from->offsets[e];
  }
  to->events += from->events;
  to->capacity += rows;
  return WEFT_OK;
}

static weft_table *kept(weft_context *ctx, const weft_product *product) {
  return &harness_find(weft_type_data(ctx), product->name)->table;
}

static weft_status begin_keeping(weft_context *ctx) {
  const keeper *self = weft_self(ctx);
  for (uint32_t i = 0; i < self->products.count; i++) {
    const weft_product *product = &self->products.items[i];
    weft_table *table = kept(ctx, product);
    *table = (weft_table){.schema = product->schema, .extent = product->extent};
    WEFT_TRY(WEFT_NEW(table->columns, product->schema->column_count));
    if (product->extent == WEFT_ROWS) WEFT_TRY(WEFT_NEW(table->offsets, 1));
  }
  return WEFT_OK;
}

static weft_status keep(weft_context *ctx, bool of_events) {
  const keeper *self = weft_self(ctx);
  for (uint32_t i = 0; i < self->products.count; i++) {
    const weft_product *product = &self->products.items[i];
    if ((product->role == WEFT_OF_EVENTS) != of_events) continue;
    const weft_table *table;
    WEFT_TRY(weft_get_table(ctx, product->port, &table));
    WEFT_TRY(append(kept(ctx, product), table));
  }
  return WEFT_OK;
}

static weft_status keep_batch(weft_context *ctx) {
  return keep(ctx, true);
}

static weft_status keep_results(weft_context *ctx) {
  return weft_outcome_of(ctx) == WEFT_FINISHED ? keep(ctx, false) : WEFT_OK;
}

const weft_module_type harness_keeper_type = {
    .name = "harness_keeper",
    .kind = WEFT_WRITER,
    .size = sizeof(keeper),
    .fields =
        (const weft_field[]){WEFT_PRODUCTS(keeper, products, "all tables", .optional = true), {0}},
    .begin_job = begin_keeping,
    .host.consume = keep_batch,
    .end_job = keep_results,
};
