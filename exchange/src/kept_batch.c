#include <weft/internal/kept_batch.h>

#include <weft/internal/sharing.h>
#include <weft/internal/tables.h>

#include "gather_kernels.h"

weft_status weft_gather_entries(weft_stream *stream, void *to, const void *from,
                                const weft_gather *gather) {
  return WEFT_LAUNCH(stream, gather_entries, weft_groups_for(gather->count), to, from,
                     gather->index, gather->count, gather->last, gather->word,
                     gather->width / gather->word, gather->stride / gather->word);
}

void weft_kept_table_retain(weft_kept_table *self) {
  self->owners++;
}

void weft_kept_table_release(weft_kept_table *self) {
  if (--self->owners > 0) return;
  /* The stream on which it was read may be gone by now, so this waits for all. */
  if (self->is_used_on_device && self->blocks) weft_device_finish(self->device);
  weft_kept_release(self->blocks);
  arena_clear(&self->memory);
  free(self);
}

static void destroy_batch(void *data) {
  weft_kept_batch *self = data;
  for (uint32_t t = 0; t < self->table_count; t++) weft_kept_table_release(self->tables[t]);
  free(self->tables);
  free(self);
}

/* Adds a table that shares the arrays of `from`, and does not keep them yet. */
static weft_status add_table(weft_context *ctx, weft_kept_batch *batch, const char *name,
                             const weft_table *from, weft_kept_table **added) {
  weft_kept_table *self;
  WEFT_TRY(WEFT_NEW(self, 1));
  *added = batch->tables[batch->table_count++] = self;
  self->owners = 1;
  self->device = weft_stream_device(weft_stream_of(ctx));
  self->gpu = weft_device_ordinal(self->device);
  WEFT_TRY(weft_allocated(self->name = arena_print(&self->memory, "%s", name)));
  self->table = *from;
  WEFT_TRY(weft_schema_copy(&self->memory, from->schema, &self->table.schema));
  WEFT_TRY(ARENA_NEW(&self->memory, self->table.columns, from->schema->column_count));
  for (uint32_t c = 0; c < from->schema->column_count; c++)
    self->table.columns[c] = from->columns[c];
  return WEFT_OK;
}

static weft_status keep_buffer(weft_context *ctx, weft_kept_table *self, weft_buffer buffer) {
  void *address = weft_buffer_at(&self->table, buffer, 0);
  WEFT_TRY(weft_keep(ctx, &address, weft_buffer_bytes(&self->table, buffer), &self->blocks));
  weft_buffer_set(&self->table, buffer, address);
  return WEFT_OK;
}

static weft_status keep_arrays(weft_context *ctx, weft_kept_table *self) {
  weft_table *table = &self->table;
  if (table->offsets)
    WEFT_TRY(weft_keep(ctx, &table->offsets, ((size_t)table->events + 1) * sizeof(uint32_t),
                       &self->blocks));
  WEFT_FOR_ROW_BUFFERS(buffer, table->schema) WEFT_TRY(keep_buffer(ctx, self, buffer));
  WEFT_FOR_LIST_BUFFERS(buffer, table->schema) WEFT_TRY(keep_buffer(ctx, self, buffer));
  return WEFT_OK;
}

/* Replaces a pointer to scratch memory on the host with one to the same in the module's memory. */
static weft_status send(weft_context *ctx, void **pointer, size_t bytes) {
  const void *from = *pointer;
  WEFT_TRY(weft_allocate(ctx, false, bytes, 1, pointer));
  return weft_copy_to_device(weft_stream_of(ctx), *pointer, from, bytes);
}

static const weft_column id_columns[] = {
    {"run", WEFT_U32}, {"lumi", WEFT_U32}, {"event", WEFT_U64}};
const weft_schema weft_ids_schema = {"ids", WEFT_COUNT_OF(id_columns), id_columns};

static weft_status add_ids(weft_context *ctx, weft_kept_batch *batch, bool wanted) {
  const size_t count = batch->events;
  weft_column_data columns[WEFT_COUNT_OF(id_columns)] = {0};
  weft_table ids = {wanted ? &weft_ids_schema : &(weft_schema){0}, WEFT_PER_EVENT, batch->events,
                    batch->events, .columns = columns};
  if (wanted) {
    const weft_events events = weft_events_of(ctx);
    uint64_t *numbers;
    WEFT_TRY(weft_host_scratch(ctx, 2 * count, &numbers));
    uint32_t *runs = (uint32_t *)(numbers + count), *lumis = runs + count;
    for (uint32_t e = 0, row = 0; e < events.count; e++) {
      if (!events.passed[e]) continue;
      runs[row] = events.ids[e].run;
      lumis[row] = events.ids[e].lumi;
      numbers[row++] = events.ids[e].event;
    }
    void *all = numbers;
    WEFT_TRY(send(ctx, &all, count * sizeof(weft_event_id)));
    columns[2].values = all;
    columns[0].values = (uint64_t *)all + count;
    columns[1].values = (uint32_t *)columns[0].values + count;
  }
  weft_kept_table *kept;
  WEFT_TRY(add_table(ctx, batch, "ids", &ids, &kept));
  return keep_arrays(ctx, kept);
}

/* Counts the events that passed. Unless all did, `*passing` lists them, and then the batch's end.
 */
static weft_status find_passing(weft_context *ctx, weft_kept_batch *batch,
                                const uint32_t **passing) {
  const weft_events events = weft_events_without_ids(ctx);
  for (uint32_t e = 0; e < events.count; e++) batch->events += events.passed[e];
  *passing = NULL;
  if (batch->events == events.count) return WEFT_OK;

  const size_t entries = (size_t)events.count + batch->events + 2;
  uint32_t *before;
  WEFT_TRY(weft_host_scratch(ctx, entries, &before));
  uint32_t *listed = before + events.count + 1;
  for (uint32_t e = 0, count = 0; e <= events.count; e++) {
    before[e] = count;
    if (e == events.count || events.passed[e]) listed[count++] = e;
  }
  void *both = before;
  WEFT_TRY(send(ctx, &both, entries * sizeof *before));
  batch->passed_before = both;
  *passing = batch->passed_before + events.count + 1;
  return WEFT_OK;
}

/* `*array` is replaced by its entries at the first `count` of `index`. */
static weft_status take(weft_context *ctx, void **array, weft_buffer buffer, const uint32_t *index,
                        uint32_t count) {
  const void *from = *array;
  WEFT_TRY(weft_allocate(ctx, false, count, buffer.width, array));
  weft_gather gather = {index, count, UINT32_MAX, buffer.width, buffer.width, buffer.word};
  return weft_gather_entries(weft_stream_of(ctx), *array, from, &gather);
}

/* In a table with offsets, the other events have no rows already. */
static weft_status drop_others(weft_context *ctx, weft_table *table, const uint32_t *passing,
                               uint32_t count) {
  table->events = count;
  if (table->offsets) {
    const weft_buffer offsets = {.width = sizeof(uint32_t), .word = sizeof(uint32_t)};
    void *array = table->offsets;
    WEFT_TRY(take(ctx, &array, offsets, passing, count + 1));
    table->offsets = array;
    return WEFT_OK;
  }
  table->capacity = count;
  WEFT_FOR_ROW_BUFFERS(buffer, table->schema) {
    void *array = weft_buffer_at(table, buffer, 0);
    WEFT_TRY(take(ctx, &array, buffer, passing, count));
    weft_buffer_set(table, buffer, array);
  }
  return WEFT_OK;
}

weft_status weft_kept_batch_begin(weft_context *ctx, weft_products inputs, bool ids,
                                  weft_kept_batch **batch) {
  weft_kept_batch *self;
  WEFT_TRY(WEFT_NEW(self, 1));
  WEFT_TRY(weft_defer(ctx, destroy_batch, self));
  WEFT_TRY(weft_allocated(self->tables = calloc(inputs.count + 1, sizeof(weft_kept_table *))));
  WEFT_TRY(weft_host_scratch(ctx, inputs.count + 1, &self->rows));
  const uint32_t *passing;
  WEFT_TRY(find_passing(ctx, self, &passing));
  WEFT_TRY(add_ids(ctx, self, ids));

  for (uint32_t i = 0; i < inputs.count; i++) {
    const weft_table *input;
    weft_kept_table *kept;
    WEFT_TRY(weft_get_table(ctx, inputs.items[i].port, &input));
    WEFT_TRY(add_table(ctx, self, inputs.items[i].name, input, &kept));
    if (passing && input->extent != WEFT_NO_EVENTS)
      WEFT_TRY(drop_others(ctx, &kept->table, passing, self->events));
    WEFT_TRY(keep_arrays(ctx, kept));
    if (input->offsets)
      WEFT_TRY(weft_copy_to_host(weft_stream_of(ctx), &self->rows[i + 1],
                                 input->offsets + input->events, sizeof(uint32_t)));
  }
  *batch = self;
  return WEFT_OK;
}

void weft_kept_batch_finish(weft_kept_batch *self) {
  for (uint32_t t = 0; t < self->table_count; t++) {
    weft_table *table = &self->tables[t]->table;
    if (table->offsets) table->capacity = WEFT_MIN(self->rows[t], table->capacity);
  }
}
