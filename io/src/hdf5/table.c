/* The conditions provider `table`. */
#include "results.h"

#include <weft/internal/tables.h>
#include <weft/ports.h>

typedef struct {
  const char *file, *path;
  weft_port *port;
  arena memory;
  weft_schema schema;
  weft_table table;
} table_provider;

static weft_status convert_column(table_provider *self, weft_column *column, weft_column_data *data,
                                  weft_type type) {
  uint32_t rows = self->table.capacity;
  void *values =
      arena_alloc(&self->memory, column->list ? data->capacity : rows, weft_type_size(type));
  WEFT_TRY(weft_allocated(values));
  for (uint32_t r = 0; r < rows; r++) {
    uint32_t first = column->list ? data->start[r] : r, count = column->list ? data->length[r] : 1;
    for (uint32_t i = first; i < first + count; i++) {
      if (weft_value_convert(column->type, data->values, i, type, values)) continue;
      char text[WEFT_VALUE_TEXT];
      weft_value_print(column->type, data->values, i, text);
      return weft_fail(WEFT_ERROR_CONFIG,
                       "column '%s' is read as %s, which cannot hold the %s of row %u",
                       column->name, weft_type_name(type), text, r);
    }
  }
  column->type = type;
  data->values = values;
  return WEFT_OK;
}

/* numpy saves int64 and float64 unless it is told otherwise. */
static weft_status convert_for_readers(table_provider *self, const weft_context *ctx) {
  weft_column *columns;
  self->schema = *self->table.schema;
  WEFT_TRY(ARENA_NEW(&self->memory, columns, self->schema.column_count));
  for (uint32_t c = 0; c < self->schema.column_count; c++) {
    columns[c] = self->schema.columns[c];
    const weft_column *wanted = weft_column_wanted(ctx, columns[c].name);
    if (wanted && wanted->list == columns[c].list && wanted->type != columns[c].type)
      WEFT_TRY(convert_column(self, &columns[c], &self->table.columns[c], wanted->type));
  }
  self->schema.columns = columns;
  self->table.schema = &self->schema;
  return WEFT_OK;
}

/* The table is read here, since its consumers are checked against its schema. */
static weft_status create(weft_context *ctx) {
  table_provider *self = weft_self(ctx);
  h5_scope scope;
  h5_enter(&scope);
  bool unclosed;
  hid_t file = h5_open_to_read(&scope, self->file, &unclosed);
  if (scope.status == WEFT_OK)
    h5_try(&scope, plain_table_read(file, self->path, &self->memory, &self->table));
  h5_close(&file);
  WEFT_TRY(weft_explain(h5_leave(&scope), "%s", self->file));
  WEFT_TRY(weft_explain(convert_for_readers(self, ctx), "%s: %s", self->file, self->path));
  return weft_add_output(ctx, "table", self->table.schema, WEFT_NO_EVENTS, &self->port);
}

static weft_status produce(weft_context *ctx) {
  table_provider *self = weft_self(ctx);
  return weft_put_copy(ctx, self->port, &self->table, 0);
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
                       "a group of 1-D datasets of equal length, or a dataset with named fields"),
            {0},
        },
    .host.produce = produce,
    .create = create,
    .destroy = destroy,
};
