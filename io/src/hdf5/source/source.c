/* The source `hdf5`. Its serial `read` only finds which rows the events have. Their values are read
 * and decoded in `load`, on many threads, or were in `begin_job` if they are preloaded. What only a
 * device reads may stay compressed until `produce`. */
#include "../read/convert.h"
#include "compressed_table.h"
#include "preload.h"

#include <weft/output.h>
#include <weft/ports.h>

typedef struct {
  weft_texts files;
  const weft_tree *tables, *ids;
  uint32_t max_text, repeat;
  bool preload;

  mapping mapping;
  weft_port **ports;  /* of each table; after pruning, of those that are read */
  weft_table *shapes; /* the schemas and extents of those */
  uint32_t port_count;
  input_set inputs;
  uint64_t end; /* of all passes */
  input_cursor cursor;
  hdf5_preload preloaded;
  bool preload_checked;
} hdf5_source;

typedef struct {
  input *file;
  event_piece piece;
  const held_piece *held;
  uint32_t first_held;
  compressed_table **compressed; /* of the piece's tables that are taken; null if none is */
  uint64_t first_position;
} batch_state;

static void tell_left_out(void *ctx, const mapped_table *table, const char *why, bool doubtful) {
  const hdf5_source *self = weft_self(ctx);
  weft_remark(ctx, "table '%s' leaves out %s", table->name, why);
  if (doubtful)
    weft_record_warning(ctx, "%s: table '%s' leaves out %s; `columns` says which belong to it",
                        self->files.items[0], table->name, why);
}

static weft_status map_own_tables(hdf5_source *self, hdf5_file *file) {
  const uint32_t count = self->tables ? self->tables->count : 0;
  const char **names;
  WEFT_TRY(ARENA_NEW(&file->memory, names, count));
  for (uint32_t t = 0; t < count; t++)
    if (!(names[t] = self->tables->items[t].text))
      return weft_fail(WEFT_ERROR_CONFIG, "%s: expected a table's name",
                       self->tables->items[t].location);
  WEFT_TRY(read_own_header(file->handle, &(int32_t){0}, &(uint64_t){0}));
  return mapping_of_own(&self->mapping, file, self->tables ? &(weft_texts){count, names} : NULL);
}

static weft_status resolve(hdf5_source *self, weft_context *ctx, hdf5_file *file) {
  WEFT_TRY(hdf5_file_open(file, self->files.items[0], NULL));
  WEFT_TRY(input_file_check(&self->inputs.inputs->identity, file->descriptor));
  if (!self->mapping.tables) WEFT_TRY(map_own_tables(self, file));
  return mapping_resolve(&self->mapping, file, &(resolve_listener){tell_left_out, ctx});
}

/* A column that cannot be read takes on its reader's type, so that pruning can say what is wrong.
 */
static weft_status offer(hdf5_source *self, weft_context *ctx, mapped_table *table,
                         weft_port **port) {
  for (mapped_column *column = table->columns; column < table->columns + table->column_count;
       column++) {
    const weft_column *wanted = weft_column_wanted(ctx, table->name, column->value.name);
    column->converted = wanted && column_converts(&column->value, wanted);
    if (wanted && column->problem)
      column->value = *wanted;
    else if (column->converted)
      column->value = column_converted(&column->value, wanted);
  }
  weft_schema *schema;
  WEFT_TRY(ARENA_NEW(&self->mapping.memory, schema, 1));
  WEFT_TRY(mapped_schema(&self->mapping.memory, table, schema));
  return weft_add_output(ctx, table->name, schema, mapped_extent(table), port);
}

static weft_status create(weft_context *ctx) {
  hdf5_source *self = weft_self(ctx);
  mapping *map = &self->mapping;
  if (self->files.count == 0) return weft_fail(WEFT_ERROR_CONFIG, "'files' is empty");
  map->max_text = self->max_text;
  if (self->tables && self->tables->kind == WEFT_TREE_MAP)
    WEFT_TRY(mapping_read_tables(map, self->tables));
  WEFT_TRY(input_set_create(&self->inputs, self->files, map));
  hdf5_file first = {0};
  weft_status status = resolve(self, ctx, &first);
  hdf5_file_close(&first);
  WEFT_TRY(weft_explain(status, "%s", self->files.items[0]));
  WEFT_TRY(mapping_read_ids(map, self->ids));

  WEFT_TRY(weft_allocated(self->ports =
                              arena_alloc(&map->memory, map->table_count, sizeof(weft_port *))));
  for (uint32_t t = 0; t < map->table_count; t++)
    WEFT_TRY(offer(self, ctx, &map->tables[t], &self->ports[t]));
  /* With `group_by` alone, a position does not tell `produce` which events it has. */
  const bool can_inflate = !self->preload && !mapping_groups_all(map);
  return weft_follow_tables(ctx, self->ports, can_inflate ? map->table_count : 0);
}

static void keep_columns(mapped_table *table, const weft_schema *left) {
  uint32_t kept = 0;
  for (uint32_t c = 0; c < table->column_count && kept < left->column_count; c++)
    if (table->columns[c].value.name == left->columns[kept].name)
      table->columns[kept++] = table->columns[c];
  table->is_whole &= kept == table->column_count;
  table->column_count = kept;
}

static weft_status prune(weft_context *ctx) {
  hdf5_source *self = weft_self(ctx);
  mapping *map = &self->mapping;
  WEFT_TRY(ARENA_NEW(&map->memory, self->shapes, map->table_count));
  for (uint32_t t = 0; t < map->table_count; t++) {
    mapped_table *table = &map->tables[t];
    const weft_schema *left;
    WEFT_TRY(weft_prune_output(ctx, self->ports[t], &left));
    table->unread = !left && !mapping_groups_all(map);
    if (left && table->anchors.count == 0) /* no column can tell its rows */
      return weft_fail(WEFT_ERROR_DATA, "%s: %s", self->files.items[0], table->columns->problem);
    left = weft_product_of(self->ports[t]).schema;
    keep_columns(table, left);
    if (table->unread) continue;
    for (uint32_t i = 0; table->is_whole && i < table->losses.count; i++)
      weft_record_warning(ctx, "%s: table '%s' leaves out %s", self->files.items[0], table->name,
                          table->losses.items[i]);
    self->shapes[self->port_count] = (weft_table){left, mapped_extent(table)};
    self->ports[self->port_count++] = self->ports[t];
  }
  return input_set_check_first(&self->inputs, ctx);
}

static weft_status begin_job(weft_context *ctx) {
  hdf5_source *self = weft_self(ctx);
  input_set *inputs = &self->inputs;
  if (!self->preload) {
    inputs->policy.in_flight = weft_provenance_of(ctx)->slots + 1;
    inputs->policy.threads = weft_provenance_of(ctx)->threads;
  }
  WEFT_TRY(input_set_measure(inputs, ctx));
  self->repeat = WEFT_MAX(self->repeat, 1);
  if (inputs->length > (uint64_t)INT64_MAX / self->repeat)
    return weft_fail(WEFT_ERROR_CONFIG, "`repeat` makes the input longer than 2^63 events");
  self->end = inputs->length * self->repeat;
  return self->preload
             ? hdf5_preload_fill(&self->preloaded, inputs, ctx, self->shapes, self->port_count)
             : WEFT_OK;
}

static weft_status end_job(weft_context *ctx) {
  const hdf5_source *self = weft_self(ctx);
  for (uint32_t f = 0; f < self->inputs.count; f++)
    input_file_warn_if_grown(&self->inputs.inputs[f].identity, ctx);
  return WEFT_OK;
}

static weft_status keep_for_batch(weft_context *ctx, int64_t **offsets, uint32_t count) {
  const int64_t *from = *offsets;
  if (!from) return WEFT_OK;
  WEFT_TRY(weft_host_scratch(ctx, count, offsets));
  memcpy(*offsets, from, count * sizeof *from);
  return WEFT_OK;
}

static weft_status read_batch(weft_context *ctx) {
  hdf5_source *self = weft_self(ctx);
  batch_state *state = weft_state(ctx);
  if (self->preload) {
    /* Outputs take their fingerprints after `begin_job`, and those must be of what was loaded. */
    if (!self->preload_checked) WEFT_TRY(input_set_check_unchanged(&self->inputs));
    self->preload_checked = true;
    return hdf5_preload_read(&self->preloaded, ctx, self->repeat, &state->held, &state->first_held);
  }

  weft_source_range range;
  uint32_t added = 0;
  WEFT_TRY(input_cursor_find(&self->cursor, &self->inputs, ctx, self->end, weft_batch_room(ctx),
                             weft_batch_byte_limit(ctx), &range));
  if (range.count) WEFT_TRY(weft_add_events(ctx, &range, &added));
  if (added == 0) return WEFT_OK;
  input_cursor_advance(&self->cursor, ctx, added);

  const event_piece *found = &self->cursor.within.found;
  *state = (batch_state){self->cursor.file, *found};
  WEFT_TRY(weft_host_scratch(ctx, found->table_count, &state->piece.tables));
  for (uint32_t t = 0; t < found->table_count; t++) {
    located *own = &state->piece.tables[t];
    *own = found->tables[t];
    WEFT_TRY(keep_for_batch(ctx, &own->starts, added));
    WEFT_TRY(keep_for_batch(ctx, &own->ends, added));
  }
  return WEFT_OK;
}

static weft_status put_table(void *ctx, uint32_t t, uint32_t rows, weft_table **table) {
  const hdf5_source *self = weft_self(ctx);
  return weft_put_table(ctx, self->ports[t], rows, table);
}

static weft_status put_values(void *ctx, uint32_t t, uint32_t column, uint32_t count) {
  const hdf5_source *self = weft_self(ctx);
  return weft_put_table_values(ctx, self->ports[t], column, NULL, count);
}

static weft_status fail_event(void *ctx, uint32_t event) {
  const batch_state *state = weft_state(ctx);
  weft_fail_event(ctx, event, "%s: %s", state->file->identity.path, weft_message());
  return WEFT_OK;
}

static weft_status put_preloaded(const hdf5_source *self, weft_context *ctx,
                                 const batch_state *state) {
  const uint32_t first = state->first_held, count = weft_events_without_ids(ctx).count;
  for (uint32_t t = 0; t < self->port_count; t++)
    WEFT_TRY(hdf5_preload_put(ctx, self->ports[t], &state->held->tables[t], first));
  for (const misfit *it = state->held->misfits; it; it = it->next)
    if (it->event - first < count) weft_fail_event(ctx, it->event - first, "%s", it->cause);
  return WEFT_OK;
}

static uint64_t first_position(weft_context *ctx) {
  return weft_position_after(ctx) - weft_events_without_ids(ctx).count;
}

static weft_status load_piece(const hdf5_source *self, weft_context *ctx, batch_state *state) {
  state->first_position = first_position(ctx);
  for (uint32_t t = 0; t < self->port_count; t++) {
    located *at = &state->piece.tables[t];
    compressed_table *read = NULL;
    if (weft_is_on_device(ctx, self->ports[t]))
      WEFT_TRY(compressed_table_read(ctx, at, state->piece.events, &read));
    at->is_taken = read != NULL;
    if (read && !state->compressed)
      WEFT_TRY(weft_allocate(ctx, true, self->port_count, sizeof(compressed_table *),
                             &state->compressed));
    if (read) state->compressed[t] = read;
  }
  const table_sink sink = {put_table, put_values, fail_event, ctx};
  return piece_load(state->file->open, &state->piece, &sink);
}

static weft_status load(weft_context *ctx) {
  hdf5_source *self = weft_self(ctx);
  batch_state *state = weft_state(ctx);
  if (self->preload) return put_preloaded(self, ctx, state);
  WEFT_TRY(input_acquire(&self->inputs, ctx, state->file));
  /* The file may have been closed and opened again since `read`. */
  const event_file *file = state->file->open;
  for (uint32_t t = 0, next = 0; t < self->mapping.table_count; t++)
    if (!self->mapping.tables[t].unread) state->piece.tables[next++].table = &file->tables[t];
  weft_status status = input_explain(state->file, ctx, load_piece(self, ctx, state));
  input_release(&self->inputs, state->file);
  return status;
}

static weft_status check_inflated(weft_context *ctx) {
  const batch_state *state = weft_state(ctx);
  for (uint32_t t = 0; t < state->piece.table_count; t++)
    if (state->piece.tables[t].is_taken)
      WEFT_TRY(weft_explain(compressed_table_check(state->compressed[t]), "%s",
                            state->file->identity.path));
  return WEFT_OK;
}

static weft_status inflate_tables(weft_context *ctx) {
  const hdf5_source *self = weft_self(ctx);
  const batch_state *state = weft_state(ctx);
  if (!state->compressed) return WEFT_OK;
  const uint32_t first_event = (uint32_t)(first_position(ctx) - state->first_position);
  for (uint32_t t = 0; t < self->port_count; t++)
    if (state->piece.tables[t].is_taken)
      WEFT_TRY(compressed_table_put(state->compressed[t], ctx, self->ports[t], first_event));
  weft_then(ctx, check_inflated);
  return WEFT_OK;
}

static weft_status seek(weft_context *ctx, uint64_t position) {
  hdf5_source *self = weft_self(ctx);
  self->cursor.position = position = WEFT_MIN(position, self->end);
  if (!self->preload) return input_cursor_settle(&self->cursor, &self->inputs, ctx, self->end);
  if (self->end) hdf5_preload_seek(&self->preloaded, position);
  return WEFT_OK;
}

static weft_status tell_end(weft_context *ctx, uint64_t *position) {
  *position = ((const hdf5_source *)weft_self(ctx))->end;
  return WEFT_OK;
}

static void destroy(void *data) {
  hdf5_source *self = data;
  input_cursor_close(&self->cursor, &self->inputs);
  input_set_destroy(&self->inputs);
  arena_clear(&self->preloaded.memory);
  arena_clear(&self->mapping.memory);
}

const weft_module_type hdf5_source_type = {
    .name = "hdf5",
    .help = "Reads HDF5 files, Weft's own or any others, and offers each table under its name.",
    .kind = WEFT_SOURCE,
    .size = sizeof(hdf5_source),
    .fields =
        (const weft_field[]){
            WEFT_FILES(hdf5_source, files,
                       "files and patterns; all must have the columns that the job reads"),
            WEFT_PARAM(hdf5_source, tables,
                       "the names of those to read from Weft's own files; or a map that describes "
                       "them, which `weft inspect FILE --source` writes",
                       .optional = true),
            WEFT_PARAM(hdf5_source, ids, "the columns with the ids, such as {event: info.number}",
                       .optional = true),
            WEFT_PARAM(hdf5_source, max_text, "read all texts at this many bytes", .optional = true,
                       .min = 1, .max = LARGEST_MAX_TEXT),
            WEFT_PARAM(hdf5_source, repeat, "how many times to read the files; 1 if left out",
                       .optional = true, .min = 1),
            WEFT_PARAM(hdf5_source, preload, "read and decode the files before the first event",
                       .fallback = "false", .untracked = true),
            {0},
        },
    .state_size = sizeof(batch_state),
    .can_reload = true,
    .create = create,
    .prune = prune,
    .begin_job = begin_job,
    .end_job = end_job,
    .read = read_batch,
    .load = load,
    .device.produce = inflate_tables,
    .seek = seek,
    .tell_end = tell_end,
    .destroy = destroy,
};
