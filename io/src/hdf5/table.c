/* The conditions provider `table`. */
#include "read/convert.h"
#include "results.h"

#include <assert.h>
#include <weft/ports.h>

typedef struct {
  const char *file, *path;
  uint32_t max_text;
  weft_port *port;
  arena memory;
  const weft_schema *schema; /* in the types that its readers have declared */
} table_provider;

/* It is read to be checked, and again for each use, so a job's many ranges hold no values. */
typedef struct {
  arena memory;
  weft_schema schema;
  weft_table table;
} loaded_table;

static weft_status convert_column(loaded_table *self, uint32_t c, const weft_column *stored,
                                  const weft_column *wanted) {
  const weft_table *table = &self->table;
  const weft_buffer buffer = weft_value_buffer(table->schema, c);
  const char *from = weft_buffer_at(table, buffer, 0);
  const size_t items = weft_value_items(stored);
  char *to = arena_alloc(&self->memory, weft_buffer_bytes(table, buffer) / buffer.width,
                         weft_value_size(wanted));
  WEFT_TRY(weft_allocated(to));
  for (uint32_t r = 0; r < table->capacity; r++) {
    const weft_span values = weft_values_of_row(table, buffer, r);
    const size_t end = ((size_t)values.first + values.count) * items;
    if (items_convert(stored, from, wanted, to, values.first * items, end) < end)
      return weft_fail(WEFT_ERROR_CONFIG, "%s of row %u", weft_message(), r);
  }
  weft_buffer_set(table, buffer, to);
  return WEFT_OK;
}

/* numpy saves int64 and float64 unless it is told otherwise. */
static weft_status convert_for_readers(loaded_table *self, const weft_context *ctx) {
  const weft_schema *known = ((const table_provider *)weft_self(ctx))->schema;
  weft_column *columns;
  assert(self->table.schema);
  self->schema = *self->table.schema;
  WEFT_TRY(ARENA_NEW(&self->memory, columns, self->schema.column_count));
  for (uint32_t c = 0; c < self->schema.column_count; c++) {
    const weft_column *stored = &self->schema.columns[c];
    const int found = known ? weft_schema_find(known, stored->name) : -1;
    const weft_column *wanted =
        found >= 0 ? &known->columns[found] : weft_column_wanted(ctx, "table", stored->name);
    columns[c] = *stored;
    if (!wanted || wanted->list != stored->list || !column_converts(stored, wanted)) continue;
    columns[c] = column_converted(stored, wanted);
    if (items_differ(stored, wanted)) WEFT_TRY(convert_column(self, c, stored, &columns[c]));
  }
  self->schema.columns = columns;
  self->table.schema = &self->schema;
  return WEFT_OK;
}

static weft_status load(const weft_context *ctx, loaded_table *loaded) {
  const table_provider *self = weft_self(ctx);
  h5_scope scope;
  h5_enter(&scope);
  bool unclosed;
  hid_t file = h5_open_to_read(&scope, self->file, &unclosed);
  if (scope.status == WEFT_OK)
    h5_try(&scope,
           plain_table_read(file, self->path, self->max_text, &loaded->memory, &loaded->table));
  h5_close(&file);
  WEFT_TRY(weft_explain(h5_leave(&scope), "%s", self->file));
  return weft_explain(convert_for_readers(loaded, ctx), "%s: %s", self->file, self->path);
}

static weft_status create(weft_context *ctx) {
  table_provider *self = weft_self(ctx);
  loaded_table loaded = {0};
  weft_status status = load(ctx, &loaded);
  if (status == WEFT_OK) status = weft_schema_copy(&self->memory, &loaded.schema, &self->schema);
  arena_clear(&loaded.memory);
  WEFT_TRY(status);
  return weft_add_output(ctx, "table", self->schema, WEFT_NO_EVENTS, &self->port);
}

static weft_status produce(weft_context *ctx) {
  const table_provider *self = weft_self(ctx);
  loaded_table loaded = {0};
  weft_status status = load(ctx, &loaded);
  if (status == WEFT_OK) status = weft_put_copy(ctx, self->port, &loaded.table, 0);
  arena_clear(&loaded.memory);
  return status;
}

static void destroy(void *data) {
  arena_clear(&((table_provider *)data)->memory);
}

const weft_module_type table_type = {
    .name = "table",
    .help = "Reads a table with no events from HDF5, such as another job's /job/NAME.",
    .kind = WEFT_CONDITIONS,
    .size = sizeof(table_provider),
    .fields =
        (const weft_field[]){
            WEFT_FILE(table_provider, file, "an HDF5 file"),
            WEFT_PARAM(table_provider, path,
                       "a group of datasets of equal length, or a dataset with named fields; all "
                       "columns are read"),
            WEFT_PARAM(table_provider, max_text, "read a group's texts at this many bytes",
                       .optional = true, .min = 1, .max = LARGEST_MAX_TEXT),
            {0},
        },
    .host.produce = produce,
    .create = create,
    .destroy = destroy,
    .can_reload = true,
};
