/* Trying blocks as the tables of a source. */
#include "../read/cursor.h"
#include "survey.h"

weft_status name_columns(survey *self, block *of) {
  mapped_table *table = &of->table;
  arena *memory = &self->contents.file.memory;
  uint32_t count = 0;
  FOR_EACH_LEAF(it, of) count++;
  table->takes_others = of->is_all;
  table->column_count = 0;
  WEFT_TRY(ARENA_NEW(memory, table->columns, count));
  FOR_EACH_LEAF(it, of) {
    if (of->is_all || it->is_index) continue;
    const char *name = column_name(memory, it->reference + strlen(of->path));
    WEFT_TRY(weft_allocated(name));
    table->columns[table->column_count++] = (mapped_column){it->reference, {name}};
  }
  return WEFT_OK;
}

static weft_status walk(survey *self, mapping *trial, block *const *blocks, event_cursor *cursor) {
  for (uint32_t t = 0; t < trial->table_count; t++) {
    WEFT_TRY(name_columns(self, blocks[t]));
    trial->tables[t] = blocks[t]->table;
    trial->tables[t].name = blocks[t]->path;
  }
  for (int id = 0; id < ID_COUNT; id++)
    trial->ids[id] = self->ids[id] ? self->ids[id]->reference : NULL;
  WEFT_TRY(mapping_resolve(trial, &self->contents.file, NULL));
  for (uint32_t t = 0; t < trial->table_count; t++) trial->tables[t].column_count = 0;
  WEFT_TRY(event_file_bind(&self->contents, trial, UINT64_MAX));
  WEFT_TRY(cursor_open(cursor, &self->contents));
  while (cursor_position(cursor) < self->contents.length) {
    weft_source_range range;
    WEFT_TRY(cursor_find(cursor, 0, 1 << 14, 16 << 20, &range));
    cursor_advance(cursor, (uint32_t)range.count);
  }
  return WEFT_OK;
}

weft_status try_tables(survey *self, block *const *blocks, uint32_t count, bool *work) {
  mapping trial = {.table_count = count};
  event_cursor cursor = {0};
  weft_status status = ARENA_NEW(&trial.memory, trial.tables, count);
  if (status == WEFT_OK) status = walk(self, &trial, blocks, &cursor);
  self->events_tried = cursor.event;
  cursor_close(&cursor);
  arena_clear(&trial.memory);
  *work = status == WEFT_OK;
  return status == WEFT_ERROR_DATA || status == WEFT_ERROR_CONFIG ? WEFT_OK : status;
}
