/* Typed views, whole tables, tables with no events, and mistakes. test_numpy.py has the numbers. */
#include "support.h"

#include <weft/harness.h>
#include <weft/per_event.h>

/* clang-format off */
#define HIT_COLUMNS(X)                                                                             \
  X(float, energy) X(bool, good) X(uint16_t, id) X(array(uint8_t, 3), colour)                      \
  X(array(double, 2), at) X(row_of(tracks), track) X(list(int16_t), samples)
/* clang-format on */
WEFT_TABLE(hits, HIT_COLUMNS);

#define LEADER_COLUMNS(X) HIT_COLUMNS(X) X(uint32_t, good_hits)
WEFT_TABLE(leaders, LEADER_COLUMNS);

#define EDGE_COLUMNS(X) X(float, edge)
WEFT_TABLE(edges, EDGE_COLUMNS);

#define BIN_COLUMNS(X) X(float, edge) X(int32_t, bin)
WEFT_TABLE(bins, BIN_COLUMNS);

#define WIDER_COLUMNS(X) X(double, energy)
WEFT_TABLE(wider, WIDER_COLUMNS);

typedef struct {
  hits_port in, sorted, kept;
  leaders_port leader;
  edges_port upper;
  bins_port binned;
  wider_port other;
} module;

static weft_status sort_hits(weft_context *ctx, const module *self, hits in) {
  int32_t *order;
  WEFT_TRY(weft_scratch(ctx, in.capacity, &order));
  WEFT_TRY(weft_argsort(ctx, weft_by_event(in, in.energy), WEFT_FALLING, order));
  WEFT_TRY(weft_put_like(ctx, self->sorted, self->in, &(hits_out){0}));
  return weft_take(ctx, self->sorted, self->in, order);
}

static weft_status find_leaders(weft_context *ctx, const module *self, hits in) {
  int32_t *highest;
  leaders_out out;
  WEFT_TRY(weft_scratch(ctx, in.events, &highest));
  WEFT_TRY(weft_argmax(ctx, weft_by_event(in, in.energy), highest));
  WEFT_TRY(weft_put_per_event(ctx, self->leader, &(leaders_out){0}));
  WEFT_TRY(weft_take(ctx, self->leader, self->in, highest));
  WEFT_TRY(weft_get_output(ctx, self->leader, &out));
  return weft_reduce(ctx, weft_by_event(in, in.good), WEFT_SUM, out.good_hits);
}

static weft_status find_bins(weft_context *ctx, const module *self, hits in) {
  edges upper;
  bins_out out;
  WEFT_TRY(weft_get(ctx, self->upper, &upper));
  WEFT_TRY(weft_put_like(ctx, self->binned, self->in, &out));
  WEFT_TRY(weft_search(ctx, weft_by_event(upper, upper.edge), weft_by_event(in, in.energy),
                       WEFT_LEFT, out.bin));
  return weft_take(ctx, self->binned, self->upper, out.bin);
}

static weft_status produce(weft_context *ctx) {
  const module *self = weft_self(ctx);
  hits in;
  WEFT_TRY(weft_get(ctx, self->in, &in));
  WEFT_TRY(sort_hits(ctx, self, in));
  WEFT_TRY(find_leaders(ctx, self, in));
  WEFT_TRY(find_bins(ctx, self, in));
  return weft_compact(ctx, self->kept, self->in, in.good);
}

#define FIELDS                                                                                     \
  WEFT_INPUT(module, in, hits, WEFT_ROWS, ""),                                                     \
      WEFT_INPUT(module, upper, edges, WEFT_NO_EVENTS, ""),                                        \
      WEFT_OUTPUT(module, sorted, hits, WEFT_ROWS, ""),                                            \
      WEFT_OUTPUT(module, kept, hits, WEFT_ROWS, ""),                                              \
      WEFT_OUTPUT(module, leader, leaders, WEFT_PER_EVENT, ""),                                    \
      WEFT_OUTPUT(module, binned, bins, WEFT_ROWS, "", .like = "in")

static const weft_field fields[] = {FIELDS, {0}};

/* Hit i has the id i. */
static const hits input = {
    .events = 4,
    .offsets = (const uint32_t[]){0, 3, 3, 4, 6},
    .energy = (const float[]){1, 5, 5, 30, 2, 10},
    .good = (const bool[]){true, false, true, false, true, true},
    .id = (const uint16_t[]){0, 1, 2, 3, 4, 5},
    .colour =
        (const uint8_t[][3]){{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {1, 1, 2}, {3, 3, 4}, {5, 5, 6}},
    .at = (const double[][2]){{1, 2}, {3, 4}, {5, 6}, {7, 8}, {9, 10}, {11, 12}},
    .track = (const int32_t[]){0, 1, -1, 0, 2, 1},
    .samples = {.values = (const int16_t[]){1, 2, 3, 4, 5, 6, 7},
                .start = (const uint32_t[]){5, 0, 0, 3, 4, 1},
                .length = (const uint32_t[]){2, 3, 0, 1, 1, 4}},
};

static weft_harness *harness_of(const weft_module_type *type, const char *batch) {
  static const float upper[] = {2, 5, 20};
  weft_harness *harness;
  assert_ok(weft_harness_create(type, test_backend_name(), &harness));
  assert_ok(weft_harness_input(harness, "in", hits, &input));
  assert_ok(weft_harness_input(harness, "upper", edges, &(edges){.capacity = 3, .edge = upper}));
  assert_ok(weft_harness_set(harness, "options.batch", batch));
  return harness;
}

#define assert_array(got, type, ...)                                                               \
  assert_memory_equal(got, ((type[]){__VA_ARGS__}), sizeof((type[]){__VA_ARGS__}))

/* `ids` gives the input's row for each of the output's, or -1. */
static void assert_rows(weft_harness *harness, const char *output, const int *ids, uint32_t rows) {
  hits got;
  assert_ok(weft_harness_output(harness, output, hits, &got));
  assert_int_equal(weft_rows(got), rows);
  for (uint32_t r = 0; r < rows; r++) {
    int i = ids[r];
    if (i < 0) {
      assert_true(got.energy[r] == 0 && !got.good[r] && got.colour[r][2] == 0 && got.at[r][1] == 0);
      assert_true(got.track[r] == -1 && got.samples.length[r] == 0);
      continue;
    }
    assert_true(got.id[r] == i && got.energy[r] == input.energy[i] && got.good[r] == input.good[i]);
    assert_int_equal(got.track[r], input.track[i]);
    assert_memory_equal(got.colour[r], input.colour[i], sizeof *got.colour);
    assert_memory_equal(got.at[r], input.at[i], sizeof *got.at);
    assert_int_equal(got.samples.length[r], input.samples.length[i]);
    for (uint32_t s = 0; s < got.samples.length[r]; s++)
      assert_int_equal(got.samples.values[got.samples.start[r] + s],
                       input.samples.values[input.samples.start[i] + s]);
  }
}

static void check(const weft_module_type *type, const char *batch) {
  weft_harness *harness = harness_of(type, batch);
  assert_ok(weft_harness_run(harness, NULL));
  assert_rows(harness, "sorted", (int[]){1, 2, 0, 3, 5, 4}, 6);
  assert_rows(harness, "kept", (int[]){0, 2, 4, 5}, 4);
  assert_rows(harness, "leader", (int[]){1, -1, 3, 5}, 4);
  hits kept;
  leaders leader;
  bins binned;
  assert_ok(weft_harness_output(harness, "kept", hits, &kept));
  assert_ok(weft_harness_output(harness, "leader", leaders, &leader));
  assert_ok(weft_harness_output(harness, "binned", bins, &binned));
  assert_array(kept.offsets, uint32_t, 0, 2, 2, 2, 4);
  assert_array(leader.good_hits, uint32_t, 2, 0, 0, 2);
  assert_array(binned.bin, int32_t, 0, 1, 1, 3, 0, 2);
  assert_array(binned.edge, float, 2, 5, 5, 0, 2, 20);
  weft_harness_destroy(harness);
}

static void every_kind_of_column_is_taken_and_compacted(void **state WEFT_UNUSED) {
  weft_module_type type = {
      .name = "m", .size = sizeof(module), .fields = fields, .device.produce = produce};
  check(&type, "1");
  check(&type, "4");
  type = (weft_module_type){
      .name = "m", .size = sizeof(module), .fields = fields, .host.each_event = produce};
  check(&type, "4");
}

static weft_status sort_edges(weft_context *ctx) {
  const module *self = weft_self(ctx);
  edges upper;
  bins_out out;
  WEFT_TRY(weft_get(ctx, self->upper, &upper));
  WEFT_TRY(weft_put(ctx, self->binned, 0, &out));
  WEFT_TRY(weft_add_rows(ctx, self->binned, upper.capacity, &out));
  WEFT_TRY(weft_argsort(ctx, weft_by_event(upper, upper.edge), WEFT_FALLING, out.bin));
  WEFT_TRY(weft_take(ctx, self->binned, self->upper, out.bin));
  return weft_scan(ctx, weft_by_event(upper, upper.edge), out.edge);
}

static void a_table_with_no_events_is_one_event(void **state WEFT_UNUSED) {
  const weft_module_type type = {
      .name = "m",
      .kind = WEFT_SUMMARY,
      .size = sizeof(module),
      .fields = (const weft_field[]){WEFT_INPUT(module, upper, edges, WEFT_NO_EVENTS, ""),
                                     WEFT_OUTPUT(module, binned, bins, WEFT_NO_EVENTS, ""),
                                     {0}},
      .host.produce = sort_edges};
  weft_harness *harness;
  bins got;
  assert_ok(weft_harness_create(&type, test_backend_name(), &harness));
  assert_ok(weft_harness_input(harness, "upper", edges,
                               &(edges){.capacity = 3, .edge = (float[]){5, 20, 2}}));
  assert_ok(weft_harness_run(harness, NULL));
  assert_ok(weft_harness_output(harness, "binned", bins, &got));
  assert_array(got.bin, int32_t, 1, 0, 2);
  assert_array(got.edge, float, 5, 25, 27);
  weft_harness_destroy(harness);
}

static int mistake;

static weft_status make_mistake(weft_context *ctx) {
  const module *self = weft_self(ctx);
  const weft_table *table;
  hits in;
  weft_jagged values;
  WEFT_TRY(weft_get(ctx, self->in, &in));
  WEFT_TRY(weft_get_table(ctx, self->in.handle, &table));
  weft_jagged energy = weft_by_event(in, in.energy);
  switch (mistake) {
  case 0: return weft_reduce_as(ctx, energy, WEFT_SUM, WEFT_I64, NULL);
  case 1: return weft_reduce_as(ctx, energy, WEFT_MAXIMUM, WEFT_F64, NULL);
  case 2: return weft_search(ctx, energy, weft_by_event(in, in.id), WEFT_LEFT, NULL);
  case 3: return weft_argsort(ctx, (weft_jagged){.capacity = 1}, WEFT_RISING, NULL);
  case 4: return weft_take(ctx, self->sorted, self->in, NULL);
  case 5: return weft_compact(ctx, self->leader, self->in, in.good);
  case 6: return weft_compact(ctx, self->other, self->in, in.good);
  default: return weft_column_by_event(table, "colour", &values);
  }
}

static void mistakes_are_explained(void **state WEFT_UNUSED) {
  const char *const messages[] = {"cannot give a sum of f32 as i64",
                                  "cannot give a minimum or maximum of f32 as f64",
                                  "sorted values of the same type",
                                  "weft_argsort needs values from weft_by_event()",
                                  "needs a table that it has put, and 'sorted' is not",
                                  "an output of WEFT_ROWS",
                                  "the column 'energy' has another type",
                                  "no column 'colour' with one number per row"};
  const weft_module_type type = {
      .name = "m",
      .size = sizeof(module),
      .fields = (const weft_field[]){FIELDS, WEFT_OUTPUT(module, other, wider, WEFT_ROWS, ""), {0}},
      .device.produce = make_mistake};
  weft_harness *harness = harness_of(&type, "4");
  for (mistake = 0; mistake < 8; mistake++)
    assert_fails(weft_harness_run(harness, NULL), WEFT_ERROR_MISUSE, messages[mistake]);
  weft_harness_destroy(harness);
}

static weft_status only_sort(weft_context *ctx) {
  const module *self = weft_self(ctx);
  hits in;
  WEFT_TRY(weft_get(ctx, self->in, &in));
  return sort_hits(ctx, self, in);
}

static void a_sorted_table_cannot_claim_its_inputs_rows(void **state WEFT_UNUSED) {
  const weft_module_type type = {
      .name = "m",
      .size = sizeof(module),
      .fields = (const weft_field[]){WEFT_INPUT(module, in, hits, WEFT_ROWS, ""),
                                     WEFT_INPUT(module, upper, edges, WEFT_NO_EVENTS, ""),
                                     WEFT_OUTPUT(module, sorted, hits, WEFT_ROWS, "", .like = "in"),
                                     {0}},
      .device.produce = only_sort};
  weft_harness *harness = harness_of(&type, "4");
  assert_fails(weft_harness_run(harness, NULL), WEFT_ERROR_MISUSE,
               "its output 'sorted' cannot be declared like 'in'");
  weft_harness_destroy(harness);
}

int main(void) {
  weft_backend_close(test_open_backend(NULL));
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_kind_of_column_is_taken_and_compacted),
      cmocka_unit_test(a_table_with_no_events_is_one_event),
      cmocka_unit_test(mistakes_are_explained),
      cmocka_unit_test(a_sorted_table_cannot_claim_its_inputs_rows),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
