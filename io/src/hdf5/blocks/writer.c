/* Summing the open blocks, and appending their rows. */
#include "blocks.h"

#include <assert.h>

weft_status block_writer_start(block_writer *self, const layout *plan) {
  block_writer_clear(self);
  WEFT_TRY(ARENA_NEW(&self->memory, self->open, plan->block_table_count));
  for (; self->count < plan->block_table_count; self->count++) {
    WEFT_TRY(block_row_create(&self->open[self->count], &self->memory, plan, self->count));
    self->open[self->count].ends = true;
  }
  return WEFT_OK;
}

void block_writer_clear(block_writer *self) {
  arena_clear(&self->memory);
  *self = (block_writer){0};
}

static void append(block_row *row, appender *out) {
  block_row_append(row, out, row->first_dataset);
  block_row_clear(row);
}

/* If a commit has taken all of a block's events, its end is a row with none. */
static bool enter(block_row *open, appender *out, uint32_t run, uint32_t lumi) {
  const bool leaves = open->run != run || open->lumi != lumi;
  const bool has_row = leaves && (open->events > 0 || !open->ends);
  open->ends = true;
  if (has_row) append(open, out);
  open->run = run;
  open->lumi = lumi;
  open->ends = false;
  return has_row;
}

bool block_writer_enter(block_writer *self, appender *out, uint32_t run, uint32_t lumi) {
  bool ended = false;
  for (block_row *open = self->open; open < self->open + self->count; open++)
    ended |= enter(open, out, run, open->of->per == WEFT_PER_LUMI ? lumi : 0);
  return ended;
}

void block_writer_add_batch(block_writer *self, const weft_table *const *sums, uint32_t events,
                            uint64_t read) {
  for (uint32_t t = 0; t < self->count; t++) {
    block_row *open = &self->open[t];
    assert(!open->ends && read >= open->events + events);
    if (sums[t]) block_row_add_sums(open, sums[t]->columns);
    open->events += events;
    open->weft_read = read;
  }
}

void block_writer_add_row(block_writer *self, appender *out, uint32_t table, const block_row *row) {
  enter(&self->open[table], out, row->run, row->lumi);
  block_row_add(&self->open[table], row);
}

void block_writer_flush(block_writer *self, appender *out, bool they_end) {
  for (block_row *open = self->open; open < self->open + self->count; open++) {
    if (open->events == 0) continue;
    open->ends |= they_end;
    self->has_split_block |= !open->ends;
    append(open, out);
  }
}
