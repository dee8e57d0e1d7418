/* pixel_unpack in every form, against the packer and against the reference. */
#include "fixture.h"
#include "reference.h"

#include <packer.h>
#include <weft/source.h>

enum { MAX_EVENTS = 3000, MAX_FRAGMENTS = 8000, MAX_WORDS = 400000 };

typedef struct sample {
  uint64_t random;
  pixel_map_file *map;
  uint32_t *chips;
  raw_fragments_out raw;
  uint32_t fragments, words;
  pixel_digis_out digis; /* as expected */
  pixel_errors_out errors;
} sample;

static uint32_t below(sample *self, uint32_t limit) {
  return pixel_random_below(&self->random, limit);
}

static sample make_sample(uint64_t seed, bool damaged_map) {
  const pixel_bytes file = fixture_cabling();
  sample self = {seed, file.data};
  for (uint32_t entry = 0; damaged_map && entry < PIXEL_MAP_ENTRIES; entry++) {
    self.map->bad[entry] = below(&self, 20) == 0;
    ((uint8_t *)(self.map + 1))[entry] = below(&self, 20) == 0;
    if (below(&self, 20) == 0) self.map->detector_id[entry] = entry % 2 ? 0 : 65534;
  }
  uint32_t detector_ids[PIXEL_MODULES];
  fixture_new(self.chips, PIXEL_CHIPS);
  assert_ok(pixel_cabling_parse(file.data, file.size, self.chips, detector_ids));
  fixture_new(self.raw.offsets, MAX_EVENTS + 1);
  fixture_new(self.raw.fed, MAX_FRAGMENTS);
  fixture_new(self.raw.words.start, MAX_FRAGMENTS);
  fixture_new(self.raw.words.length, MAX_FRAGMENTS);
  fixture_new(self.raw.words.values, MAX_WORDS);
  fixture_new(self.digis.offsets, MAX_EVENTS + 1);
  fixture_new(self.digis.module, MAX_WORDS);
  fixture_new(self.digis.row, MAX_WORDS);
  fixture_new(self.digis.col, MAX_WORDS);
  fixture_new(self.digis.adc, MAX_WORDS);
  fixture_new(self.errors.offsets, MAX_EVENTS + 1);
  fixture_new(self.errors.fed, MAX_WORDS);
  fixture_new(self.errors.code, MAX_WORDS);
  fixture_new(self.errors.module, MAX_WORDS);
  fixture_new(self.errors.word, MAX_WORDS);
  return self;
}

static uint32_t *add_fragment(sample *self, uint32_t fed, uint32_t length) {
  assert_true(self->fragments < MAX_FRAGMENTS && self->words + length <= MAX_WORDS);
  self->raw.fed[self->fragments] = (uint16_t)fed;
  self->raw.words.start[self->fragments] = self->words;
  self->raw.words.length[self->fragments++] = length;
  self->words += length;
  return self->raw.words.values + self->words - length;
}

static void end_event(sample *self) {
  self->raw.offsets[++self->raw.events] = self->fragments;
}

static raw_fragments view_of(const sample *self) {
  const raw_fragments_out raw = self->raw;
  return (raw_fragments){raw.events,
                         self->fragments,
                         raw.offsets,
                         raw.fed,
                         {raw.words.values, raw.words.start, raw.words.length, self->words}};
}

static void check(weft_harness *harness, const void *data) {
  const sample *expected = data;
  const uint32_t events = expected->raw.events;
  pixel_digis digis;
  pixel_errors errors;
  assert_ok(weft_harness_output(harness, "digis", pixel_digis, &digis));
  assert_ok(weft_harness_output(harness, "errors", pixel_errors, &errors));
  assert_int_equal(digis.events, events);
  assert_column(digis, expected->digis, offsets, events + 1);
  assert_column(digis, expected->digis, module, digis.offsets[events]);
  assert_column(digis, expected->digis, row, digis.offsets[events]);
  assert_column(digis, expected->digis, col, digis.offsets[events]);
  assert_column(digis, expected->digis, adc, digis.offsets[events]);
  assert_column(errors, expected->errors, offsets, events + 1);
  assert_column(errors, expected->errors, fed, errors.offsets[events]);
  assert_column(errors, expected->errors, code, errors.offsets[events]);
  assert_column(errors, expected->errors, module, errors.offsets[events]);
  assert_column(errors, expected->errors, word, errors.offsets[events]);
}

static void check_all_forms(const sample *self) {
  const raw_fragments raw = view_of(self);
  const pixel_cabling cabling = {.capacity = PIXEL_CHIPS, .chip = self->chips};
  weft_harness *harness;
  for (uint32_t form = 0; (harness = fixture_form("pixel_unpack", form)); form++) {
    assert_ok(weft_harness_input(harness, "raw", raw_fragments, &raw));
    assert_ok(weft_harness_input(harness, "cabling", pixel_cabling, &cabling));
    fixture_run(harness, check, self);
    weft_harness_destroy(harness);
  }
}

static void check_against_reference(sample *self) {
  const raw_fragments raw = view_of(self);
  reference_unpack((const uint8_t *)self->map, &raw, &self->digis, &self->errors);
  check_all_forms(self);
}

/* Adds an event of these hits, with its fragments in falling order, and expects them back. */
static void add_packed(sample *self, const pixel_packer *packer, const pixel_hit *hits,
                       uint32_t count) {
  pixel_packed packed;
  fixture_new(packed.words, count + PIXEL_FRAME_WORDS);
  pixel_pack(packer, hits, count, self->raw.events + 1, &packed);
  for (int fed = PIXEL_FEDS - 1; fed >= 0; fed--) {
    const uint32_t length = packed.start[fed + 1] - packed.start[fed];
    memcpy(add_fragment(self, PIXEL_FIRST_FED + fed, length), packed.words + packed.start[fed],
           length * sizeof(uint32_t));
  }
  uint32_t at = self->digis.offsets[self->raw.events];
  for (int fed = 0; fed < PIXEL_FEDS; fed++)
    for (const pixel_hit *hit = hits; hit < hits + count; hit++) {
      if (packer->routes[hit->module][0][0].fed != fed) continue;
      self->digis.module[at] = hit->module;
      self->digis.row[at] = hit->row;
      self->digis.col[at] = hit->col;
      self->digis.adc[at++] = hit->adc;
    }
  end_event(self);
  self->digis.offsets[self->raw.events] = at;
}

static void unpacking_what_was_packed_gives_it_back(void **state) {
  (void)state;
  static const uint32_t sizes[] = {0, 1, 7, 8, 9, 31, 32, 33, 1023, 1024, 1025, 2049, 40000};
  sample self = make_sample(1, false);
  pixel_packer *packer;
  pixel_hit *hits;
  pixel_packer_init(fixture_new(packer, 1), self.chips);
  fixture_new(hits, 40000);
  for (size_t event = 0; event < sizeof sizes / sizeof *sizes; event++) {
    const uint32_t module = below(&self, PIXEL_MODULES); /* so that a fragment has just that size */
    for (uint32_t i = 0; i < sizes[event]; i++)
      hits[i] = (pixel_hit){.module = sizes[event] < 40000 ? module : below(&self, PIXEL_MODULES),
                            .row = below(&self, PIXEL_ROWS),
                            .col = below(&self, PIXEL_COLS),
                            .adc = below(&self, 256)};
    add_packed(&self, packer, hits, sizes[event]);
  }
  check_all_forms(&self);
}

/* Right more often than not, so that every step of the frame is reached. */
static void draw_frame_word(sample *self, uint32_t *at, uint32_t marker, uint32_t fed,
                            uint32_t length) {
  at[0] = (below(self, 8) ? fed : below(self, 4096)) << 8 | (below(self, 4) ? 0 : 8) |
          (below(self, 16) ? 0 : 4);
  at[1] = (below(self, 8) ? marker : below(self, 16)) << 28 | (length / 2 + (below(self, 8) == 0));
}

static void add_random_fragment(sample *self, uint32_t longest) {
  const uint32_t fed = below(self, 10) ? 1195 + below(self, 160) : below(self, 65536);
  const uint32_t length = 2 * below(self, below(self, 3) ? longest : 5) + (below(self, 20) == 0);
  const uint32_t noise = below(self, 101);
  uint32_t *words = add_fragment(self, fed, length);
  for (uint32_t i = 0; i < length; i++) {
    const uint32_t likely = (1 + below(self, 24)) << 26 | (1 + below(self, 2)) << 21 |
                            below(self, 26) << 16 | (2 + below(self, 78)) << 8 | below(self, 256);
    const uint32_t any = below(self, 10) ? (uint32_t)pixel_random(&self->random) : 0;
    words[i] = below(self, 100) < noise ? any : likely;
  }
  for (uint32_t i = 1 + below(self, 3); i > 0; i--) {
    if (2 * i > length) continue;
    draw_frame_word(self, words + 2 * i - 2, 0x5, fed & 0xFFF, length);
    draw_frame_word(self, words + length - 2 * i, 0xA, fed & 0xFFF, length);
  }
}

/* FEDs come in any order and more than once, and lengths may be odd. */
static void damaged_events_equal_the_reference(void **state) {
  (void)state;
  sample self = make_sample(2, true);
  for (int event = 0; event < 40; event++) {
    for (uint32_t left = below(&self, 4) ? below(&self, 200) : 0; left > 0; left--)
      add_random_fragment(&self, below(&self, 100) ? 60 : 2000);
    end_event(&self);
  }
  check_against_reference(&self);
  uint64_t codes = 0;
  for (uint32_t i = 0; i < self.errors.offsets[40]; i++)
    codes |= UINT64_C(1) << self.errors.code[i];
  assert_int_equal(__builtin_popcountll(codes), 12);
  assert_true(self.digis.offsets[40] > 10000);
}

static void many_small_events_equal_the_reference(void **state) {
  (void)state;
  sample self = make_sample(3, true);
  for (int event = 0; event < 1200; event++) {
    for (uint32_t left = below(&self, 6); left > 0; left--) add_random_fragment(&self, 8);
    end_event(&self);
  }
  check_against_reference(&self);
}

/* A source of one event in which a fragment of 100 words comes ten times, at the same place. */
typedef struct sharer {
  raw_fragments_port raw;
  bool done;
} sharer;

static weft_status read_shared_words(weft_context *ctx) {
  sharer *self = weft_self(ctx);
  raw_fragments_out raw;
  if (self->done) return WEFT_OK;
  self->done = true;
  WEFT_TRY(weft_add_event(ctx, &(weft_source_event){.id = {1, 1, 1}}));
  WEFT_TRY(weft_put(ctx, self->raw, 10, &raw));
  WEFT_TRY(weft_put_values(ctx, raw.words, 100));
  for (uint32_t i = 0; i < 100; i++) raw.words.values[i] = 31u << 21;
  for (uint32_t i = 0; i < 10; i++) {
    raw.fed[i] = PIXEL_FIRST_FED;
    raw.words.start[i] = 0;
    raw.words.length[i] = 100;
  }
  raw.offsets[0] = 0;
  raw.offsets[1] = 10;
  return WEFT_OK;
}

/* A device's tables are sized by the words that exist. On cuda the failure would end all tests. */
static void fragments_that_share_words_never_overrun_a_table(void **state) {
  (void)state;
  static const weft_field fields[] = {WEFT_OUTPUT(sharer, raw, raw_fragments, WEFT_ROWS, "raw"),
                                      {0}};
  static const weft_module_type source = {.name = "sharer",
                                          .kind = WEFT_SOURCE,
                                          .size = sizeof(sharer),
                                          .fields = fields,
                                          .read = read_shared_words};
  if (on_backend("cuda")) skip();
  weft_config *config;
  weft_job *job;
  assert_ok(weft_registry_add(fixture_registry(), &source));
  assert_ok(weft_config_parse("job",
                              "source: {type: sharer}\n"
                              "conditions: {map: {type: pixel_cabling}}\n"
                              "modules: {unpack: {type: pixel_unpack, raw: source.raw, "
                              "cabling: map}}\n"
                              "outputs: {out: {type: discard, products: {e: unpack.errors}}}\n",
                              &config));
  assert_ok(weft_config_set_text(config, "options.backend", test_backend_name()));
  assert_ok(weft_config_set_text(config, "conditions.map.file", fixture_file(fixture_cabling())));
  assert_ok(weft_job_create(fixture_registry(), config, NULL, &job));
  assert_int_equal(weft_job_run(job), on_backend("cpu") ? WEFT_OK : WEFT_ERROR_DEVICE);
  weft_job_destroy(job);
  weft_config_destroy(config);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_teardown(unpacking_what_was_packed_gives_it_back, fixture_free_all),
      cmocka_unit_test_teardown(damaged_events_equal_the_reference, fixture_free_all),
      cmocka_unit_test_teardown(many_small_events_equal_the_reference, fixture_free_all),
      cmocka_unit_test_teardown(fragments_that_share_words_never_overrun_a_table, fixture_free_all),
  };
  return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
