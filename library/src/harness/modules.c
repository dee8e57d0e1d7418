/* The modules that feed the caller's arrays to the module under test, and keep what it makes. */
#include "state.h"

#include <string.h>
#include <weft/internal/basics.h>
#include <weft/internal/tables.h>
#include <weft/source.h>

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
      WEFT_TRY(weft_put_copy(ctx, harness->tables[i].port, &harness->tables[i].table, first));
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
  return weft_put_copy(ctx, provided(ctx)->port, &provided(ctx)->table, 0);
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

static weft_status resize_buffer(weft_table *table, weft_buffer buffer, size_t entries) {
  void *address = weft_buffer_at(table, buffer, 0);
  WEFT_TRY(resize(&address, entries, buffer.width));
  weft_buffer_set(table, buffer, address);
  return WEFT_OK;
}

static weft_status append(weft_table *to, const weft_table *from) {
  uint32_t rows = weft_rows(*from);
  WEFT_FOR_ROW_BUFFERS(buffer, to->schema)
    WEFT_TRY(resize_buffer(to, buffer, (size_t)to->capacity + rows));
  WEFT_FOR_LIST_BUFFERS(buffer, to->schema) {
    uint64_t added = weft_list_values(&from->columns[buffer.column], 0, rows);
    WEFT_TRY(resize_buffer(to, buffer, to->columns[buffer.column].capacity + added));
  }
  weft_copy_rows(to, to->capacity, from, 0, rows);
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
    .any_columns = true,
};
