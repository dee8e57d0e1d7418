#include "overlap.h"

#include "match.h"

/* That a file covers a share of some input. Paths do not tell inputs apart, since one file has
 * many.
 */
typedef struct claim {
  uint64_t input; /* a hash */
  uint32_t shard, shards;
  bool by_time, sampled;
  size_t file; /* rises with each that is added */
  const char *path;
} claim;

static weft_status add(overlap_finder *self, claim added) {
  if (self->count == self->capacity) {
    size_t capacity = 2 * self->capacity + 64;
    claim *claims = reallocarray(self->claims, capacity, sizeof *claims);
    WEFT_TRY(weft_allocated(claims));
    self->claims = claims;
    self->capacity = capacity;
  }
  self->claims[self->count++] = added;
  return WEFT_OK;
}

static bool has_events(const weft_stored_input *input) {
  return input_is_of_source(input) && input->bytes > 0;
}

/* Claims these inputs as one. A checksum of samples cannot be compared with one of a whole file, so
 * a second claim has the modification times in their place. */
static weft_status add_inputs(overlap_finder *self, claim base, weft_stored_inputs inputs) {
  claim by_checksum = base, by_time = base;
  by_time.by_time = true;
  for (const weft_stored_input *it = inputs.items; it < inputs.items + inputs.count; it++) {
    if (!has_events(it)) continue;
    by_checksum.input = input_hash(by_checksum.input, it);
    const uint64_t facts[] = {it->bytes, it->modified};
    by_time.input = record_hash(by_time.input, facts, sizeof facts);
    by_time.sampled |= it->sampled;
  }
  WEFT_TRY(add(self, by_checksum));
  return add(self, by_time);
}

weft_status overlap_add(overlap_finder *self, const weft_record *record, const char *path) {
  const weft_stored_inputs inputs = record->inputs;
  uint32_t event_files = 0;
  for (uint32_t i = 0; i < inputs.count; i++) event_files += has_events(&inputs.items[i]);

  /* Other outputs or settings may have picked other events of the same input. */
  uint64_t output = record_hash(0, record->output, strlen(record->output) + 1);
  claim base = {settings_hash(output, record->settings, event_files ? ANY_SOURCE : SAME_JOB),
                (uint32_t)record->shard, (uint32_t)record->shards, .file = self->count,
                .path = path};
  if (event_files == 0) return add(self, base);
  WEFT_TRY(add_inputs(self, base, inputs));
  /* Which of several files a shard has read is not recorded. */
  if (record->shards > 1 || event_files == 1) return WEFT_OK;
  for (weft_stored_input *it = inputs.items; it < inputs.items + inputs.count; it++)
    if (has_events(it)) WEFT_TRY(add_inputs(self, base, (weft_stored_inputs){1, it}));
  return WEFT_OK;
}

static int order(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}

static int by_input_and_start(const void *first, const void *second) {
  const claim *a = first, *b = second;
  int found = order(a->input, b->input);
  if (!found) found = order((uint64_t)a->shard * b->shards, (uint64_t)b->shard * a->shards);
  return found ? found : order(a->file, b->file);
}

/* `a` starts no later than `b`. */
static bool overlap(const claim *a, const claim *b) {
  if (a->input != b->input || a->file == b->file) return false;
  if (a->by_time && a->sampled == b->sampled) return false; /* the checksums decide */
  return (uint64_t)b->shard * a->shards < ((uint64_t)a->shard + 1) * b->shards;
}

bool overlap_find(overlap_finder *self, const char *paths[2]) {
  if (self->count == 0) return false;
  qsort(self->claims, self->count, sizeof *self->claims, by_input_and_start);
  for (const claim *it = self->claims; it + 1 < self->claims + self->count; it++) {
    if (!overlap(it, it + 1)) continue;
    paths[0] = it[0].path;
    paths[1] = it[1].path;
    return true;
  }
  return false;
}

void overlap_clear(overlap_finder *self) {
  free(self->claims);
  *self = (overlap_finder){0};
}
