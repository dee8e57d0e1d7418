/* A module that applies every algorithm to a column of any type. */
#include <stdio.h>
#include <string.h>
#include <weft/module.h>
#include <weft/per_event.h>

typedef struct {
  const char *input, *queries, *column;
  weft_column row_columns[4], event_columns[5], place_columns[2];
  weft_schema row_schema, event_schema, place_schema;
  weft_port *in, *asked, *by_row, *by_event, *places;
} applier;

static weft_status create(weft_context *ctx) {
  applier *self = weft_self(ctx);
  WEFT_TRY(weft_add_input(ctx, "in", self->input, NULL, WEFT_ROWS, &self->in));
  WEFT_TRY(weft_add_input(ctx, "asked", self->queries, NULL, WEFT_ROWS, &self->asked));
  weft_product in = weft_product_of(self->in);
  weft_type own = in.schema->columns[weft_schema_find(in.schema, self->column)].type;
  weft_type wide = own >= WEFT_F32 ? WEFT_F64 : own >= WEFT_I8 ? WEFT_I64 : WEFT_U64;
  const weft_column rows[] = {
      {"rising", WEFT_I32}, {"falling", WEFT_I32}, {"scan", own}, {"wide_scan", wide}};
  const weft_column events[] = {
      {"argmin", WEFT_I32}, {"argmax", WEFT_I32}, {"min", own}, {"max", own}, {"sum", wide}};
  const weft_column places[] = {{"left", WEFT_I32}, {"right", WEFT_I32}};
  self->row_schema = (weft_schema){"rows", 4, memcpy(self->row_columns, rows, sizeof rows)};
  self->event_schema =
      (weft_schema){"events", 5, memcpy(self->event_columns, events, sizeof events)};
  self->place_schema =
      (weft_schema){"places", 2, memcpy(self->place_columns, places, sizeof places)};
  WEFT_TRY(weft_add_output(ctx, "rows", &self->row_schema, in.extent, &self->by_row));
  WEFT_TRY(weft_add_output(ctx, "events", &self->event_schema, WEFT_PER_EVENT, &self->by_event));
  return weft_add_output(ctx, "places", &self->place_schema, WEFT_ROWS, &self->places);
}

static weft_status apply_by_row(weft_context *ctx, weft_jagged values, const weft_table *out) {
  const weft_column *columns = out->schema->columns;
  WEFT_TRY(weft_argsort(ctx, values, WEFT_RISING, out->columns[0].values));
  WEFT_TRY(weft_argsort(ctx, values, WEFT_FALLING, out->columns[1].values));
  WEFT_TRY(weft_scan_as(ctx, values, columns[2].type, out->columns[2].values));
  return weft_scan_as(ctx, values, columns[3].type, out->columns[3].values);
}

static weft_status apply_by_event(weft_context *ctx, weft_jagged values, const weft_table *out) {
  WEFT_TRY(weft_argmin(ctx, values, out->columns[0].values));
  WEFT_TRY(weft_argmax(ctx, values, out->columns[1].values));
  WEFT_TRY(weft_reduce_as(ctx, values, WEFT_MINIMUM, values.type, out->columns[2].values));
  WEFT_TRY(weft_reduce_as(ctx, values, WEFT_MAXIMUM, values.type, out->columns[3].values));
  return weft_reduce_as(ctx, values, WEFT_SUM, out->schema->columns[4].type,
                        out->columns[4].values);
}

static weft_status apply(weft_context *ctx) {
  const applier *self = weft_self(ctx);
  const weft_table *in, *asked;
  weft_table *out;
  weft_jagged values, sorted, queries;
  WEFT_TRY(weft_get_table(ctx, self->in, &in));
  WEFT_TRY(weft_get_table(ctx, self->asked, &asked));
  WEFT_TRY(weft_column_by_event(in, self->column, &values));
  WEFT_TRY(weft_put_table_like(ctx, self->by_row, self->in, &out));
  WEFT_TRY(apply_by_row(ctx, values, out));
  WEFT_TRY(weft_put_table(ctx, self->by_event, in->events, &out));
  WEFT_TRY(apply_by_event(ctx, values, out));

  char name[32];
  snprintf(name, sizeof name, "sorted_%s", self->column);
  WEFT_TRY(weft_column_by_event(in, name, &sorted));
  WEFT_TRY(weft_column_by_event(asked, self->column, &queries));
  WEFT_TRY(weft_put_table_like(ctx, self->places, self->asked, &out));
  WEFT_TRY(weft_search(ctx, sorted, queries, WEFT_LEFT, out->columns[0].values));
  return weft_search(ctx, sorted, queries, WEFT_RIGHT, out->columns[1].values);
}

static const weft_module_type applier_type = {
    .name = "apply",
    .size = sizeof(applier),
    .fields = (const weft_field[]){WEFT_PARAM(applier, input, "has COLUMN and sorted_COLUMN"),
                                   WEFT_PARAM(applier, queries, "has COLUMN, to search for"),
                                   WEFT_PARAM(applier, column, "its name"),
                                   {0}},
    .create = create,
    .device.produce = apply,
};

WEFT_PLUGIN(&applier_type);
