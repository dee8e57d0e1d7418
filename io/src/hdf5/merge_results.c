/* The /job tables of a merged file: accumulators are summed, and summaries derived again. */
#include "merge.h"

#include "match.h"
#include "results.h"

#include <weft/internal/histograms.h>
#include <weft/internal/tables.h>

static weft_status add_histogram(weft_result *sum, const weft_result *part) {
  if (!part || !part->binning)
    return weft_fail(WEFT_ERROR_DATA, "/histograms/%s is missing", sum->name);
  WEFT_TRY(weft_explain(weft_binnings_match(part->binning, sum->binning),
                        "/histograms/%s has other axes than in the first file", sum->name));
  weft_histograms_add(sum->binning, weft_words_of(&sum->table), weft_words_of(&part->table));
  return WEFT_OK;
}

static weft_status add_table(weft_result *sum, const weft_result *part) {
  const weft_schema *schema = sum->table.schema;
  bool alike = part && !part->binning && part->table.capacity == sum->table.capacity &&
               part->table.schema->column_count == schema->column_count;
  for (uint32_t c = 0; alike && c < schema->column_count; c++) {
    const weft_column *a = &schema->columns[c], *b = &part->table.schema->columns[c];
    alike = strcmp(a->name, b->name) == 0 && weft_columns_alike(a, b) && !a->list;
  }
  if (!alike)
    return weft_fail(WEFT_ERROR_DATA, "/job/%s is missing or has another shape", sum->name);
  if (weft_schema_agrees(part->table.schema, schema) != WEFT_OK)
    return weft_explain(WEFT_ERROR_DATA, "/job/%s", sum->name);
  const char *wrapped = weft_table_add(&sum->table, &part->table);
  if (wrapped)
    return weft_fail(WEFT_ERROR_DATA, "the sum of /job/%s does not fit the type of its column '%s'",
                     sum->name, wrapped);
  return WEFT_OK;
}

static weft_status add_accumulator(weft_result *sum, const weft_result *part) {
  WEFT_TRY(sum->binning ? add_histogram(sum, part) : add_table(sum, part));
  sum->until.position = WEFT_MAX(sum->until.position, part->until.position);
  sum->until.events += part->until.events;
  return WEFT_OK;
}

weft_status merge_add_results(merger *self, const char *path, weft_results theirs) {
  for (uint32_t i = 0; i < theirs.count; i++)
    if (theirs.items[i].binning && !results_find(self->results, theirs.items[i].name))
      return weft_fail(WEFT_ERROR_DATA, "%s: /histograms/%s is not in the first file", path,
                       theirs.items[i].name);
  for (uint32_t i = 0; i < self->results.count; i++) {
    weft_result *sum = &self->results.items[i];
    if (result_is(sum, ROLE_ACCUMULATOR))
      WEFT_TRY(weft_explain(add_accumulator(sum, results_find(theirs, sum->name)), "%s", path));
  }
  return WEFT_OK;
}

static weft_status replace_rows(arena *memory, weft_table *table, const weft_table *by) {
  WEFT_TRY(weft_schema_agrees(by->schema, table->schema));
  return weft_table_clone(memory, by, table->schema, table);
}

static weft_status take_summary(void *data, const char *origin, const weft_table *table) {
  merger *self = data;
  for (uint32_t i = 0; i < self->results.count; i++) {
    weft_result *result = &self->results.items[i];
    if (strcmp(result->origin, origin) == 0)
      WEFT_TRY(weft_explain(replace_rows(&self->memory, &result->table, table), "%s", origin));
  }
  return WEFT_OK;
}

/* The summaries must come from the files and the code that the new file's provenance names. */
static weft_status check_what_was_read(void *data, const weft_provenance *job) {
  merger *self = data;
  weft_stored_inputs inputs = self->first->record->inputs;
  for (const weft_input_file *file = job->files; file < job->files + job->file_count; file++) {
    weft_stored_input now;
    WEFT_TRY(input_fingerprint(file->label, file->path, &now));
    for (const weft_stored_input *was = inputs.items; was < inputs.items + inputs.count; was++)
      if (strcmp(was->label, file->label) == 0 && strcmp(was->path, file->path) == 0 &&
          match_input(was, &now) != WEFT_OK)
        return weft_fail(WEFT_ERROR_DATA,
                         "%s has changed since the job read it; put the old one back to merge",
                         file->path);
  }
  if (strcmp(job->version, self->record.version) != 0)
    WEFT_TRY(warning_add(&self->warnings,
                         "the summaries were derived by Weft %s, and the job ran on %s",
                         job->version, self->record.version));
  weft_stored_inputs plugins;
  WEFT_TRY(plugin_fingerprints(job, &self->memory, &plugins));
  const weft_stored_input *changed = changed_plugin(self->record.plugins, plugins);
  if (!changed) return WEFT_OK;
  return warning_add(
      &self->warnings,
      "the summaries were derived with another build of the plugin %s than the job's",
      changed->path);
}

weft_status merge_derive_summaries(merger *self, const weft_summarizer *summarizer) {
  weft_summary_request request = {self->first->path, self->record.configuration,
                                  .take = take_summary, .check = check_what_was_read, .data = self};
  bool any = false;
  WEFT_TRY(ARENA_NEW(&self->memory, request.sums.items, self->results.count));
  for (uint32_t i = 0; i < self->results.count; i++) {
    const weft_result *result = &self->results.items[i];
    any |= result_is(result, ROLE_SUMMARY);
    if (result_is(result, ROLE_ACCUMULATOR)) request.sums.items[request.sums.count++] = *result;
  }
  if (!any) return WEFT_OK;
  return weft_explain(summarizer->derive(summarizer->data, &request),
                      "cannot derive the job's summaries again");
}
