/* The conditions provider `table`. */
#include "results.h"

#include <string.h>

typedef struct {
  const char *file, *path;
  weft_port *port;
  arena memory;
  weft_table table;
} table_provider;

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
  return weft_add_output(ctx, "table", self->table.schema, WEFT_NO_EVENTS, &self->port);
}

static weft_status produce(weft_context *ctx) {
  table_provider *self = weft_self(ctx);
  uint32_t rows = self->table.capacity;
  weft_table *out;
  WEFT_TRY(weft_put_table(ctx, self->port, rows, &out));
  for (uint32_t c = 0; c < out->schema->column_count; c++) {
    const weft_column *column = &out->schema->columns[c];
    const weft_column_data *from = &self->table.columns[c];
    size_t count = column->list ? from->capacity : rows;
    if (column->list) WEFT_TRY(weft_put_values(ctx, out->columns[c], count));
    if (column->list && rows) {
      memcpy(out->columns[c].start, from->start, rows * sizeof *from->start);
      memcpy(out->columns[c].length, from->length, rows * sizeof *from->length);
    }
    if (count) memcpy(out->columns[c].values, from->values, count * weft_type_size(column->type));
  }
  return WEFT_OK;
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
