/* The record of a running job, with fingerprints of its input files and plugins. */
#include "record.h"

#include "input_file.h"

#include <fcntl.h>
#include <isa-l/crc64.h>
#include <unistd.h>
#include <weft/internal/paths.h>

enum { SAMPLE_BYTES = 4096, MOST_UNSAMPLED = INPUT_SAMPLES * SAMPLE_BYTES };

/* Of the first `input->bytes` of the file, or of samples of those. */
static weft_status checksum(weft_stored_input *input) {
  input->crc32c = 0;
  if (input->bytes == 0) return WEFT_OK; /* or a pipe, which can be read only once */
  int descriptor = open(input->path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return weft_fail_errno(WEFT_ERROR_IO, "%s: it cannot be opened", input->path);
  weft_status status = input_checksum(descriptor, input->bytes,
                                      input->sampled ? SAMPLE_BYTES : input->bytes, &input->crc32c);
  close(descriptor);
  return weft_explain(status, "%s", input->path);
}

static weft_status measure(const char *label, const char *path, weft_stored_input *input) {
  struct stat facts;
  if (stat(path, &facts) != 0) return weft_fail_errno(WEFT_ERROR_IO, "%s", path);
  weft_file_stamp now = weft_stamp_of(&facts);
  *input = (weft_stored_input){label, path, S_ISREG(facts.st_mode) ? now.size : 0, now.modified};
  return WEFT_OK;
}

weft_status input_fingerprint(const char *label, const char *path, weft_stored_input *input) {
  WEFT_TRY(measure(label, path, input));
  return checksum(input);
}

weft_status plugin_fingerprints(const weft_provenance *job, arena *memory,
                                weft_stored_inputs *plugins) {
  plugins->count = job->plugins.count;
  WEFT_TRY(ARENA_NEW(memory, plugins->items, plugins->count));
  for (uint32_t i = 0; i < plugins->count; i++)
    WEFT_TRY(input_fingerprint("plugin", job->plugins.items[i], &plugins->items[i]));
  return WEFT_OK;
}

uint64_t record_hash(uint64_t hash, const void *bytes, size_t count) {
  return crc64_ecma_refl(hash, bytes, count);
}

uint64_t input_hash(uint64_t hash, const weft_stored_input *input) {
  const uint64_t facts[] = {input->bytes, input->crc32c};
  return record_hash(hash, facts, sizeof facts);
}

weft_status input_begins_with(const char *path, const weft_stored_input *was, bool *same) {
  weft_stored_input start = *was;
  start.path = path;
  start.sampled = was->sampled && was->bytes > MOST_UNSAMPLED;
  WEFT_TRY(checksum(&start));
  *same = start.crc32c == was->crc32c;
  return WEFT_OK;
}

static weft_status fingerprint_inputs(const weft_provenance *job, weft_stored_input *inputs) {
  uint64_t event_bytes = 0;
  for (uint32_t i = 0; i < job->file_count; i++) {
    WEFT_TRY(measure(job->files[i].label, job->files[i].path, &inputs[i]));
    if (job->files[i].of_source) event_bytes += inputs[i].bytes;
  }
  bool sample = job->options.shards > 1 || event_bytes > MOST_CHECKED_WHOLE;
  for (uint32_t i = 0; i < job->file_count; i++) {
    inputs[i].sampled = sample && job->files[i].of_source && inputs[i].bytes > MOST_UNSAMPLED;
    WEFT_TRY(checksum(&inputs[i]));
  }
  return WEFT_OK;
}

weft_status warnings_of_job(const weft_context *ctx, arena *memory, weft_texts *warnings) {
  uint32_t count = 0;
  while (weft_warning_at(ctx, count)) count++;
  const char **items;
  WEFT_TRY(ARENA_NEW(memory, items, count));
  for (uint32_t i = 0; i < count; i++) items[i] = weft_warning_at(ctx, i);
  *warnings = (weft_texts){count, items};
  return WEFT_OK;
}

weft_status record_of_job(const weft_context *ctx, arena *memory, weft_record *record) {
  const weft_provenance *job = weft_provenance_of(ctx);
  *record = (weft_record){
      .version = job->version,
      .configuration = job->configuration,
      .settings = job->settings,
      .output = weft_label(ctx),
      .backend = job->backend,
      .backend_reason = job->backend_reason,
      .devices = job->devices,
      .history = "",
      .shard = job->options.shard,
      .shards = WEFT_MAX(job->options.shards, 1),
      .max_events = job->max_events,
      .inputs.count = job->file_count,
  };
  WEFT_TRY(ARENA_NEW(memory, record->inputs.items, job->file_count));
  WEFT_TRY(plugin_fingerprints(job, memory, &record->plugins));
  return fingerprint_inputs(job, record->inputs.items);
}
