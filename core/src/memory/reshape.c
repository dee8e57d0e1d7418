#include "memory/reshape.h"

#include <weft/algorithms.h>

#include "memory/reshape_kernels.h"

static entry_form form_of(weft_buffer buffer) {
  return (entry_form){buffer.word, (uint32_t)(buffer.width / buffer.word), buffer.blank};
}

weft_status table_select(const scoped_allocator *in, weft_stream *stream, const weft_table *from,
                         const uint8_t *passed, table_buffer **to) {
  WEFT_TRY(table_buffer_create(in, from, NULL, to));
  const weft_table *selected = &(*to)->table;
  if (from->offsets) {
    uint32_t entries = from->events + 1;
    WEFT_TRY(WEFT_LAUNCH(stream, count_selected, weft_groups_for(entries), from->offsets, passed,
                         from->events, selected->offsets));
    WEFT_TRY(weft_prefix_sum(stream, selected->offsets, entries, selected->offsets));
  }
  WEFT_FOR_ROW_BUFFERS(buffer, from->schema)
    WEFT_TRY(WEFT_LAUNCH(stream, select_rows, weft_groups_for(from->capacity),
                         weft_buffer_at(from, buffer, 0), from->offsets,
                         weft_buffer_at(selected, buffer, 0), selected->offsets, form_of(buffer),
                         passed, from->events));
  WEFT_FOR_LIST_BUFFERS(buffer, from->schema) {
    selected->columns[buffer.column].values = from->columns[buffer.column].values;
    selected->columns[buffer.column].capacity = from->columns[buffer.column].capacity;
  }
  return WEFT_OK;
}

weft_status list_pack(const scoped_allocator *in, weft_stream *stream, const weft_table *from,
                      weft_buffer lists, weft_table *copy, void **values) {
  weft_column_data *list = &copy->columns[lists.column];
  uint32_t rows = copy->capacity, *starts;
  list->capacity = 0;
  for (uint32_t r = 0; r < rows; r++) {
    list->start[r] = list->capacity;
    list->capacity += list->length[r];
  }
  WEFT_TRY(scope_allocate(in, ((size_t)rows + 1) * sizeof *starts, &starts));
  WEFT_TRY(scope_allocate(in, weft_buffer_bytes(copy, lists), values));
  WEFT_TRY(weft_copy_to_device(stream, starts, list->start, rows * sizeof *starts));
  WEFT_TRY(weft_copy_to_device(stream, starts + rows, &list->capacity, sizeof *starts));
  const weft_column_data *old = &from->columns[lists.column];
  return WEFT_LAUNCH(stream, move_lists, weft_groups_for(list->capacity), old->values, old->start,
                     *values, starts, form_of(lists), rows);
}

weft_status counting_begin(counting *self, const scoped_allocator *in, const scoped_allocator *host,
                           weft_stream *stream, uint32_t rows) {
  self->capacity = rows;
  /* The counts follow the total in one block, so that one fill clears both. */
  size_t bytes = sizeof(uint64_t) + ((size_t)rows + 1) * sizeof(uint32_t);
  WEFT_TRY(scope_allocate(in, bytes, &self->device_total));
  self->first = self->counts = (uint32_t *)(self->device_total + 1);
  WEFT_TRY(scope_allocate(in, ((size_t)self->events + 1) * sizeof(uint32_t), &self->offsets));
  WEFT_TRY(scope_allocate(host, sizeof(uint64_t), &self->total));
  return weft_fill(stream, self->device_total, 0, bytes);
}

weft_status counting_begin_values(counting *self, const scoped_allocator *in,
                                  const scoped_allocator *host, weft_stream *stream,
                                  const weft_column_data *list, uint32_t rows) {
  /* The table's offsets may not be written yet, so all rows that it has room for count. */
  counting made = {.events = rows, .capacity = rows, .counts = list->length, .first = list->start};
  WEFT_TRY(scope_allocate(in, sizeof(uint64_t), &made.device_total));
  WEFT_TRY(scope_allocate(host, sizeof(uint64_t), &made.total));
  WEFT_TRY(weft_fill(stream, made.device_total, 0, sizeof(uint64_t)));
  *self = made;
  return weft_fill(stream, self->counts, 0, rows * sizeof(uint32_t));
}

weft_status counting_queue(counting *self, weft_stream *stream) {
  if (!self->counts || self->queued) return WEFT_OK;
  uint32_t events = self->events;
  self->queued = true;
  WEFT_TRY(WEFT_LAUNCH(stream, sum_counts, self->capacity / COUNTS_PER_GROUP + 1, self->counts,
                       self->parent, events, self->device_total));
  WEFT_TRY(weft_prefix_sum(stream, self->counts, self->capacity, self->first));
  if (self->offsets)
    WEFT_TRY(WEFT_LAUNCH(stream, find_offsets, weft_groups_for(events + 1), self->first,
                         self->parent, events, self->device_total, self->offsets));
  if (self->offsets_on_host)
    WEFT_TRY(weft_copy_to_host(stream, self->offsets_on_host, self->offsets,
                               ((size_t)events + 1) * sizeof(uint32_t)));
  return weft_copy_to_host(stream, self->total, self->device_total, sizeof(uint64_t));
}

weft_status counting_describe(const counting *self, weft_stream *stream, uint32_t *first,
                              uint32_t *count) {
  return WEFT_LAUNCH(stream, describe_counted, weft_groups_for(self->capacity), self->first,
                     self->parent, self->events, self->offsets, first, count);
}
