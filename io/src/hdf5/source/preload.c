#include "preload.h"

#include <weft/output.h>
#include <weft/ports.h>

/* No batch goes beyond the end of a piece, so they are large. */
enum { PIECE_EVENTS = 1 << 22, PIECE_BYTES = 256 << 20 };

typedef struct {
  arena_tables tables; /* first, for the arena's sink */
  misfit **end;        /* of the piece's list */
  const char *path;
  weft_context *ctx;
} filling;

/* A CPU reads the rows where they are. A GPU is fed faster from a copy in pinned memory. */
static bool is_read_in_place(weft_context *ctx, const weft_schema *schema) {
  for (uint32_t c = 0; c < schema->column_count; c++)
    if (schema->columns[c].list) return false;
  return strcmp(weft_provenance_of(ctx)->backend, "cpu") == 0;
}

/* Rows that are read in place go to scratch memory, which weft_keep() does not have to copy. The
 * arena then holds only the offsets. */
static weft_status hold_table(void *data, uint32_t t, uint32_t rows, weft_table **table) {
  filling *self = data;
  const weft_schema *schema = self->tables.tables[t].schema;
  const bool in_place = is_read_in_place(self->ctx, schema);
  WEFT_TRY(arena_sink(data).table(data, t, in_place ? 0 : rows, table));
  (*table)->capacity = rows;
  for (uint32_t c = 0; in_place && c < schema->column_count; c++)
    WEFT_TRY(weft_allocate(self->ctx, true, rows, weft_value_size(&schema->columns[c]),
                           &(*table)->columns[c].values));
  return WEFT_OK;
}

static weft_status keep_misfit(void *data, uint32_t event) {
  filling *self = data;
  misfit *added;
  WEFT_TRY(ARENA_NEW(self->tables.memory, added, 1));
  *added = (misfit){event, arena_print(self->tables.memory, "%s: %s", self->path, weft_message())};
  *self->end = added;
  self->end = &added->next;
  return weft_allocated(added->cause);
}

static void *copy_of(arena *memory, const void *items, size_t count, size_t size) {
  void *copy = items ? arena_alloc(memory, count, size) : NULL;
  return copy ? memcpy(copy, items, count * size) : NULL;
}

/* Leaves `*held` null at the end. */
static weft_status hold_next(hdf5_preload *self, input_set *set, weft_context *ctx,
                             input_cursor *cursor, const weft_table *shapes, uint32_t count,
                             held_piece **held) {
  weft_source_range range;
  WEFT_TRY(input_cursor_find(cursor, set, ctx, set->length, PIECE_EVENTS, PIECE_BYTES, &range));
  if (range.count == 0) return WEFT_OK;
  input_cursor_advance(cursor, ctx, (uint32_t)range.count);

  held_piece *piece;
  WEFT_TRY(ARENA_NEW(&self->memory, piece, 1));
  range.ids = copy_of(&self->memory, range.ids, range.count, sizeof *range.ids);
  range.positions = copy_of(&self->memory, range.positions, range.count, sizeof *range.positions);
  *piece = (held_piece){range, copy_of(&self->memory, shapes, count, sizeof *shapes)};
  WEFT_TRY(weft_allocated(!self->memory.starved));
  filling data = {{&self->memory, (uint32_t)range.count, piece->tables},
                  &piece->misfits,
                  cursor->file->identity.path,
                  ctx};
  table_sink sink = arena_sink(&data.tables);
  sink.table = hold_table;
  sink.misfit = keep_misfit;
  WEFT_TRY(input_explain(cursor->file, ctx,
                         piece_load(cursor->file->open, &cursor->within.found, &sink)));
  *held = piece;
  return WEFT_OK;
}

weft_status hdf5_preload_fill(hdf5_preload *self, input_set *set, weft_context *ctx,
                              const weft_table *shapes, uint32_t count) {
  input_cursor cursor = {0};
  weft_status status;
  held_piece **end = &self->first;
  while ((status = hold_next(self, set, ctx, &cursor, shapes, count, end)) == WEFT_OK && *end)
    end = &(*end)->next;
  weft_error_keep(&self->damage, status);
  input_cursor_close(&cursor, set);
  self->set = set;
  self->piece = self->first;
  return status == WEFT_ERROR_DATA ? WEFT_OK : weft_explain(status, "cannot preload");
}

static uint64_t position_of(const held_piece *piece, uint64_t event) {
  return piece->range.positions ? piece->range.positions[event] : piece->range.position + event;
}

void hdf5_preload_seek(hdf5_preload *self, uint64_t position) {
  const uint64_t within = position % self->set->length;
  self->pass = position / self->set->length;
  self->piece = self->pass && self->damage.status != WEFT_OK ? NULL : self->first;
  while (self->piece && position_of(self->piece, self->piece->range.count - 1) < within)
    self->piece = self->piece->next;
  for (self->event = 0; self->piece && position_of(self->piece, self->event) < within;)
    self->event++;
}

/* Later passes have later positions, and numbers too unless the file gives those. */
static weft_status add_some(hdf5_preload *self, weft_context *ctx, uint32_t *added, bool *all) {
  enum { STEP = 1024 };
  const weft_source_range *held = &self->piece->range;
  const uint64_t shift = self->pass * self->set->length;
  const bool renumbers =
      shift && held->ids && !held->positions && !self->set->mapping->ids[ID_EVENT];
  weft_source_range range = {
      WEFT_MIN(held->count - self->event, renumbers || held->positions ? STEP : UINT32_MAX),
      held->ids ? held->ids + self->event : NULL, held->first,
      .position = held->position + shift + self->event};
  range.first.event += shift + self->event;
  range.bytes = (uint64_t)((double)held->bytes / (double)held->count * (double)range.count);
  weft_event_id ids[STEP];
  uint64_t positions[STEP];
  for (uint64_t e = 0; renumbers && e < range.count; e++) {
    ids[e] = range.ids[e];
    ids[e].event += shift;
  }
  for (uint64_t e = 0; held->positions && e < range.count; e++)
    positions[e] = held->positions[self->event + e] + shift;
  if (renumbers) range.ids = ids;
  if (held->positions) range.positions = positions;
  WEFT_TRY(weft_add_events(ctx, &range, added));
  *all = *added == range.count;
  return WEFT_OK;
}

weft_status hdf5_preload_read(hdf5_preload *self, weft_context *ctx, uint32_t passes,
                              const held_piece **piece, uint32_t *first) {
  if (!self->piece) {
    WEFT_TRY(weft_error_raise(&self->damage));
    self->pass++;
    self->piece = self->first;
  }
  if (!self->piece || self->pass >= passes) return WEFT_OK;
  *piece = self->piece;
  *first = self->event;
  for (bool all = true; all && self->event < self->piece->range.count;) {
    uint32_t added;
    WEFT_TRY(add_some(self, ctx, &added, &all));
    self->event += added;
  }
  if (self->event < self->piece->range.count) return WEFT_OK;
  self->piece = self->piece->next;
  self->event = 0;
  return WEFT_OK;
}

weft_status hdf5_preload_put(weft_context *ctx, weft_port *port, const weft_table *held,
                             uint32_t first) {
  enum { READABLE_AFTER = 128 };
  const weft_schema *schema = held->schema;
  const uint32_t events = weft_events_without_ids(ctx).count;
  const uint32_t row = weft_first_row(held, first), end = weft_first_row(held, first + events);
  if (held->capacity - end < READABLE_AFTER || !is_read_in_place(ctx, schema))
    return weft_put_copy(ctx, port, held, first);

  weft_table *table;
  WEFT_TRY(weft_put_table(ctx, port, end - row, &table));
  for (size_t e = 0; table->offsets && e <= events; e++)
    table->offsets[e] = held->offsets[first + e] - row;
  for (uint32_t c = 0; c < schema->column_count; c++) {
    const char *values = held->columns[c].values;
    WEFT_TRY(weft_borrow_column(ctx, port, c, values + row * weft_value_size(&schema->columns[c])));
  }
  return WEFT_OK;
}
