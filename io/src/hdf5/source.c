/* The source `hdf5`. An event's position is its number over all files, from 0. */
#include "completeness.h"

#include <string.h>
#include <weft/output.h>
#include <weft/ports.h>
#include <weft/source.h>

/* Batches of this many files can load without opening one again. */
enum { KEPT_OPEN = 8 };

typedef struct {
  input_file identity;
  input_summary summary;
  uint64_t first; /* its first event's position */
  weft_store *store;
  weft_port **ports; /* for each table of `store`, which owns the array; null if it is not read */
  unsigned users;
  bool was_opened;
} input;

typedef struct {
  weft_texts files, tables;
  uint32_t max_text;
  bool all_tables;
  weft_store *model; /* the first file, which the others must match */
  weft_port **ports; /* of its tables; null for those left out */
  input *inputs;
  uint64_t position, end;
  uint32_t current;

  pthread_mutex_t
      mutex; /* guards `oldest_open`, the model's units, and each input from `store` on */
  uint32_t oldest_open;
} hdf5_source;

typedef struct {
  uint32_t file;
  uint64_t first; /* event within it */
  weft_port *loading;
} batch_state;

/* A column of u8 is offered as bools to a module that declares it so. */
static weft_status offer(hdf5_source *self, weft_context *ctx, uint32_t t) {
  const weft_stored_table *table = &self->model->plan.tables[t];
  weft_schema *schema;
  weft_column *columns;
  WEFT_TRY(ARENA_NEW(&self->model->memory, schema, 1));
  WEFT_TRY(ARENA_NEW(&self->model->memory, columns, table->schema.column_count));
  *schema = (weft_schema){table->name, table->schema.column_count, columns};
  for (uint32_t c = 0; c < schema->column_count; c++) {
    columns[c] = table->schema.columns[c];
    const weft_column *wanted = weft_column_wanted(ctx, columns[c].name);
    if (wanted && wanted->boolean && weft_columns_alike(wanted, &columns[c]))
      columns[c].boolean = true;
  }
  return weft_add_output(ctx, table->name, schema, table->extent, &self->ports[t]);
}

static weft_status offer_by_name(hdf5_source *self, weft_context *ctx, const char *name) {
  const layout *plan = &self->model->plan;
  int found = layout_find(plan, name);
  if (found >= 0) return offer(self, ctx, (uint32_t)found);
  weft_nearest nearest = {.name = name};
  for (uint32_t t = 0; t < plan->table_count; t++)
    weft_nearest_offer(&nearest, plan->tables[t].name);
  return weft_fail(WEFT_ERROR_CONFIG, "%s has no table '%s'%s", self->model->path, name,
                   nearest.hint);
}

static weft_status check_unchanged(input *file, const weft_store *store) {
  return weft_explain(input_file_check(&file->identity, store->descriptor), "%s", store->path);
}

static weft_status create(weft_context *ctx) {
  hdf5_source *self = weft_self(ctx);
  pthread_mutex_init(&self->mutex, NULL);
  if (self->files.count == 0) return weft_fail(WEFT_ERROR_CONFIG, "'files' is empty");
  WEFT_TRY(WEFT_NEW(self->inputs, self->files.count));
  WEFT_TRY(store_open(self->files.items[0], self->max_text, &self->model));
  for (uint32_t f = 0; f < self->files.count; f++)
    WEFT_TRY(input_file_look(self->files.items[f], &self->inputs[f].identity));
  WEFT_TRY(check_unchanged(&self->inputs[0], self->model));
  const layout *plan = &self->model->plan;
  WEFT_TRY(WEFT_NEW(self->ports, plan->table_count));
  self->all_tables = !weft_given(ctx, "tables");
  for (uint32_t t = 0; self->all_tables && t < plan->table_count; t++)
    WEFT_TRY(offer(self, ctx, t));
  for (uint32_t i = 0; i < self->tables.count; i++)
    WEFT_TRY(offer_by_name(self, ctx, self->tables.items[i]));
  return WEFT_OK;
}

static void close_idle_before(hdf5_source *self, uint32_t end) {
  for (; self->oldest_open < end && !self->inputs[self->oldest_open].users; self->oldest_open++) {
    weft_store_close(self->inputs[self->oldest_open].store);
    self->inputs[self->oldest_open].store = NULL;
  }
}

/* Files may list their tables in any order. */
static weft_status find_ports(const hdf5_source *self, const weft_store *store, weft_port **ports) {
  const layout *model = &self->model->plan;
  for (uint32_t t = 0; t < model->table_count; t++) {
    if (!self->ports[t]) continue;
    WEFT_TRY(layout_has(&store->plan, &model->tables[t]));
    ports[layout_find(&store->plan, model->tables[t].name)] = self->ports[t];
  }
  for (uint32_t t = 0; self->all_tables && t < store->plan.table_count; t++)
    if (!ports[t])
      return weft_fail(WEFT_ERROR_DATA, "its table '%s' is extra; `tables` picks those to read",
                       store->plan.tables[t].name);
  return WEFT_OK;
}

static weft_status check_input(hdf5_source *self, weft_context *ctx, input *file,
                               weft_store *store) {
  WEFT_TRY(check_unchanged(file, store));
  if (store->events != file->summary.events)
    return weft_fail(WEFT_ERROR_DATA, "%s has changed since the job began", store->path);
  WEFT_TRY(ARENA_NEW(&store->memory, file->ports, store->plan.table_count));
  WEFT_TRY(weft_explain(find_ports(self, store, file->ports), "%s does not match %s", store->path,
                        self->model->path));
  WEFT_TRY(layout_learn_units(&self->model->memory, &self->model->plan, &store->plan));
  if (!file->was_opened) WEFT_TRY(warn_of_contents(ctx, &file->summary, store, file->ports));
  file->was_opened = true;
  return WEFT_OK;
}

static weft_status open_input(hdf5_source *self, weft_context *ctx, uint32_t file) {
  weft_store *store;
  WEFT_TRY(store_open(self->files.items[file], self->max_text, &store));
  weft_status status = check_input(self, ctx, &self->inputs[file], store);
  if (status != WEFT_OK) {
    weft_store_close(store);
    return status;
  }
  if (file > KEPT_OPEN) close_idle_before(self, file - KEPT_OPEN);
  self->oldest_open = WEFT_MIN(self->oldest_open, file);
  self->inputs[file].store = store;
  return WEFT_OK;
}

/* Keeps the input's store open until release(). */
static weft_status acquire(hdf5_source *self, weft_context *ctx, uint32_t file) {
  pthread_mutex_lock(&self->mutex);
  weft_status status = self->inputs[file].store ? WEFT_OK : open_input(self, ctx, file);
  self->inputs[file].users += status == WEFT_OK;
  pthread_mutex_unlock(&self->mutex);
  return status;
}

/* Passes on the status of the work, unless the file has changed, which explains any failure. */
static weft_status release(hdf5_source *self, uint32_t file, weft_status status) {
  weft_status same = check_unchanged(&self->inputs[file], self->inputs[file].store);
  pthread_mutex_lock(&self->mutex);
  self->inputs[file].users--;
  pthread_mutex_unlock(&self->mutex);
  return same != WEFT_OK ? same : status;
}

/* A whole job checks every file's tables now. A shard checks only its own, as it reaches them. */
static weft_status examine_inputs(hdf5_source *self, weft_context *ctx, arena *memory,
                                  input_survey *survey) {
  bool check_all = weft_provenance_of(ctx)->options.shards <= 1;
  input_summary *summaries;
  WEFT_TRY(ARENA_NEW(memory, summaries, self->files.count));
  for (uint32_t f = 0; f < self->files.count; f++) {
    input *file = &self->inputs[f];
    WEFT_TRY(summarize_input(ctx, &file->identity, survey, &file->summary));
    summaries[f] = file->summary;
    file->first = self->end;
    self->end += file->summary.events;
    if (check_all) WEFT_TRY(open_input(self, ctx, f));
  }
  warn_of_inputs(ctx, survey, summaries, self->files.count);
  return WEFT_OK;
}

static weft_status begin_job(weft_context *ctx) {
  hdf5_source *self = weft_self(ctx);
  arena memory = {0};
  input_survey survey = {.passed_on.memory = &memory};
  weft_status status = examine_inputs(self, ctx, &memory, &survey);
  overlap_clear(&survey.overlap);
  arena_clear(&memory);
  close_idle_before(self, self->files.count);
  return status;
}

static weft_status end_job(weft_context *ctx) {
  const hdf5_source *self = weft_self(ctx);
  for (uint32_t f = 0; f < self->files.count; f++)
    input_file_warn_if_grown(&self->inputs[f].identity, ctx);
  return WEFT_OK;
}

static weft_status measure(const input *file, span events, uint64_t *bytes) {
  *bytes = 0;
  for (uint32_t t = 0; t < file->store->plan.table_count; t++) {
    uint64_t of_table = 0;
    if (file->ports[t])
      WEFT_TRY(store_bytes(file->store, t, events.first, events.first + events.count, &of_table));
    *bytes += of_table;
  }
  return WEFT_OK;
}

/* Shortens the span until it is one event or has at most `limit` bytes. It also stops short of
 * damaged offsets, which the job may never reach. */
static weft_status fit(const input *file, uint64_t limit, span *events, uint64_t *bytes) {
  for (;;) {
    weft_status status = measure(file, *events, bytes);
    if (events->count == 1 || (status == WEFT_OK ? *bytes <= limit : status != WEFT_ERROR_DATA))
      return status;
    double share = status == WEFT_OK ? WEFT_MIN((double)limit / (double)*bytes, 0.9) : 0.5;
    events->count = WEFT_MAX((uint64_t)(share * (double)events->count), 1);
  }
}

/* The ids are read in steps, since the batch may end early, at the end of a run or of the job. */
static weft_status add_events(hdf5_source *self, weft_context *ctx, const input *file,
                              uint64_t first) {
  span events = {first, WEFT_MIN(weft_batch_room(ctx), file->store->events - first)};
  uint64_t bytes;
  WEFT_TRY(fit(file, weft_batch_byte_limit(ctx), &events, &bytes));
  weft_event_id ids[1024];
  for (uint32_t done = 0, step = WEFT_COUNT_OF(ids); done < events.count;) {
    uint32_t count = WEFT_MIN(events.count - done, step), added;
    weft_status status = weft_store_ids(file->store, first + done, count, ids);
    if (status == WEFT_ERROR_DATA && count > 1) {
      step = count / 2; /* the events before the damage still count */
      continue;
    }
    if (status != WEFT_OK) return done ? WEFT_OK : status; /* it is met again by the next call */
    weft_source_range range = {.count = count,
                               .ids = ids,
                               .bytes = bytes / events.count * count,
                               .position = self->position};
    WEFT_TRY(weft_add_events(ctx, &range, &added));
    self->position += added;
    done += added;
    if (added < count) break;
  }
  return WEFT_OK;
}

static weft_status read_batch(weft_context *ctx) {
  hdf5_source *self = weft_self(ctx);
  if (self->position >= self->end) return WEFT_OK;
  while (self->position >=
         self->inputs[self->current].first + self->inputs[self->current].summary.events)
    self->current++;
  batch_state *state = weft_state(ctx);
  *state = (batch_state){self->current, self->position - self->inputs[self->current].first};
  WEFT_TRY(acquire(self, ctx, state->file));
  weft_status status = add_events(self, ctx, &self->inputs[state->file], state->first);
  return release(self, state->file, status);
}

static weft_status put_table(void *ctx, uint32_t t, uint32_t events, uint32_t rows,
                             weft_table **table) {
  (void)events;
  (void)t;
  const batch_state *state = weft_state(ctx);
  return weft_put_table(ctx, state->loading, rows, table);
}

static weft_status put_values(void *ctx, uint32_t column, uint32_t count) {
  const batch_state *state = weft_state(ctx);
  return weft_put_table_values(ctx, state->loading, column, NULL, count);
}

static bool is_read(void *ctx, uint32_t column) {
  return weft_column_is_read(((const batch_state *)weft_state(ctx))->loading, column);
}

static weft_status load(weft_context *ctx) {
  hdf5_source *self = weft_self(ctx);
  batch_state *state = weft_state(ctx);
  const table_maker maker = {put_table, put_values, ctx, is_read};
  WEFT_TRY(acquire(self, ctx, state->file));
  input *file = &self->inputs[state->file];
  weft_store *store = file->store;
  weft_status status = WEFT_OK;
  for (uint32_t t = 0; t < store->plan.table_count && status == WEFT_OK; t++) {
    state->loading = file->ports[t];
    if (state->loading)
      status = store_load(store, t, state->first, weft_events_of(ctx).count, &maker);
  }
  return release(self, state->file, status);
}

static weft_status seek(weft_context *ctx, uint64_t position) {
  hdf5_source *self = weft_self(ctx);
  self->position = position;
  self->current = 0;
  return WEFT_OK;
}

static weft_status tell_end(weft_context *ctx, uint64_t *position) {
  *position = ((const hdf5_source *)weft_self(ctx))->end;
  return WEFT_OK;
}

static void destroy(void *data) {
  hdf5_source *self = data;
  if (self->inputs) close_idle_before(self, self->files.count);
  weft_store_close(self->model);
  pthread_mutex_destroy(&self->mutex);
  free(self->inputs);
  free(self->ports);
}

const weft_module_type hdf5_source_type = {
    .name = "hdf5",
    .help = "Reads Weft's own output, and offers each stored table under its name.",
    .kind = WEFT_SOURCE,
    .size = sizeof(hdf5_source),
    .fields =
        (const weft_field[]){
            WEFT_FILES(hdf5_source, files, "files with the same tables"),
            WEFT_PARAM(hdf5_source, tables, "read only these tables", .optional = true),
            WEFT_PARAM(hdf5_source, max_text, "read all texts at this many bytes", .optional = true,
                       .min = 1, .max = 1 << 20),
            {0},
        },
    .state_size = sizeof(batch_state),
    .can_reload = true,
    .create = create,
    .begin_job = begin_job,
    .end_job = end_job,
    .read = read_batch,
    .load = load,
    .seek = seek,
    .tell_end = tell_end,
    .destroy = destroy,
};
