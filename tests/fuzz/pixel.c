/* Unpacks and clusters the input on cpu and on sim, which run different code and must agree.
 * The input is a list of fragments: a byte to add to the FED id, a byte that counts 64-bit words,
 * and those words. When the FED id has passed the pixel FEDs, another event begins. */
#include "conditions/gains.h"
#include "detector.h"
#include "fuzz.h"

#include <unistd.h>
#include <weft/harness.h>
#include <weft/raw.h>
#include <weft/weft.h>

enum { MOST_FRAGMENTS = 64, MOST_WORDS = 4096 };

typedef struct {
  uint32_t offsets[MOST_FRAGMENTS + 2], start[MOST_FRAGMENTS], length[MOST_FRAGMENTS];
  uint16_t fed[MOST_FRAGMENTS];
  uint32_t words[MOST_WORDS];
} raw_arrays;

static raw_fragments cut_up(const uint8_t *data, size_t size, raw_arrays *to) {
  uint32_t events = 1, rows = 0, words = 0, fed = PIXEL_FIRST_FED - 2;
  for (size_t at = 0; at + 2 <= size && rows < MOST_FRAGMENTS; rows++) {
    uint32_t length = 2 * data[at + 1];
    if (at + 2 + 4 * length > size || words + length > MOST_WORDS) break;
    fed += 1 + data[at];
    if (fed > PIXEL_FIRST_FED + PIXEL_FEDS) {
      to->offsets[events++] = rows;
      fed = PIXEL_FIRST_FED;
    }
    to->fed[rows] = (uint16_t)fed;
    to->start[rows] = words;
    to->length[rows] = length;
    memcpy(to->words + words, data + at + 2, 4 * length);
    words += length;
    at += 2 + 4 * length;
  }
  to->offsets[0] = 0;
  to->offsets[events] = rows;
  return (raw_fragments){
      events, rows, to->offsets, to->fed, {to->words, to->start, to->length, words}};
}

typedef struct {
  weft_harness *unpack, *cluster;
  pixel_digis digis;
  pixel_errors errors;
  pixel_clusters clusters;
  pixel_members members;
} chain;

static weft_status make_harness(const char *name, const char *backend, weft_harness **harness) {
  static weft_registry *registry;
  if (!registry) {
    WEFT_TRY(weft_registry_create(&registry));
    WEFT_TRY(weft_registry_add_builtins(registry));
  }
  const weft_module_type *type;
  WEFT_TRY(weft_registry_find(registry, name, &type));
  WEFT_TRY(weft_harness_create(type, backend, harness));
  return weft_harness_set(*harness, "options.threads", "1");
}

static weft_status provide(const char *type, pixel_bytes bytes, weft_harness **harness) {
  char path[] = "conditions-XXXXXX";
  int file = mkstemp(path);
  REQUIRE(file >= 0 && write(file, bytes.data, bytes.size) == (ssize_t)bytes.size);
  close(file);
  free(bytes.data);
  WEFT_TRY(make_harness(type, "cpu", harness));
  WEFT_TRY(weft_harness_set(*harness, "file", path));
  weft_status status = weft_harness_run(*harness, NULL);
  unlink(path);
  return status;
}

/* All modules share the first one's codes, or copying them would be most of each run. */
static void shrink_gains(pixel_bytes *bytes) {
  pixel_gain_file *file = bytes->data;
  for (int module = 1; module < PIXEL_MODULES; module++) file->ranges[module] = file->ranges[0];
  file->code_bytes = file->ranges[0].end;
  bytes->size = sizeof *file + file->code_bytes;
}

static weft_status make_conditions(pixel_cabling *cabling, pixel_gains *gains) {
  static weft_harness *providers[2]; /* which own the tables */
  pixel_bytes bytes;
  WEFT_TRY(pixel_make_cabling(&bytes));
  WEFT_TRY(provide("pixel_cabling", bytes, &providers[0]));
  WEFT_TRY(pixel_make_gains(1, &bytes));
  shrink_gains(&bytes);
  WEFT_TRY(provide("pixel_gains", bytes, &providers[1]));
  WEFT_TRY(weft_harness_output(providers[0], "map", pixel_cabling, cabling));
  return weft_harness_output(providers[1], "gains", pixel_gains, gains);
}

static weft_status run(chain *self, const char *backend, const raw_fragments *raw) {
  static pixel_cabling cabling;
  static pixel_gains gains;
  if (!cabling.capacity) WEFT_TRY(make_conditions(&cabling, &gains));
  WEFT_TRY(make_harness("pixel_unpack", backend, &self->unpack));
  WEFT_TRY(weft_harness_input(self->unpack, "raw", raw_fragments, raw));
  WEFT_TRY(weft_harness_input(self->unpack, "cabling", pixel_cabling, &cabling));
  WEFT_TRY(weft_harness_run(self->unpack, NULL));
  WEFT_TRY(weft_harness_output(self->unpack, "digis", pixel_digis, &self->digis));
  WEFT_TRY(weft_harness_output(self->unpack, "errors", pixel_errors, &self->errors));

  WEFT_TRY(make_harness("pixel_cluster", backend, &self->cluster));
  WEFT_TRY(weft_harness_input(self->cluster, "digis", pixel_digis, &self->digis));
  WEFT_TRY(weft_harness_input(self->cluster, "gains", pixel_gains, &gains));
  WEFT_TRY(weft_harness_run(self->cluster, NULL));
  WEFT_TRY(weft_harness_output(self->cluster, "clusters", pixel_clusters, &self->clusters));
  return weft_harness_output(self->cluster, "members", pixel_members, &self->members);
}

static bool same_bytes(const void *a, const void *b, size_t bytes) {
  return bytes == 0 || memcmp(a, b, bytes) == 0;
}

#define SAME_COLUMN(type, ...) SAME_COLUMN_NAMED(type, __VA_ARGS__, )
#define SAME_COLUMN_NAMED(type, name, ...)                                                         \
  REQUIRE(same_bytes(a.name, b.name, a.offsets[a.events] * sizeof *a.name));
#define REQUIRE_SAME(table, COLUMNS)                                                               \
  do {                                                                                             \
    pixel_##table a = cpu.table, b = sim.table;                                                    \
    REQUIRE(a.events == raw.events && b.events == raw.events);                                     \
    REQUIRE(same_bytes(a.offsets, b.offsets, (a.events + 1) * sizeof *a.offsets));                 \
    COLUMNS(SAME_COLUMN)                                                                           \
  } while (0)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static raw_arrays arrays;
  raw_fragments raw = cut_up(data, size, &arrays);
  chain cpu = {0}, sim = {0};
  REQUIRE(run(&cpu, "cpu", &raw) == WEFT_OK);
  REQUIRE(run(&sim, "sim", &raw) == WEFT_OK);
  REQUIRE_SAME(digis, PIXEL_DIGI_COLUMNS);
  REQUIRE_SAME(errors, PIXEL_ERROR_COLUMNS);
  REQUIRE_SAME(clusters, PIXEL_CLUSTER_COLUMNS);
  REQUIRE_SAME(members, PIXEL_MEMBER_COLUMNS);
  weft_harness *all[] = {cpu.cluster, cpu.unpack, sim.cluster, sim.unpack};
  for (int i = 0; i < 4; i++) weft_harness_destroy(all[i]);
  return 0;
}
