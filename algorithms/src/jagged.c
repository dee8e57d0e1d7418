#include "jagged.h"

#include "kernels.h"

weft_status weft_column_by_event(const weft_table *table, const char *column, weft_jagged *values) {
  int c = weft_schema_find(table->schema, column);
  const weft_column *found = c < 0 ? NULL : &table->schema->columns[c];
  if (!found || found->list || found->rank || found->text)
    return weft_fail(WEFT_ERROR_MISUSE, "the table '%s' has no column '%s' with one number per row",
                     table->schema->name, column);
  *values = (weft_jagged){table->events, table->capacity, table->offsets, table->columns[c].values,
                          found->type};
  return WEFT_OK;
}

weft_status jagged_open(weft_context *ctx, const char *call, weft_jagged *self) {
  if (self->type > WEFT_F64 || self->capacity > WEFT_MAX_ROWS || (self->capacity && !self->values))
    return weft_fail(WEFT_ERROR_MISUSE, "%s needs values from weft_by_event()", call);
  if (self->events) return WEFT_OK;
  uint32_t *offsets;
  WEFT_TRY(weft_scratch(ctx, 2, &offsets));
  self->events = 1;
  self->offsets = offsets;
  return WEFT_LAUNCH(weft_stream_of(ctx), make_one_event, 1, self->capacity, offsets);
}
