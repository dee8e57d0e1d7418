#include "input_cursor.h"

#include "unread_rows.h"

void input_cursor_close(input_cursor *self, input_set *set) {
  cursor_close(&self->within);
  if (self->file) input_release(set, self->file);
  self->file = NULL;
}

weft_status input_cursor_settle(input_cursor *self, input_set *set, weft_context *ctx,
                                uint64_t end) {
  while (self->position < end) {
    input *file = input_at(set, self->position % set->length);
    const uint64_t wanted = self->position % set->length - file->first;
    if (file != self->file || wanted < cursor_position(&self->within)) {
      input_cursor_close(self, set);
      WEFT_TRY(input_acquire(set, ctx, file));
      self->file = file;
      WEFT_TRY(cursor_open(&self->within, file->open));
    }
    weft_status status = cursor_seek(&self->within, wanted);
    if (status != WEFT_OK) return input_explain(file, ctx, status);
    /* A position within a file's last event leads on to the next file. */
    const uint64_t reached = cursor_position(&self->within);
    self->position += reached - wanted;
    if (reached < file->length) break;
  }
  return WEFT_OK;
}

weft_status input_cursor_find(input_cursor *self, input_set *set, weft_context *ctx, uint64_t end,
                              uint32_t events, uint64_t bytes, weft_source_range *range) {
  range->count = 0;
  WEFT_TRY(input_cursor_settle(self, set, ctx, end));
  if (self->position >= end) return WEFT_OK;
  const uint64_t first = self->position - cursor_position(&self->within);
  return input_explain(self->file, ctx, cursor_find(&self->within, first, events, bytes, range));
}

void input_cursor_advance(input_cursor *self, weft_context *ctx, uint32_t count) {
  event_cursor *within = &self->within;
  self->position -= cursor_position(within);
  cursor_advance(within, count);
  self->position += cursor_position(within);

  /* Where counts end is known only now. */
  for (uint32_t t = 0; within->event == within->file->events && t < within->found.table_count;
       t++) {
    const file_table *table = within->found.tables[t].table;
    if (table->mapped->counts && !table->mapped->starts)
      warn_of_surplus(ctx, self->file->identity.path, table->shortest, within->tables[t].row,
                      "the sum of the counts");
  }
}
