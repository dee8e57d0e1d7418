/* Modules whose schemas come from the configuration. */
#include "drawn_kernels.h"
#include "types.h"

#include <stdlib.h>

enum { MOST_COLUMNS = 12, CONDITIONS_ROWS = 5 };

typedef struct {
  const weft_tree *columns;
  int extent;
  uint32_t room;
  weft_column described[MOST_COLUMNS];
  uint32_t shapes[MOST_COLUMNS][WEFT_MAX_RANK];
  weft_schema schema;
  weft_port *port;
} drawn;

static uint32_t number_in(const weft_tree *tree) {
  return (uint32_t)strtoul(tree->text, NULL, 10);
}

/* An entry is NAME: [type, list, boolean, text, link, sizes...], all as numbers. */
static weft_status add_table(weft_context *ctx, weft_extent extent) {
  enum { SIZES_AT = 5 };
  drawn *self = weft_self(ctx);
  self->schema = (weft_schema){"drawn", self->columns->count, self->described};
  if (self->schema.column_count > MOST_COLUMNS) return weft_fail(WEFT_ERROR_CONFIG, "too many");
  for (uint32_t c = 0; c < self->schema.column_count; c++) {
    const weft_tree *entry = &self->columns->items[c], *facts = entry->items;
    if (entry->count < SIZES_AT || entry->count > SIZES_AT + WEFT_MAX_RANK)
      return weft_fail(WEFT_ERROR_CONFIG, "'%s' has the wrong length", entry->key);
    const uint8_t rank = (uint8_t)(entry->count - SIZES_AT);
    for (unsigned d = 0; d < rank; d++) self->shapes[c][d] = number_in(&facts[SIZES_AT + d]);
    self->described[c] = (weft_column){.name = entry->key,
                                       .type = (weft_type)number_in(&facts[0]),
                                       .list = number_in(&facts[1]),
                                       .boolean = number_in(&facts[2]),
                                       .text = number_in(&facts[3]),
                                       .row_of = number_in(&facts[4]) ? "table" : NULL,
                                       .rank = rank,
                                       .shape = rank ? self->shapes[c] : NULL};
  }
  return weft_add_output(ctx, "table", &self->schema, extent, &self->port);
}

static weft_status create(weft_context *ctx) {
  return add_table(ctx, (weft_extent)((drawn *)weft_self(ctx))->extent);
}

static weft_status create_conditions(weft_context *ctx) {
  return add_table(ctx, WEFT_NO_EVENTS);
}

static weft_status prepare_column(weft_context *ctx, const weft_table *table, uint32_t c,
                                  drawn_column *made) {
  const drawn *self = weft_self(ctx);
  const weft_column *column = &self->described[c];
  const uint32_t room = column->list ? self->room : 0;
  const uint32_t size = column->text ? column->text : (uint32_t)weft_type_size(column->type);
  if (room)
    WEFT_TRY(weft_put_table_values(ctx, self->port, c, NULL, (uint64_t)table->capacity * room));
  *made = (drawn_column){table->columns[c],
                         c,
                         (uint32_t)weft_value_size(column) / size,
                         size,
                         room,
                         column->boolean,
                         column->text != 0,
                         column->row_of != NULL};
  return WEFT_OK;
}

static weft_status draw_on_host(weft_context *ctx, uint64_t event, uint32_t rows) {
  const drawn *self = weft_self(ctx);
  weft_table *table;
  WEFT_TRY(weft_put_table(ctx, self->port, rows, &table));
  for (uint32_t c = 0; c < self->schema.column_count; c++) {
    drawn_column column;
    WEFT_TRY(prepare_column(ctx, table, c, &column));
    for (uint32_t r = 0; r < rows; r++) draw_row(column, event, r, rows, r, rows);
  }
  return WEFT_OK;
}

static weft_status draw_event(weft_context *ctx) {
  const drawn *self = weft_self(ctx);
  const uint64_t event = weft_events_of(ctx).ids[0].event;
  return draw_on_host(ctx, event, self->extent == WEFT_ROWS ? rows_of_event(event) : 1);
}

static weft_status draw_conditions(weft_context *ctx) {
  return draw_on_host(ctx, 0, CONDITIONS_ROWS);
}

static weft_status draw_on_device(weft_context *ctx) {
  const drawn *self = weft_self(ctx);
  weft_stream *stream = weft_stream_of(ctx);
  weft_events events;
  weft_table *table;
  WEFT_TRY(weft_get_events(ctx, &events));
  const uint32_t capacity = events.count * (self->extent == WEFT_ROWS ? MOST_ROWS : 1);
  WEFT_TRY(weft_put_table(ctx, self->port, capacity, &table));
  if (table->offsets) WEFT_TRY(WEFT_LAUNCH(stream, draw_offsets, 1, events, table->offsets));
  for (uint32_t c = 0; c < self->schema.column_count; c++) {
    drawn_column column;
    WEFT_TRY(prepare_column(ctx, table, c, &column));
    WEFT_TRY(WEFT_LAUNCH(stream, draw_column, 1, events, table->offsets, capacity, column));
  }
  return WEFT_OK;
}

static const weft_field drawn_fields[] = {
    WEFT_PARAM(drawn, columns, "a list of facts for each name"),
    WEFT_CHOICE(drawn, extent, "rows|per_event", "of the table", .fallback = "rows"),
    WEFT_PARAM(drawn, room, "the values that each list takes up", .fallback = "2",
               .min = LONGEST_LIST),
    {0},
};

const weft_module_type drawn_type = {
    .name = "drawn",
    .help = "Fills a table of any schema, event by event on the host, or with kernels.",
    .size = sizeof(drawn),
    .fields = drawn_fields,
    .create = create,
    .host.each_event = draw_event,
    .device.produce = draw_on_device,
};

const weft_module_type drawn_conditions_type = {
    .name = "drawn_conditions",
    .help = "The same for a table with no events.",
    .kind = WEFT_CONDITIONS,
    .size = sizeof(drawn),
    .fields = drawn_fields,
    .create = create_conditions,
    .host.produce = draw_conditions,
};

typedef struct {
  weft_port *input, *port;
  uint32_t most;
} copier;

static weft_status create_copy(weft_context *ctx) {
  copier *self = weft_self(ctx);
  const weft_product input = weft_product_of(self->input);
  return weft_add_output(ctx, "table", input.schema, input.extent, &self->port);
}

static weft_status copy_table(weft_context *ctx) {
  const copier *self = weft_self(ctx);
  if (weft_events_of(ctx).count > self->most)
    return weft_fail(WEFT_ERROR_MEMORY, "too many events");
  weft_stream *stream = weft_stream_of(ctx);
  const weft_table *in;
  weft_table *out;
  WEFT_TRY(weft_get_table(ctx, self->input, &in));
  WEFT_TRY(weft_put_table_like(ctx, self->port, self->input, &out));
  for (uint32_t c = 0; c < in->schema->column_count; c++) {
    const weft_column_data *from = &in->columns[c], *to = &out->columns[c];
    if (!in->schema->columns[c].list) {
      uint32_t width = (uint32_t)weft_value_size(&in->schema->columns[c]);
      WEFT_TRY(WEFT_LAUNCH(stream, copy_rows, 1, from->values, to->values, width, in->offsets,
                           in->events));
      continue;
    }
    WEFT_TRY(WEFT_LAUNCH(stream, copy_rows, 1, from->start, to->start, 4, in->offsets, in->events));
    WEFT_TRY(
        WEFT_LAUNCH(stream, copy_rows, 1, from->length, to->length, 4, in->offsets, in->events));
    WEFT_TRY(weft_put_table_values(ctx, self->port, c, from->values, from->capacity));
  }
  return WEFT_OK;
}

const weft_module_type copy_type = {
    .name = "copy",
    .help = "Copies any table with kernels.",
    .size = sizeof(copier),
    .fields =
        (const weft_field[]){
            WEFT_ANY_INPUT(copier, input, "the table"),
            WEFT_PARAM(copier, most, "memory is short for a batch of more events",
                       .fallback = "1000"),
            {0},
        },
    .create = create_copy,
    .device.produce = copy_table,
    .any_columns = true,
};
