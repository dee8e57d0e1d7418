/* Reading a table of blocks as one row for each, in the order of their ids. */
#include "blocks.h"

#include <assert.h>
#include <inttypes.h>

typedef struct row_place {
  uint64_t id, row;
} row_place;

static int by_id_and_row(const void *a, const void *b) {
  const row_place *x = a, *y = b;
  if (x->id != y->id) return x->id < y->id ? -1 : 1;
  return (x->row > y->row) - (x->row < y->row);
}

uint64_t weft_store_block_rows(const weft_store *store, uint32_t table) {
  const field *columns = &store->fields[blocks_first_dataset(&store->plan, table)];
  uint64_t rows = UINT64_MAX;
  for (uint32_t c = 0; c < store->plan.block_tables[table].schema.column_count; c++)
    rows = WEFT_MIN(rows, columns[c].rows);
  return rows;
}

/* Notes where the rows are that cover the last commit. It reads only their heads. */
static weft_status find_rows(block_reader *self, uint64_t stored) {
  block_row *head = &self->part;
  weft_commit last;
  uint64_t commits, events = 0;
  WEFT_TRY(weft_store_last_commit(self->store, &last, &commits));
  WEFT_TRY(ARENA_NEW(&self->store->memory, self->places, stored));
  for (uint64_t row = 0; row < stored && events < last.read; row++) {
    for (uint32_t c = 0; c < blocks_head_size(head->of->per); c++)
      WEFT_TRY(store_read(self->store, head->first_dataset + (int)c, (span){row, 1},
                          head->all.columns[c].values));
    self->places[self->row_count++] = (row_place){(uint64_t)head->run << 32 | head->lumi, row};
    self->all_ended &= head->ends;
    events += head->events;
  }
  if (events == last.read) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "%s: %s/%s has %" PRIu64 " events, and /commits %" PRIu64,
                   self->store->path, weft_blocks_group(head->of->per), head->of->name, events,
                   last.read);
}

weft_status block_reader_open(block_reader *self, weft_store *store, uint32_t table) {
  const uint64_t stored = weft_store_block_rows(store, table);
  *self = (block_reader){store, .all_ended = true};
  WEFT_TRY(block_row_create(&self->block, &store->memory, &store->plan, table));
  WEFT_TRY(block_row_create(&self->part, &store->memory, &store->plan, table));
  WEFT_TRY(find_rows(self, stored));
  qsort(self->places, self->row_count, sizeof *self->places, by_id_and_row);
  self->sorted = true;
  for (uint64_t i = 0; i < self->row_count; i++) {
    self->block_count += i == 0 || self->places[i].id != self->places[i - 1].id;
    self->sorted &= self->places[i].row == i;
  }
  self->sorted &= self->block_count == stored;
  return WEFT_OK;
}

weft_status block_reader_next(block_reader *self) {
  assert(self->rows_done < self->row_count);
  const row_place *first = &self->places[self->rows_done++];
  WEFT_TRY(block_row_read(&self->block, self->store, first->row));
  while (self->rows_done < self->row_count && self->places[self->rows_done].id == first->id) {
    WEFT_TRY(block_row_read(&self->part, self->store, self->places[self->rows_done++].row));
    block_row_add(&self->block, &self->part);
  }
  block_row_seal(&self->block);
  return WEFT_OK;
}

weft_status weft_store_blocks(weft_store *store, uint32_t table, weft_table *blocks) {
  block_reader reader;
  WEFT_TRY(block_reader_open(&reader, store, table));
  *blocks = (weft_table){reader.block.all.schema, WEFT_NO_EVENTS,
                         .capacity = (uint32_t)reader.block_count};
  WEFT_TRY(weft_table_allocate(&store->memory, blocks));
  for (uint32_t b = 0; b < blocks->capacity; b++) {
    WEFT_TRY(block_reader_next(&reader));
    weft_copy_rows(blocks, b, &reader.block.all, 0, 1);
  }
  return WEFT_OK;
}
