/* Outputs whose size is counted by a kernel, or grows on the host. Both ways make the same table: a
 * parent row with the value v gives v rows, and the nth has a list of the n numbers from n on. */
#include "sizes_kernels.h"
#include "trial.h"

#include <stdlib.h>
#include <weft/harness.h>

typedef struct {
  test_values_port in;
  test_hits_port hits;
  weft_first_rows_port first;
} maker;

static enum { NONE, UNCOUNTED, TWICE, GROW_IN_BATCH, GROW_UNPUT, GROW_SHARED, NO_ROW } mistake;

static weft_status fill_lists(weft_context *ctx) {
  const maker *self = weft_self(ctx);
  test_hits_out out;
  WEFT_TRY(weft_put_counted_values(ctx, self->hits, &out));
  return WEFT_LAUNCH(weft_stream_of(ctx), number_samples, weft_groups_for(out.capacity), out);
}

static weft_status count_lists(weft_context *ctx) {
  const maker *self = weft_self(ctx);
  test_values in;
  test_hits_out out;
  const uint32_t *first;
  WEFT_TRY(weft_get(ctx, self->in, &in));
  WEFT_TRY(weft_put_counted(ctx, self->hits, &out, &first));
  WEFT_TRY(weft_put_first(ctx, self->first, self->hits));
  if (mistake == GROW_IN_BATCH) WEFT_TRY(weft_add_rows(ctx, self->hits, 1, &out));
  if (mistake != UNCOUNTED) WEFT_TRY(weft_count_values(ctx, out.samples));
  if (mistake == TWICE) WEFT_TRY(weft_count_values(ctx, out.samples));
  weft_then(ctx, fill_lists);
  return WEFT_LAUNCH(weft_stream_of(ctx), number_rows, weft_groups_for(in.capacity), in, first,
                     out);
}

static weft_status count_rows(weft_context *ctx) {
  const maker *self = weft_self(ctx);
  test_values in;
  uint32_t *counts;
  WEFT_TRY(weft_get(ctx, self->in, &in));
  WEFT_TRY(in.offsets ? weft_count_rows(ctx, self->hits, self->in, &counts)
                      : weft_count_per_event(ctx, self->hits, &counts));
  return WEFT_LAUNCH(weft_stream_of(ctx), count_by_value, weft_groups_for(in.capacity), in, counts);
}

static weft_status grow(weft_context *ctx) {
  const maker *self = weft_self(ctx);
  test_values in;
  test_hits_out out;
  weft_first_rows_out first;
  WEFT_TRY(weft_get(ctx, self->in, &in));
  WEFT_TRY(weft_put_like(ctx, self->first, self->in, &first));
  if (mistake == GROW_SHARED) WEFT_TRY(weft_add_rows(ctx, self->first, 1, &first));
  if (mistake == GROW_UNPUT) WEFT_TRY(weft_add_rows(ctx, self->hits, 1, &out));
  WEFT_TRY(weft_put(ctx, self->hits, 0, &out));
  for (uint32_t r = 0; r < in.capacity; r++) {
    first.first[r] = out.capacity;
    first.count[r] = (uint32_t)in.value[r];
    for (uint32_t n = 0; n < in.value[r]; n++) {
      uint32_t row = out.capacity;
      WEFT_TRY(weft_add_rows(ctx, self->hits, 1, &out));
      WEFT_TRY(weft_add_values(ctx, out.samples, row + (mistake == NO_ROW), n));
      out.value[row] = n;
      for (uint32_t i = 0; i < n; i++) out.samples.values[out.samples.start[row] + i] = n + i;
    }
  }
  return WEFT_OK;
}

#define MAKER(extent, ...)                                                                         \
  {                                                                                                \
    .name = "maker", .size = sizeof(maker),                                                        \
    .fields = (const weft_field[]){WEFT_INPUT(maker, in, test_values, extent, ""),                 \
                                   WEFT_OUTPUT(maker, hits, test_hits, WEFT_ROWS, ""),             \
                                   WEFT_OUTPUT(maker, first, weft_first_rows, extent, ""),         \
                                   {0}},                                                           \
    __VA_ARGS__                                                                                    \
  }
static const weft_module_type by_rows = MAKER(WEFT_ROWS, .device = {count_rows, {count_lists}});
static const weft_module_type by_events =
    MAKER(WEFT_PER_EVENT, .device = {count_rows, {count_lists}});
static const weft_module_type growing = MAKER(WEFT_ROWS, .host.each_event = grow);

/* With more rows than one group of the core sums. */
enum { EVENTS = 4200, MOST_ROWS = 3 * EVENTS };
static uint32_t offsets[EVENTS + 1];
static uint64_t values[MOST_ROWS];

static int set_up(void **state) {
  uint64_t random = 1;
  for (int e = 0; e < EVENTS; e++) offsets[e + 1] = offsets[e] + test_random(&random) % 4;
  for (int r = 0; r < MOST_ROWS; r++) values[r] = r % 500 == 7 ? 100 : test_random(&random) % 4;
  return trial_require_backend(state);
}

static weft_harness *harness_of(const weft_module_type *type, uint32_t events, const char *batch) {
  weft_harness *harness;
  test_values in = {events, .offsets = type == &by_events ? NULL : offsets, .value = values};
  assert_ok(weft_harness_create(type, test_backend_name(), &harness));
  assert_ok(weft_harness_input(harness, "in", test_values, &in));
  assert_ok(weft_harness_set(harness, "options.batch", batch));
  return harness;
}

static void check(const weft_module_type *type, uint32_t events, const char *batch) {
  weft_harness *harness = harness_of(type, events, batch);
  test_hits hits;
  weft_first_rows first;
  assert_ok(weft_harness_run(harness, NULL));
  assert_ok(weft_harness_output(harness, "hits", test_hits, &hits));
  assert_ok(weft_harness_output(harness, "first", weft_first_rows, &first));
  const uint32_t *parent = type == &by_events ? NULL : offsets;
  for (uint32_t e = 0, row = 0; e < events; e++) {
    for (uint32_t r = weft_event_begin(parent, e); r < weft_event_begin(parent, e + 1); r++) {
      assert_int_equal(first.first[r], row - hits.offsets[e]);
      assert_int_equal(first.count[r], values[r]);
      for (uint32_t n = 0; n < values[r]; n++, row++) {
        assert_int_equal(hits.value[row], n);
        assert_int_equal(hits.samples.length[row], n);
        for (uint32_t i = 0; i < n; i++)
          assert_int_equal(hits.samples.values[hits.samples.start[row] + i], n + i);
      }
    }
    assert_int_equal(hits.offsets[e + 1], row);
  }
  weft_harness_destroy(harness);
}

static void rows_and_their_lists_are_counted(void **state WEFT_UNUSED) {
  check(&by_rows, 30, "1");
  check(&by_rows, EVENTS, "5000");
  check(&by_events, 30, "1");
  check(&by_events, EVENTS, "5000");
}

static void rows_and_their_lists_grow(void **state WEFT_UNUSED) {
  check(&growing, 30, "1");
  check(&growing, 700, "64");
}

static void expect_misuse(const weft_module_type *type, const char *text) {
  weft_harness *harness = harness_of(type, 30, "30");
  assert_fails(weft_harness_run(harness, NULL), WEFT_ERROR_MISUSE, text);
  weft_harness_destroy(harness);
  mistake = NONE;
}

static void mistakes_are_explained(void **state WEFT_UNUSED) {
  mistake = UNCOUNTED;
  expect_misuse(&by_rows, "'hits' has no list that was counted");
  mistake = TWICE;
  expect_misuse(&by_rows, "'samples' in its output 'hits' are counted twice");
  mistake = GROW_IN_BATCH;
  expect_misuse(&by_rows, "weft_add_rows cannot be called in this hook");
  mistake = GROW_UNPUT;
  expect_misuse(&growing, "weft_add_rows needs a table that it has put");
  mistake = GROW_SHARED;
  expect_misuse(&growing, "'first' cannot grow");
  mistake = NO_ROW;
  expect_misuse(&growing, "'hits' has no row 1 yet");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(rows_and_their_lists_are_counted),
      cmocka_unit_test(rows_and_their_lists_grow),
      cmocka_unit_test(mistakes_are_explained),
  };
  return cmocka_run_group_tests(tests, set_up, NULL);
}
