/* The parsers of the conditions files refuse what is impossible, and say where. */
#include "fixture.h"

#include <math.h>

static uint32_t chips[PIXEL_CHIPS], detector_ids[PIXEL_MODULES];

static weft_status parse_map(pixel_bytes file) {
  return pixel_cabling_parse(file.data, file.size, chips, detector_ids);
}

static weft_status parse_gains(pixel_bytes file) {
  const pixel_gain_file *parsed;
  return pixel_gains_parse(file.data, file.size, &parsed);
}

/* A copy of just that size, so that a sanitizer sees any read beyond it. */
static pixel_bytes cut(pixel_bytes file, size_t size) {
  return (pixel_bytes){memcpy(fixture_memory(size), file.data, size), size};
}

static uint32_t count_live_chips(void) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < PIXEL_CHIPS; i++) count += (chips[i] & PIXEL_CHIP_LIVE) != 0;
  return count;
}

static void a_map_of_the_wrong_size_is_refused(void **state) {
  (void)state;
  const pixel_bytes file = fixture_cabling();
  assert_fails(parse_map(cut(file, 0)), WEFT_ERROR_DATA, "too short");
  assert_fails(parse_map(cut(file, PIXEL_MAP_BYTES + 3)), WEFT_ERROR_DATA, "too short");
  assert_fails(parse_map(cut(file, file.size - 1)), WEFT_ERROR_DATA, "truncated");
  assert_fails(parse_map(fixture_gains()), WEFT_ERROR_DATA, "not a cabling map");
  memset(file.data, 0, file.size);
  assert_fails(parse_map(cut(file, sizeof(pixel_map_file))), WEFT_ERROR_DATA, "no cabled ROC");
}

static void the_words_of_a_dump_mask_nothing(void **state) {
  (void)state;
  const pixel_bytes file = fixture_cabling();
  pixel_map_file *map = file.data;
  map->count = 8;
  memset(map + 1, 0xFF, 36);
  assert_ok(parse_map(cut(file, sizeof *map + 36)));
  assert_int_equal(count_live_chips(), PIXEL_MODULES * PIXEL_MODULE_ROCS);
  assert_fails(parse_map(cut(file, sizeof *map + 30)), WEFT_ERROR_DATA, "truncated");
  assert_ok(parse_map(cut(file, sizeof *map + 8)));
  assert_int_equal(count_live_chips(), PIXEL_MODULES * PIXEL_MODULE_ROCS - 2);
}

static void an_impossible_chip_is_named(void **state) {
  (void)state;
  const pixel_bytes file = fixture_cabling();
  pixel_map_file *map = file.data;
  map->module[pixel_map_entry(3, 2, 1)] = PIXEL_MODULES;
  assert_fails(parse_map(file), WEFT_ERROR_DATA, "FED 1203, link 2, ROC 1: module 1856");
  map->roc_in_module[pixel_map_entry(0, 1, 2)] = 16;
  assert_fails(parse_map(file), WEFT_ERROR_DATA, "FED 1200, link 1, ROC 2: ROC number 16");
}

static void a_short_gain_file_is_refused(void **state) {
  (void)state;
  const pixel_bytes file = fixture_gains();
  const size_t sizes[] = {0, sizeof(pixel_gain_file) - 1, sizeof(pixel_gain_file), file.size - 1};
  assert_ok(parse_gains(file));
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
    assert_fails(parse_gains(cut(file, sizes[i])), WEFT_ERROR_DATA, "too short");
}

static void an_impossible_range_is_named(void **state) {
  (void)state;
  const pixel_bytes file = fixture_gains();
  pixel_gain_file *gains = file.data;
  const struct {
    pixel_gain_range range;
    const char *message;
  } cases[] = {{{0, 0, 0}, "module 1855: it has no gains"},
               {{0, 1664, 0}, "module 1855: it has no gains"},
               {{5, 5, 416}, "module 1855: it has no gains"},
               {{1664, 0, 416}, "is outside"},
               {{0, gains->code_bytes + 1, 416}, "is outside"},
               {{0, 1664, -1}, "-1 of its 416 columns"},
               {{0, 1660, 415}, "415 of its 416 columns"},
               {{0, 1663, 416}, "3 bytes a column, but needs 4"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    gains->ranges[PIXEL_MODULES - 1] = cases[i].range;
    assert_fails(parse_gains(file), WEFT_ERROR_DATA, cases[i].message);
  }
}

static void impossible_constants_are_named(void **state) {
  (void)state;
  const pixel_bytes file = fixture_gains();
  pixel_gain_file *gains = file.data;
  gains->rows_per_block = 79;
  assert_fails(parse_gains(file), WEFT_ERROR_DATA, "module 0: it has 4 bytes a column");
  gains->rows_per_block = 0;
  assert_fails(parse_gains(file), WEFT_ERROR_DATA, "rowsPerBlock is 0");
  gains->gain_step = NAN;
  assert_fails(parse_gains(file), WEFT_ERROR_DATA, "gainStep is NaN");
  gains->min_pedestal = -INFINITY;
  assert_fails(parse_gains(file), WEFT_ERROR_DATA, "minPed is infinite");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_map_of_the_wrong_size_is_refused),
      cmocka_unit_test(the_words_of_a_dump_mask_nothing),
      cmocka_unit_test(an_impossible_chip_is_named),
      cmocka_unit_test(a_short_gain_file_is_refused),
      cmocka_unit_test(an_impossible_range_is_named),
      cmocka_unit_test(impossible_constants_are_named),
  };
  return cmocka_run_group_tests(tests, NULL, fixture_free_all);
}
