/* Copying the rows of blocks along with their commits. */
#include "blocks.h"

weft_status block_copier_open(block_copier *self, weft_store *from) {
  self->from = from;
  WEFT_TRY(ARENA_NEW(&from->memory, self->tables, from->plan.block_table_count));
  for (uint32_t t = 0; t < from->plan.block_table_count; t++)
    WEFT_TRY(block_row_create(&self->tables[t].next, &from->memory, &from->plan, t));
  return WEFT_OK;
}

/* It reads no row beyond those that cover the commit, since that one may be torn. */
weft_status block_copier_copy(block_copier *self, block_writer *to, appender *out, uint64_t before,
                              uint64_t read, bool *covered) {
  *covered = true;
  for (uint32_t t = 0; t < self->from->plan.block_table_count; t++) {
    struct copied_table *it = &self->tables[t];
    while (it->events < read) {
      if (!it->has_next) WEFT_TRY(block_row_read(&it->next, self->from, it->rows));
      it->has_next = it->next.weft_read > read;
      if (it->has_next) break;
      it->next.weft_read += before;
      block_writer_add_row(to, out, t, &it->next);
      it->events += it->next.events;
      it->rows++;
    }
    *covered &= it->events == read;
  }
  return WEFT_OK;
}
