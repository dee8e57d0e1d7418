/* Fingerprints of a job's input files. */
#include "record.h"

#include <fcntl.h>
#include <isa-l/crc.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 20, SAMPLE_BYTES = 4096, SAMPLES = 3 };

/* Beyond this much event data, reading it all would delay the job's start. */
static const uint64_t most_checked_whole = 256000000;

static weft_status add_range(int descriptor, uint64_t from, uint64_t end, uint8_t *block,
                             uint32_t *crc) {
  while (from < end) {
    ssize_t got = pread(descriptor, block, WEFT_MIN(end - from, (uint64_t)BLOCK_BYTES), from);
    if (got < 0) return weft_fail_errno(WEFT_ERROR_IO, "it cannot be read");
    if (got == 0) break;
    *crc = crc32_iscsi(block, got, *crc);
    from += got;
  }
  return WEFT_OK;
}

static weft_status checksum(weft_stored_input *input, uint8_t *block) {
  if (input->bytes == 0) return WEFT_OK; /* or a pipe, which can be read only once */
  int descriptor = open(input->path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return weft_fail_errno(WEFT_ERROR_IO, "it cannot be opened");
  uint32_t crc = ~0u;
  weft_status status =
      input->sampled ? WEFT_OK : add_range(descriptor, 0, input->bytes, block, &crc);
  for (int i = 0; input->sampled && i < SAMPLES && status == WEFT_OK; i++) {
    uint64_t from = (input->bytes - SAMPLE_BYTES) * i / (SAMPLES - 1);
    status = add_range(descriptor, from, from + SAMPLE_BYTES, block, &crc);
  }
  close(descriptor);
  input->crc32c = ~crc;
  return status;
}

static weft_status measure(const weft_input_file *file, weft_stored_input *input) {
  struct stat facts;
  if (stat(file->path, &facts) != 0) return weft_fail_errno(WEFT_ERROR_IO, "%s", file->path);
  *input = (weft_stored_input){file->label, file->path, S_ISREG(facts.st_mode) ? facts.st_size : 0,
                               facts.st_mtim.tv_sec * 1000000000 + facts.st_mtim.tv_nsec};
  return WEFT_OK;
}

static weft_status fingerprint(const weft_provenance *job, weft_stored_input *inputs) {
  uint64_t event_bytes = 0;
  for (uint32_t i = 0; i < job->file_count; i++) {
    WEFT_TRY(measure(&job->files[i], &inputs[i]));
    if (job->files[i].of_source) event_bytes += inputs[i].bytes;
  }
  bool sample = job->options.shards > 1 || event_bytes > most_checked_whole;
  uint8_t *block = malloc(BLOCK_BYTES);
  weft_status status = weft_allocated(block);
  for (uint32_t i = 0; i < job->file_count && status == WEFT_OK; i++) {
    inputs[i].sampled =
        sample && job->files[i].of_source && inputs[i].bytes > SAMPLES * SAMPLE_BYTES;
    status = weft_explain(checksum(&inputs[i], block), "%s", inputs[i].path);
  }
  free(block);
  return status;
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
      .input_count = job->file_count,
  };
  WEFT_TRY(ARENA_NEW(memory, record->inputs, job->file_count));
  return fingerprint(job, record->inputs);
}
