/* pixel_cluster in every form, against the reference. */
#include "fixture.h"
#include "reference.h"

#include <conditions/gains.h>

enum { MAX_EVENTS = 2500, MAX_DIGIS = 320000 };

static const reference_settings run2 = {{50, 47}, {-670, -60}, {2000, 4000}};
static const reference_settings run3 = {{1, 1}, {0, 0}, {4000, 4000}};

typedef struct sample {
  uint64_t random;
  pixel_bytes gain_file;
  pixel_digis_out digis;
  uint32_t count;
  pixel_members_out members; /* as expected */
  pixel_clusters_out clusters;
} sample;

static uint32_t below(sample *self, uint32_t limit) {
  return pixel_random_below(&self->random, limit);
}

static sample make_sample(uint64_t seed) {
  sample self = {seed, fixture_gains()};
  fixture_new(self.digis.offsets, MAX_EVENTS + 1);
  fixture_new(self.digis.module, MAX_DIGIS);
  fixture_new(self.digis.row, MAX_DIGIS);
  fixture_new(self.digis.col, MAX_DIGIS);
  fixture_new(self.digis.adc, MAX_DIGIS);
  fixture_new(self.members.charge, MAX_DIGIS);
  fixture_new(self.members.cluster, MAX_DIGIS);
  fixture_new(self.clusters.offsets, MAX_EVENTS + 1);
  fixture_new(self.clusters.module, MAX_DIGIS);
  fixture_new(self.clusters.size, MAX_DIGIS);
  fixture_new(self.clusters.charge, MAX_DIGIS);
  fixture_new(self.clusters.x, MAX_DIGIS);
  fixture_new(self.clusters.y, MAX_DIGIS);
  return self;
}

/* Any codes, some of them dead or noisy, in blocks of 7 rows and in ranges that overlap. */
static void scramble_gains(sample *self) {
  pixel_gain_file *file = self->gain_file.data;
  file->rows_per_block = 7;
  file->min_gain = 0.3f;
  for (uint32_t i = 0; i < file->code_bytes; i++)
    file->codes[i] = (uint8_t)(below(self, 30) ? below(self, 120) : 254 + below(self, 2));
  for (uint32_t module = 0; module < PIXEL_MODULES; module++) {
    const uint32_t columns = PIXEL_COLS + below(self, 3), bytes = columns * (46 + below(self, 3));
    const uint32_t begin = module % 2 ? below(self, 3000000) : file->code_bytes - bytes;
    file->ranges[module] = (pixel_gain_range){begin, begin + bytes, (int32_t)columns};
  }
}

static void add_event(sample *self, const pixel_hit *hits, uint32_t count) {
  assert_true(self->count + count <= MAX_DIGIS);
  for (uint32_t i = 0; i < count; i++, self->count++) {
    self->digis.module[self->count] = hits[i].module;
    self->digis.row[self->count] = hits[i].row;
    self->digis.col[self->count] = hits[i].col;
    self->digis.adc[self->count] = hits[i].adc;
  }
  self->digis.offsets[++self->digis.events] = self->count;
}

static void add_generated(sample *self, pixel_pattern pattern, uint32_t digis, bool shuffle) {
  const pixel_sample kind = {.seed = self->random,
                             .occupancy = (double)digis / PIXEL_USUAL_DIGIS,
                             .pattern = pattern,
                             .shuffle = shuffle};
  pixel_hit *hits;
  fixture_new(hits, pixel_hit_limit(&kind));
  add_event(self, hits, pixel_make_hits(&kind, self->digis.events, hits));
}

/* A crowded patch of a module, often at its edge, in which pixels repeat by chance. A few digis, or
 * all, lie outside the detector. */
static void draw_patch(sample *self, uint32_t module, pixel_hit *hits, uint32_t count) {
  uint32_t side = 2;
  while (side < PIXEL_ROWS && side * side < count * (1 + module % 8)) side++;
  const uint32_t row = below(self, 3) * (PIXEL_ROWS - side) / 2;
  const uint32_t col = below(self, 3) * (PIXEL_COLS - side) / 2;
  for (uint32_t i = 0; i < count; i++) {
    hits[i] = (pixel_hit){.module = module,
                          .row = row + below(self, side),
                          .col = col + below(self, side),
                          .adc = below(self, 256)};
    if (below(self, 100) == 0) hits[i].row = PIXEL_ROWS + (below(self, 2) ? below(self, 96) : 0);
    if (below(self, 100) == 0) hits[i].col = PIXEL_COLS + (below(self, 2) ? below(self, 65000) : 0);
  }
}

static void add_patches(sample *self, uint32_t patches, uint32_t largest, bool interleave) {
  static pixel_hit hits[MAX_DIGIS];
  uint32_t count = 0, module = below(self, 2) ? 90 : below(self, PIXEL_MODULES + 10);
  for (; patches > 0; patches--, module += 1 + (below(self, 50) ? 0 : below(self, 1000))) {
    const uint32_t size = 1 + below(self, below(self, 10) ? 1 + largest / 20 : largest);
    draw_patch(self, module, hits + count, size);
    count += size;
  }
  for (int swaps = 0; interleave && count > 0 && swaps < 3; swaps++) {
    pixel_hit *a = &hits[below(self, count)], *b = &hits[below(self, count)], held = *a;
    *a = *b;
    *b = held;
  }
  add_event(self, hits, count);
}

static void check(weft_harness *harness, const void *data) {
  const sample *expected = data;
  const uint32_t events = expected->digis.events;
  pixel_members members;
  pixel_clusters clusters;
  assert_ok(weft_harness_output(harness, "members", pixel_members, &members));
  assert_ok(weft_harness_output(harness, "clusters", pixel_clusters, &clusters));
  assert_int_equal(members.events, events);
  assert_column(members, expected->digis, offsets, events + 1);
  assert_column(members, expected->members, charge, expected->count);
  assert_column(members, expected->members, cluster, expected->count);
  assert_column(clusters, expected->clusters, offsets, events + 1);
  assert_column(clusters, expected->clusters, module, clusters.offsets[events]);
  assert_column(clusters, expected->clusters, size, clusters.offsets[events]);
  assert_column(clusters, expected->clusters, charge, clusters.offsets[events]);
  assert_column(clusters, expected->clusters, x, clusters.offsets[events]);
  assert_column(clusters, expected->clusters, y, clusters.offsets[events]);
}

/* `parameters` are keys and values in turn, ended by null, and should come to `settings`. */
static void check_all_forms(sample *self, reference_settings settings,
                            const char *const *parameters) {
  const pixel_digis_out out = self->digis;
  const pixel_digis digis = {out.events, self->count, out.offsets, out.module,
                             out.row,    out.col,     out.adc};
  reference_cluster(self->gain_file.data, settings, &digis, &self->members, &self->clusters);
  assert_true(self->clusters.offsets[digis.events] > 0);

  const weft_module_type *type;
  weft_harness *provider, *harness;
  pixel_gains gains;
  assert_ok(weft_registry_find(fixture_registry(), "pixel_gains", &type));
  assert_ok(weft_harness_create(type, "cpu", &provider));
  assert_ok(weft_harness_set(provider, "file", fixture_file(self->gain_file)));
  assert_ok(weft_harness_run(provider, NULL));
  assert_ok(weft_harness_output(provider, "gains", pixel_gains, &gains));
  for (uint32_t form = 0; (harness = fixture_form("pixel_cluster", form)); form++) {
    for (const char *const *key = parameters; key && *key; key += 2)
      assert_ok(weft_harness_set(harness, key[0], key[1]));
    assert_ok(weft_harness_input(harness, "digis", pixel_digis, &digis));
    assert_ok(weft_harness_input(harness, "gains", pixel_gains, &gains));
    fixture_run(harness, check, self);
    weft_harness_destroy(harness);
  }
  weft_harness_destroy(provider);
}

static void usual_events_equal_the_reference(void **state) {
  (void)state;
  static const uint32_t sizes[] = {0, 1, 31, 32, 33, 1025, 0, 36000, 5000};
  sample self = make_sample(1);
  for (size_t i = 0; i < 2 * sizeof sizes / sizeof *sizes; i++)
    add_generated(&self, PIXEL_CLUSTERS, sizes[i / 2], i % 2);
  check_all_forms(&self, run2, NULL);
}

/* Sizes around a device's tile and its local memory, and whole modules. */
static void extreme_events_equal_the_reference(void **state) {
  (void)state;
  static const uint32_t sizes[] = {1, 1023, 1024, 1025, 2048, 2049};
  sample self = make_sample(2);
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
    for (pixel_pattern pattern = PIXEL_LIT; pattern <= PIXEL_REPEATED; pattern++)
      add_generated(&self, pattern, sizes[i], i % 2);
  add_generated(&self, PIXEL_LIT, PIXEL_ROWS * PIXEL_COLS + 100, false);
  add_generated(&self, PIXEL_SNAKE, 33488, false);
  add_generated(&self, PIXEL_SNAKE, 40000, true);
  add_generated(&self, PIXEL_REPEATED, 5000, false);
  reference_settings loud = run2;
  loud.offset[0] = 70000;
  check_all_forms(&self, loud, (const char *[]){"layer1_offset", "70000", NULL});
  assert_int_equal(self.clusters.charge[self.clusters.offsets[18]], UINT32_MAX);
}

static sample make_damaged(uint64_t seed) {
  sample self = make_sample(seed);
  scramble_gains(&self);
  for (int event = 0; event < 12; event++) add_patches(&self, below(&self, 30), 3000, event % 2);
  return self;
}

static void damaged_events_equal_the_reference(void **state) {
  (void)state;
  sample self = make_damaged(3);
  check_all_forms(&self, run2, (const char *[]){"preset", "run2", NULL});
}

static void the_run3_preset_equals_the_reference(void **state) {
  (void)state;
  sample self = make_damaged(4);
  check_all_forms(&self, run3, (const char *[]){"preset", "run3", NULL});
}

static void each_parameter_overrides_the_preset(void **state) {
  (void)state;
  sample self = make_damaged(5);
  check_all_forms(&self, (reference_settings){{-3.25f, 20.7f}, {900.5f, 0}, {0, 30000}},
                  (const char *[]){"layer1_factor", "-3.25", "layer1_offset", "900.5",
                                   "layer1_threshold", "0", "factor", "20.7", "offset", "0",
                                   "threshold", "30000", NULL});
}

/* More tiles than groups, so that a group takes several. */
static void many_small_events_equal_the_reference(void **state) {
  (void)state;
  sample self = make_sample(6);
  for (int event = 0; event < 2200; event++) add_patches(&self, below(&self, 4), 60, event % 2);
  check_all_forms(&self, run2, NULL);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_teardown(usual_events_equal_the_reference, fixture_free_all),
      cmocka_unit_test_teardown(extreme_events_equal_the_reference, fixture_free_all),
      cmocka_unit_test_teardown(damaged_events_equal_the_reference, fixture_free_all),
      cmocka_unit_test_teardown(the_run3_preset_equals_the_reference, fixture_free_all),
      cmocka_unit_test_teardown(each_parameter_overrides_the_preset, fixture_free_all),
      cmocka_unit_test_teardown(many_small_events_equal_the_reference, fixture_free_all),
  };
  return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
