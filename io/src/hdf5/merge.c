/* Joining the shards of a job. */
#include "copy.h"
#include "match.h"
#include "results.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <weft/internal/summarize.h>
#include <weft/internal/tables.h>

typedef struct {
  arena memory;
  output_lock names;
  weft_store *model; /* shard 0, in whose accumulators the others are summed */
  weft_record record;
  char *history; /* the record's, which grows with each shard */
  weft_results results;
  uint32_t count;
  const char **paths; /* in input order */
} merger;

static weft_status check_finished(weft_store *shard, const weft_record **record) {
  WEFT_TRY(required_record(shard, record));
  if ((*record)->finished && !shard->unclosed) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "%s is unfinished; its job with --resume finishes it",
                   shard->path);
}

/* A shard that is left over from a trial must not pass for its whole range. */
static weft_status check_not_cut(weft_store *shard, const weft_record *own,
                                 const weft_record *other) {
  weft_commit last;
  uint64_t commits, limit = own->max_events;
  WEFT_TRY(weft_store_last_commit(shard, &last, &commits));
  if (last.read < limit || other->max_events <= limit) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA,
                   "%s ended at max_events %" PRIu64 "; its job with --resume goes on", shard->path,
                   limit);
}

static weft_status match(weft_store *first, const weft_record *was, weft_store *shard,
                         const weft_record *is) {
  if (is->shards != was->shards)
    return weft_fail(WEFT_ERROR_DATA, "it is one of %" PRId64 " shards, not of %" PRId64,
                     is->shards, was->shards);
  warning_list warnings = {&shard->memory};
  if (match_processing(is, was, SAME_JOB, &warnings) || match_input_count(is->inputs, was->inputs))
    return WEFT_ERROR_DATA;
  for (uint32_t i = 0; i < is->inputs.count; i++)
    if (match_input(&is->inputs.items[i], &was->inputs.items[i])) return WEFT_ERROR_DATA;
  WEFT_TRY(check_not_cut(first, was, is));
  WEFT_TRY(check_not_cut(shard, is, was));
  return layout_match(&first->plan, &shard->plan);
}

/* Notes the number of `given.items[i]` in `numbers`, which has those before it. */
static weft_status check_shard(weft_store *first, weft_store *shard, weft_texts given, uint32_t i,
                               int64_t *numbers) {
  const weft_record *was, *is;
  WEFT_TRY(check_finished(first, &was));
  WEFT_TRY(check_finished(shard, &is));
  if (is->shards == 1 && given.count > 1)
    return weft_fail(WEFT_ERROR_DATA,
                     "%s is a whole job's output, not a shard; to join such files, run a job "
                     "with the source 'hdf5'",
                     shard->path);
  WEFT_TRY(
      weft_explain(match(first, was, shard, is), "%s does not match %s", shard->path, first->path));
  numbers[i] = is->shard;
  for (uint32_t before = 0; before < i; before++)
    if (numbers[before] == is->shard)
      return weft_fail(WEFT_ERROR_DATA, "shard %" PRId64 " is given twice: as %s and as %s",
                       is->shard, given.items[before], shard->path);
  return WEFT_OK;
}

static weft_status put_in_order(merger *self, weft_store *first, weft_texts given) {
  int64_t *numbers;
  WEFT_TRY(ARENA_NEW(&self->memory, numbers, given.count));
  WEFT_TRY(ARENA_NEW(&self->memory, self->paths, given.count + 1));
  for (uint32_t i = 0; i < given.count; i++) {
    if (same_file(given.items[i], self->names.name))
      return weft_fail(WEFT_ERROR_CONFIG, "%s is also one of the shards", self->names.name);
    weft_store *shard;
    WEFT_TRY(weft_store_open(given.items[i], &shard));
    weft_status status = check_shard(first, shard, given, i, numbers);
    weft_store_close(shard);
    WEFT_TRY(status);
    if (numbers[i] < given.count) self->paths[numbers[i]] = given.items[i];
  }
  while (self->paths[self->count]) self->count++;
  if (self->count == first->record->shards) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "shard %u of %" PRId64 " is missing", self->count,
                   first->record->shards);
}

static weft_status add_accumulator(weft_result *sum, const weft_result *part) {
  const weft_schema *schema = sum->table.schema;
  bool alike = part && part->table.capacity == sum->table.capacity &&
               part->table.schema->column_count == schema->column_count;
  for (uint32_t c = 0; alike && c < schema->column_count; c++) {
    const weft_column *a = &schema->columns[c], *b = &part->table.schema->columns[c];
    alike = strcmp(a->name, b->name) == 0 && a->type == b->type && !a->list && !b->list;
  }
  if (!alike)
    return weft_fail(WEFT_ERROR_DATA, "/job/%s is missing or has another shape", sum->name);
  const char *wrapped = weft_table_add(&sum->table, &part->table);
  if (wrapped)
    return weft_fail(WEFT_ERROR_DATA, "the sum of /job/%s does not fit the type of its column '%s'",
                     sum->name, wrapped);
  sum->until.position = WEFT_MAX(sum->until.position, part->until.position);
  sum->until.events += part->until.events;
  return WEFT_OK;
}

static weft_status add_history(merger *self, weft_store *shard, uint32_t number) {
  const weft_record *record;
  WEFT_TRY(required_record(shard, &record));
  char what[32], *longer;
  snprintf(what, sizeof what, "shard %u", number);
  const char *lines = record_history(&shard->memory, record, what);
  WEFT_TRY(weft_allocated(lines && asprintf(&longer, "%s%s", self->record.history, lines) >= 0));
  free(self->history);
  self->record.history = self->history = longer;
  return WEFT_OK;
}

static weft_status add_results(merger *self, weft_store *shard) {
  weft_results part;
  WEFT_TRY(weft_store_results(shard, &part));
  for (uint32_t i = 0; i < self->results.count; i++) {
    weft_result *sum = &self->results.items[i];
    if (result_is(sum, ROLE_ACCUMULATOR))
      WEFT_TRY(
          weft_explain(add_accumulator(sum, results_find(part, sum->name)), "%s", shard->path));
  }
  return WEFT_OK;
}

static weft_status sum_shards(merger *self) {
  const weft_record *record;
  WEFT_TRY(weft_store_open(self->paths[0], &self->model));
  WEFT_TRY(required_record(self->model, &record));
  WEFT_TRY(weft_store_results(self->model, &self->results));
  self->record = *record;
  self->record.shards = 1;
  self->record.history = "";
  for (uint32_t i = 0; i < self->count; i++) {
    weft_store *shard;
    WEFT_TRY(weft_store_open(self->paths[i], &shard));
    weft_status status = add_history(self, shard, i);
    if (status == WEFT_OK && i > 0) status = add_results(self, shard);
    weft_store_close(shard);
    WEFT_TRY(status);
  }
  return WEFT_OK;
}

static weft_status duplicate(arena *memory, const void *from, size_t bytes, void *pointer) {
  void *copy = arena_alloc(memory, bytes, 1);
  WEFT_TRY(weft_allocated(copy));
  if (bytes) memcpy(copy, from, bytes);
  memcpy(pointer, &copy, sizeof copy);
  return WEFT_OK;
}

static weft_status replace_rows(arena *memory, weft_table *table, const weft_table *by) {
  WEFT_TRY(weft_schema_fits(by->schema, table->schema));
  uint32_t rows = table->capacity = by->capacity;
  for (uint32_t c = 0; c < table->schema->column_count; c++) {
    const weft_column *column = &table->schema->columns[c];
    weft_column_data *data = &table->columns[c];
    *data = by->columns[weft_schema_find(by->schema, column->name)];
    size_t values = column->list ? data->capacity : rows;
    WEFT_TRY(duplicate(memory, data->values, values * weft_type_size(column->type), &data->values));
    if (!column->list) continue;
    WEFT_TRY(duplicate(memory, data->start, rows * sizeof *data->start, &data->start));
    WEFT_TRY(duplicate(memory, data->length, rows * sizeof *data->length, &data->length));
  }
  return WEFT_OK;
}

static weft_status take_summary(void *data, const weft_named_table *summary) {
  merger *self = data;
  for (uint32_t i = 0; i < self->results.count; i++) {
    weft_result *result = &self->results.items[i];
    if (strcmp(result->origin, summary->origin) == 0)
      WEFT_TRY(weft_explain(replace_rows(&self->memory, &result->table, summary->table), "%s",
                            summary->origin));
  }
  return WEFT_OK;
}

static weft_status derive_summaries(merger *self, const weft_registry *registry) {
  weft_named_table *sums;
  uint32_t count = 0;
  bool any = false;
  WEFT_TRY(ARENA_NEW(&self->memory, sums, self->results.count));
  for (uint32_t i = 0; i < self->results.count; i++) {
    const weft_result *result = &self->results.items[i];
    any |= result_is(result, ROLE_SUMMARY);
    if (result_is(result, ROLE_ACCUMULATOR))
      sums[count++] = (weft_named_table){result->origin, &result->table};
  }
  if (!any) return WEFT_OK;
  weft_config *config = NULL;
  weft_status status = weft_config_parse(self->model->path, self->record.configuration, &config);
  if (status == WEFT_OK) status = weft_summarize(registry, config, sums, count, take_summary, self);
  weft_config_destroy(config);
  return weft_explain(status, "cannot derive the job's summaries again");
}

static weft_status copy_shard(const char *path, appender *out, weft_commit *total) {
  weft_store *shard;
  uint64_t whole;
  WEFT_TRY(weft_store_open(path, &shard));
  weft_status status = copy_commits(shard, store_commit_count(shard), out, total, &whole);
  weft_store_close(shard);
  return status;
}

static weft_status write_merged(merger *self, weft_commit *total) {
  const output_lock *names = &self->names;
  new_file file = {names, names->name, &self->model->plan, store_storage(self->model),
                   &self->record};
  appender *out;
  WEFT_TRY(new_file_open(&file, &out));
  *total = (weft_commit){0};
  weft_error error = {0};
  for (uint32_t i = 0; i < self->count && error.status == WEFT_OK; i++)
    weft_error_keep(&error, copy_shard(self->paths[i], out, total));
  weft_error_keep(&error, appender_close(out));
  WEFT_TRY(weft_error_raise(&error));
  WEFT_TRY(weft_explain(results_append(names->scratch, self->results, file.options.compress, true),
                        "cannot write %s", names->name));
  return output_lock_publish(names, names->scratch);
}

static weft_status check_shards(merger *self, weft_texts given, const char *out, bool force) {
  if (given.count == 0) return weft_fail(WEFT_ERROR_CONFIG, "there are no shards to merge");
  WEFT_TRY(output_lock_take(&self->names, &self->memory, out));
  WEFT_TRY(output_lock_check_free(&self->names, force));
  weft_store *first;
  WEFT_TRY(weft_store_open(given.items[0], &first));
  weft_status status = put_in_order(self, first, given);
  weft_store_close(first);
  return status;
}

weft_status weft_merge(const weft_registry *registry, weft_texts shards, const char *out,
                       bool force, weft_commit *total) {
  merger self = {0};
  weft_status status = check_shards(&self, shards, out, force);
  if (status == WEFT_OK) status = sum_shards(&self);
  if (status == WEFT_OK) status = derive_summaries(&self, registry);
  if (status == WEFT_OK) status = write_merged(&self, total);
  output_lock_release(&self.names);
  weft_store_close(self.model);
  free(self.history);
  arena_clear(&self.memory);
  return status;
}
