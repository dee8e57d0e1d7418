#include <weft/ports.h>

#include "piece.h"

typedef struct {
  const arrow_piece *piece;
  uint64_t first;
} batch_state;

/* A reader that has declared a column gets numbers in its own type, and texts at its own length. */
static void convert_for(arrow_column *column, const weft_column *wanted) {
  weft_column converted = column->value;
  if (converted.text && wanted->text) converted.text = wanted->text;
  column->is_converted = !converted.text && !converted.boolean && !wanted->boolean;
  if (column->is_converted) converted.type = wanted->type;
  column->value = column->stored.unsupported ? *wanted : converted;
}

static weft_status offer(weft_context *ctx, arena *memory, arrow_table *table) {
  weft_schema *schema;
  weft_column *columns;
  WEFT_TRY(ARENA_NEW(memory, schema, 1));
  WEFT_TRY(ARENA_NEW(memory, columns, table->column_count));
  for (uint32_t c = 0; c < table->column_count; c++) {
    arrow_column *column = &table->columns[c];
    const weft_column *wanted = weft_column_wanted(ctx, table->name, column->value.name);
    if (wanted) convert_for(column, wanted);
    columns[c] = column->value;
  }
  *schema = (weft_schema){table->name, table->column_count, columns};
  return weft_add_output(ctx, table->name, schema, table->extent, &table->port);
}

weft_status weft_arrow_reader_create(weft_context *ctx, const struct ArrowSchema *schema) {
  weft_arrow_reader *self = weft_self(ctx);
  WEFT_TRY(WEFT_NEW(self->mapping_, 1));
  arrow_mapping *mapping = self->mapping_;
  WEFT_TRY(arrow_mapping_fill(mapping, schema, self));
  for (uint32_t t = 0; t < mapping->table_count; t++)
    WEFT_TRY(offer(ctx, &mapping->memory, &mapping->tables[t]));
  return WEFT_OK;
}

static weft_status keep_columns(arrow_table *table, const weft_schema *left) {
  uint32_t kept = 0;
  for (uint32_t c = 0; c < table->column_count && kept < left->column_count; c++) {
    const arrow_column *column = &table->columns[c];
    if (column->value.name != left->columns[kept].name) continue;
    WEFT_TRY(arrow_column_check(column->title, &column->stored));
    table->columns[kept++] = *column;
  }
  table->column_count = kept;
  if (kept) table->anchor = table->columns[0];
  return WEFT_OK;
}

static weft_status prune(weft_context *ctx) {
  weft_arrow_reader *self = weft_self(ctx);
  arrow_mapping *mapping = self->mapping_;
  uint32_t kept = 0, most_paths = ID_COUNT;
  for (uint32_t t = 0; t < mapping->table_count; t++) {
    arrow_table *table = &mapping->tables[t];
    const weft_schema *left;
    WEFT_TRY(weft_prune_output(ctx, table->port, &left));
    if (!left) continue;
    WEFT_TRY(keep_columns(table, left));
    most_paths += table->column_count + 1;
    mapping->tables[kept++] = *table;
  }
  mapping->table_count = kept;

  WEFT_TRY(ARENA_NEW(&mapping->memory, self->paths, most_paths));
  for (const arrow_table *table = mapping->tables; table < mapping->tables + kept; table++) {
    if (table->extent == WEFT_ROWS && table->column_count == 0)
      self->paths[self->path_count++] = table->anchor.path;
    for (uint32_t c = 0; c < table->column_count; c++)
      self->paths[self->path_count++] = table->columns[c].path;
  }
  for (int id = 0; id < ID_COUNT; id++)
    if (mapping->ids[id].title) self->paths[self->path_count++] = mapping->ids[id].path;
  return WEFT_OK;
}

/* Leaves a piece with events that no batch has had, unless the input has ended. */
static weft_status find_events(weft_context *ctx, weft_arrow_reader *self) {
  while (!self->piece_ ||
         (self->used_ == self->piece_->events && self->piece_->given.array.release)) {
    arrow_piece_release(self->piece_);
    WEFT_TRY(WEFT_NEW(self->piece_, 1));
    arrow_piece *piece = self->piece_;
    piece->owners = 1;
    self->used_ = 0;
    WEFT_TRY(self->next(ctx, &piece->given));
    piece->events = piece->given.array.release ? (uint64_t)piece->given.array.length : 0;
    /* The copy of a source that counts events for shards is not pruned, and needs no column. */
    if (piece->events && self->paths)
      WEFT_TRY(arrow_piece_explain(piece, arrow_piece_place(piece, self->mapping_)));
  }
  return WEFT_OK;
}

static weft_status read_batch(weft_context *ctx) {
  weft_arrow_reader *self = weft_self(ctx);
  WEFT_TRY(find_events(ctx, self));
  arrow_piece *piece = self->piece_;
  if (piece->events == 0) return WEFT_OK;
  *(batch_state *)weft_state(ctx) = (batch_state){piece, self->used_};
  piece->owners++;
  WEFT_TRY(weft_defer(ctx, arrow_piece_release, piece));

  /* It is not known how many the batch will take, so their ids are read a few at a time. */
  weft_event_id ids[1024];
  const arrow_column *id_columns = self->mapping_->ids;
  const bool has_ids = id_columns[0].title || id_columns[1].title || id_columns[2].title;
  for (bool took_all = true; took_all && self->used_ < piece->events && weft_batch_room(ctx);) {
    const uint64_t most = WEFT_MIN(weft_batch_room(ctx), has_ids ? WEFT_COUNT_OF(ids) : UINT32_MAX);
    uint32_t count = (uint32_t)WEFT_MIN(piece->events - self->used_, most), added;
    weft_source_range range = {.count = count,
                               .ids = has_ids ? ids : NULL,
                               .first = {1, 1, self->position + 1},
                               .bytes = piece->bytes / piece->events * count,
                               .position = self->position};
    if (has_ids) {
      for (uint32_t e = 0; e < count; e++) ids[e] = (weft_event_id){1, 1, self->position + 1 + e};
      WEFT_TRY(arrow_piece_explain(
          piece, arrow_piece_ids(piece, self->mapping_, self->used_, count, ids)));
    }
    WEFT_TRY(weft_add_events(ctx, &range, &added));
    self->used_ += added;
    self->position += added;
    took_all = added == count;
  }
  return WEFT_OK;
}

static weft_status load(weft_context *ctx) {
  const weft_arrow_reader *self = weft_self(ctx);
  const batch_state *state = weft_state(ctx);
  return arrow_piece_explain(state->piece,
                             arrow_piece_load(state->piece, self->mapping_, state->first, ctx));
}

void weft_arrow_reader_destroy(void *data) {
  weft_arrow_reader *self = data;
  arrow_piece_release(self->piece_);
  if (self->mapping_) arena_clear(&self->mapping_->memory);
  free(self->mapping_);
}

weft_module_type weft_arrow_reader_type(void) {
  return (weft_module_type){.kind = WEFT_SOURCE,
                            .size = sizeof(weft_arrow_reader),
                            .state_size = sizeof(batch_state),
                            .can_reload = true,
                            .prune = prune,
                            .read = read_batch,
                            .load = load,
                            .destroy = weft_arrow_reader_destroy};
}
