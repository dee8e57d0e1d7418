#include "input_set.h"

#include <fcntl.h>
#include <unistd.h>
#include <weft/output.h>

/* An idle file stays open for at most this many batches, since descriptors are few. */
enum { LONGEST_IDLE = 32 };

weft_status input_set_create(input_set *self, weft_texts paths, mapping *with) {
  self->mapping = with;
  pthread_mutex_init(&self->mutex, NULL);
  WEFT_TRY(WEFT_NEW(self->inputs, paths.count));
  for (; self->count < paths.count; self->count++)
    WEFT_TRY(input_file_look(paths.items[self->count], &self->inputs[self->count].identity));
  return WEFT_OK;
}

static void close_file(input *file) {
  if (file->open) hdf5_file_close(&file->open->file);
  free(file->open);
  file->open = NULL;
}

void input_set_destroy(input_set *self) {
  if (!self->mapping) return;
  for (input *file = self->first_open; file; file = file->next_open) close_file(file);
  pthread_mutex_destroy(&self->mutex);
  free(self->inputs);
}

/* Files may list their tables in any order. */
static weft_status check_own_tables(const mapping *with, hdf5_file *file) {
  weft_texts names;
  WEFT_TRY(check_own_layout(file));
  WEFT_TRY(list_own_tables(file, &names));
  texts_sort(names);
  for (uint32_t t = 0; t < with->table_count; t++)
    if (texts_find(names, with->tables[t].name) < 0)
      return weft_fail(WEFT_ERROR_DATA, "it has no table '%s'", with->tables[t].name);
  for (uint32_t t = 0; with->has_all_tables && names.count > with->table_count && t < names.count;
       t++)
    if (!mapping_table(with, names.items[t]))
      return weft_fail(WEFT_ERROR_DATA, "its table '%s' is extra; `tables` picks those to read",
                       names.items[t]);
  return WEFT_OK;
}

/* Whether an LH5 table's `datatype` names the member that this column is, or lies in. */
static weft_status is_listed(hdf5_file *file, const char *table, const char *column, bool *listed) {
  weft_texts names;
  WEFT_TRY(lh5_members(file, table, &names));
  const char *member = column + strlen(table) + 1;
  const size_t length = strcspn(member, "/");
  *listed = false;
  for (uint32_t i = 0; i < names.count; i++)
    *listed |= strlen(names.items[i]) == length && strncmp(names.items[i], member, length) == 0;
  return WEFT_OK;
}

/* What another program has only put beside the columns of one of Weft's tables may be left. */
static weft_status report_extra_column(weft_context *ctx, event_file *file,
                                       const mapped_table *table, const char *column) {
  const bool of_weft = file->mapping->of_weft;
  bool belongs = true;
  if (of_weft) WEFT_TRY(is_listed(&file->file, table->path, column, &belongs));
  if (belongs)
    return weft_fail(WEFT_ERROR_DATA,
                     "table '%s': its column %s is extra; %s`columns` picks those to keep",
                     table->name, column, of_weft ? "the output's " : "");
  weft_record_warning(ctx,
                      "%s: table '%s' leaves out %s, which the first file lacks; the output's "
                      "`columns` picks those to keep",
                      file->file.path, table->name, column);
  return WEFT_OK;
}

/* A job that stores a whole table would lose a column that the first file lacks. */
static weft_status check_extra_columns(weft_context *ctx, event_file *file,
                                       const file_table *table) {
  const mapped_table *mapped = table->mapped;
  reference_list all = {0};
  if (!mapped->is_whole || !table->shortest) return WEFT_OK;
  WEFT_TRY(columns_within(&file->file, mapped->path, &all));
  const uint64_t rows = mapped->lh5_rows ? table->ends.rows : table->shortest->rows;
  for (uint32_t i = 0; i < all.count; i++) {
    stored_column column;
    if (texts_find(mapped->considered, all.items[i]) < 0 &&
        strcmp(all.items[i], mapped->path) != 0 &&
        column_open(&file->file, all.items[i], 0, &column) == WEFT_OK &&
        column.levels->rows == rows &&
        column_in_table(mapped, all.items[i], &column, &(weft_column){0}) == WEFT_OK)
      WEFT_TRY(report_extra_column(ctx, file, mapped, all.items[i]));
  }
  return WEFT_OK;
}

static weft_status bind(input_set *self, weft_context *ctx, input *file) {
  mapping *with = self->mapping;
  event_file *open = file->open;
  uint64_t committed = UINT64_MAX;
  if (with->of_weft) WEFT_TRY(check_own_tables(with, &open->file));
  if (with->of_weft) WEFT_TRY(read_own_header(open->file.handle, &(int32_t){0}, &committed));
  WEFT_TRY(event_file_bind(open, with, committed));
  for (uint32_t t = 0; file != self->inputs && !file->was_opened && t < with->table_count; t++)
    WEFT_TRY(check_extra_columns(ctx, open, &open->tables[t]));
  return WEFT_OK;
}

static weft_status open_and_bind(input_set *self, weft_context *ctx, input *file) {
  const char *path = file->identity.path;
  WEFT_TRY(WEFT_NEW(file->open, 1));
  WEFT_TRY(weft_explain(hdf5_file_open(&file->open->file, path, &self->policy), "%s", path));
  WEFT_TRY(
      weft_explain(input_file_check(&file->identity, file->open->file.descriptor), "%s", path));
  h5_scope scope; /* so that a read error cannot pass for a difference */
  h5_enter(&scope);
  h5_try(&scope, bind(self, ctx, file));
  weft_status status = h5_leave(&scope);
  if (status == WEFT_ERROR_DATA && file != self->inputs)
    return weft_explain(status, "%s does not match %s", path, self->inputs->identity.path);
  return weft_explain(status == WEFT_OK ? event_file_check_readable(file->open) : status, "%s",
                      path);
}

weft_status input_set_check_first(input_set *self, weft_context *ctx) {
  weft_status status = open_and_bind(self, ctx, self->inputs);
  close_file(self->inputs);
  return status;
}

/* `length` is UINT64_MAX while it is not known. */
static weft_status open_checked(input_set *self, weft_context *ctx, input *file) {
  weft_status status = open_and_bind(self, ctx, file);
  if (status == WEFT_OK && file->length != UINT64_MAX && file->length != file->open->length)
    status = weft_fail(WEFT_ERROR_DATA, "%s has changed since the job began", file->identity.path);
  if (status == WEFT_OK && !file->was_opened)
    status = warn_of_contents(ctx, &file->summary, file->open);
  file->was_opened |= status == WEFT_OK;
  if (status != WEFT_OK) close_file(file);
  return status;
}

/* A whole job checks every file's tables now. A shard needs only their lengths, which Weft's own
 * files tell without that. */
static weft_status measure(input_set *self, weft_context *ctx, arena *memory,
                           input_survey *survey) {
  const bool checks_all = weft_provenance_of(ctx)->options.shards <= 1;
  input_summary *summaries;
  WEFT_TRY(ARENA_NEW(memory, summaries, self->count));
  for (uint32_t f = 0; f < self->count; f++) {
    input *file = &self->inputs[f];
    WEFT_TRY(summarize_input(ctx, &file->identity, survey, &file->summary));
    summaries[f] = file->summary;
    file->length = self->mapping->of_weft ? file->summary.events : UINT64_MAX;
    if (checks_all || file->length == UINT64_MAX) {
      WEFT_TRY(open_checked(self, ctx, file));
      file->length = file->open->length;
      close_file(file);
    }
    file->first = self->length;
    if (__builtin_add_overflow(self->length, file->length, &self->length))
      return weft_fail(WEFT_ERROR_DATA, "%s: the input has more than 2^64 events",
                       file->identity.path);
  }
  warn_of_inputs(ctx, survey, summaries, self->count);
  return WEFT_OK;
}

weft_status input_set_measure(input_set *self, weft_context *ctx) {
  arena memory = {0};
  input_survey survey = {.passed_on.memory = &memory};
  weft_status status = measure(self, ctx, &memory, &survey);
  overlap_clear(&survey.overlap);
  arena_clear(&memory);
  return status;
}

weft_status input_set_check_unchanged(input_set *self) {
  for (input *file = self->inputs; file < self->inputs + self->count; file++) {
    const int descriptor = open(file->identity.path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return weft_fail_errno(WEFT_ERROR_IO, "%s", file->identity.path);
    weft_status status = input_file_check(&file->identity, descriptor);
    close(descriptor);
    WEFT_TRY(weft_explain(status, "%s", file->identity.path));
  }
  return WEFT_OK;
}

input *input_at(const input_set *self, uint64_t position) {
  uint32_t low = 0, high = self->count;
  while (high - low > 1) {
    const uint32_t middle = low + (high - low) / 2;
    *(self->inputs[middle].first <= position ? &low : &high) = middle;
  }
  return &self->inputs[low];
}

static void close_idle(input_set *self) {
  const uint64_t idle = WEFT_MIN(self->policy.in_flight, LONGEST_IDLE);
  for (input **link = &self->first_open, *file; (file = *link);) {
    if (file->users || file->used_in + idle > self->policy.batch) {
      link = &file->next_open;
      continue;
    }
    *link = file->next_open;
    close_file(file);
  }
}

weft_status input_acquire(input_set *self, weft_context *ctx, input *file) {
  weft_status status = WEFT_OK;
  pthread_mutex_lock(&self->mutex);
  if (!file->open && (status = open_checked(self, ctx, file)) == WEFT_OK) {
    file->next_open = self->first_open;
    self->first_open = file;
  }
  file->users += status == WEFT_OK;
  close_idle(self);
  pthread_mutex_unlock(&self->mutex);
  return status;
}

void input_release(input_set *self, input *file) {
  pthread_mutex_lock(&self->mutex);
  file->users--;
  file->used_in = self->policy.batch;
  pthread_mutex_unlock(&self->mutex);
}

weft_status input_explain(input *file, weft_context *ctx, weft_status status) {
  hdf5_file *open = &file->open->file;
  const char *unwritten = open->unwritten ? atomic_exchange(&open->unwritten, NULL) : NULL;
  if (unwritten)
    weft_record_warning(ctx, "%s: parts of %s were never written, and are read as its fill value",
                        open->path, unwritten);
  weft_status same = input_file_check(&file->identity, open->descriptor);
  return weft_explain(same != WEFT_OK ? same : status, "%s", open->path);
}
