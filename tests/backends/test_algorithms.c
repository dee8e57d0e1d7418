#include <weft/algorithms.h>
#include <weft/task.h>

#include "rig.h"

/* Random keys below `range`, and their indices as values, on the host and on the device. */
typedef struct sample {
  rig rig;
  uint32_t count;
  size_t bytes;
  uint32_t *keys, *device_keys, *device_indices, *out, *out_values;
} sample;

static sample sample_open(uint32_t count, uint64_t range) {
  sample s = {rig_open(count), count, count * sizeof(uint32_t)};
  uint64_t random = count + range;
  s.keys = new_block(s.rig.pinned, s.bytes);
  for (uint32_t i = 0; i < count; i++) s.keys[i] = i;
  s.device_indices = rig_upload(&s.rig, s.keys, s.bytes);
  assert_ok(weft_stream_finish(s.rig.stream));
  for (uint32_t i = 0; i < count; i++) s.keys[i] = (test_random(&random) >> 32) * range >> 32;
  s.device_keys = rig_upload(&s.rig, s.keys, s.bytes);
  s.out = rig_zeros(&s.rig, s.bytes);
  s.out_values = rig_zeros(&s.rig, s.bytes);
  return s;
}

static void check_prefix_sum(const sample *s) {
  assert_ok(weft_prefix_sum(s->rig.stream, s->device_keys, s->count, s->out));
  const uint32_t *sums = rig_download(&s->rig, s->out, s->bytes);
  uint32_t wrong = 0;
  for (uint32_t i = 0, sum = 0; i < s->count; sum += s->keys[i++]) wrong += sums[i] != sum;
  assert_int_equal(wrong, 0);
}

static void check_select(const sample *s) {
  uint8_t *flags = new_block(s->rig.pinned, s->count);
  for (uint32_t i = 0; i < s->count; i++) flags[i] = s->keys[i] % 3 * 100;
  uint32_t *selected = new_block(s->rig.memory, 4), found = 0, wrong = 0;
  assert_ok(
      weft_select(s->rig.stream, rig_upload(&s->rig, flags, s->count), s->count, s->out, selected));
  const uint32_t *indices = rig_download(&s->rig, s->out, s->bytes);
  for (uint32_t i = 0; i < s->count; i++)
    if (flags[i]) wrong += indices[found++] != i;
  assert_int_equal(wrong, 0);
  assert_int_equal(*(uint32_t *)rig_download(&s->rig, selected, 4), found);
}

/* Only the stable sort has pairs (key, index) of the input that rise strictly within each segment.
 */
static void check_sorted(const sample *s, const uint32_t *offsets, uint32_t segments) {
  const uint32_t *keys = rig_download(&s->rig, s->out, s->bytes);
  const uint32_t *from = rig_download(&s->rig, s->out_values, s->bytes);
  uint32_t wrong = 0;
  for (const uint32_t *range = offsets; range < offsets + segments; range++)
    for (uint32_t i = range[0]; i < range[1]; i++) {
      wrong += from[i] < range[0] || from[i] >= range[1] || keys[i] != s->keys[from[i]];
      if (i > range[0])
        wrong += keys[i] == keys[i - 1] ? from[i] <= from[i - 1] : keys[i] < keys[i - 1];
    }
  assert_int_equal(wrong, 0);
}

static void check_sorts(const sample *s) {
  assert_ok(weft_sort_by_key(s->rig.stream, s->device_keys, s->device_indices, s->count, s->out,
                             s->out_values));
  check_sorted(s, (uint32_t[]){0, s->count}, 1);

  enum { SEGMENTS = 200 };
  uint32_t offsets[SEGMENTS + 1] = {s->count / 100};
  uint64_t random = s->count;
  for (int i = 0; i < SEGMENTS; i++)
    offsets[i + 1] =
        offsets[i] + test_random(&random) % ((s->count - offsets[i]) / (i % 2 ? 8 : 999) + 1);
  assert_ok(weft_fill(s->rig.stream, s->out, 0xEE, s->bytes));
  assert_ok(weft_sort_segments(s->rig.stream, s->device_keys, s->device_indices, s->count,
                               rig_upload(&s->rig, offsets, sizeof offsets), SEGMENTS, s->out,
                               s->out_values));
  check_sorted(s, offsets, SEGMENTS);
  if (offsets[0]) assert_int_equal(*(uint32_t *)rig_download(&s->rig, s->out, 4), 0xEEEEEEEE);
}

static void check_bins(const sample *s, uint32_t bins) {
  size_t bytes = (bins + 1) * sizeof(uint32_t);
  uint32_t *device_counts = new_block(s->rig.memory, bytes),
           *places = new_block(s->rig.pinned, bytes);
  memset(places, 0, bytes);
  for (uint32_t i = 0; i < s->count; i++) places[s->keys[i] < bins ? s->keys[i] : bins]++;
  assert_ok(weft_histogram(s->rig.stream, s->device_keys, s->count, bins, device_counts));
  assert_memory_equal(rig_download(&s->rig, device_counts, bytes), places, bytes - 4);

  for (uint32_t b = bins + 1, end = s->count; b--;) places[b] = end -= places[b];
  assert_ok(
      weft_group_into_bins(s->rig.stream, s->device_keys, s->count, bins, device_counts, s->out));
  assert_memory_equal(rig_download(&s->rig, device_counts, bytes), places, bytes);
  const uint32_t *indices = rig_download(&s->rig, s->out, s->bytes);
  uint32_t wrong = 0;
  for (uint32_t i = 0; i < s->count; i++)
    wrong += indices[places[s->keys[i] < bins ? s->keys[i] : bins]++] != i;
  assert_int_equal(wrong, 0);
}

static void check_all(uint32_t count, uint64_t range, uint32_t bins) {
  sample s = sample_open(count, range);
  check_prefix_sum(&s);
  check_select(&s);
  check_sorts(&s);
  check_bins(&s, bins);
  weft_backend_close(s.rig.backend);
}

static void small_inputs_match_plain_references(void **state WEFT_UNUSED) {
  const uint32_t counts[] = {0, 1, 31, 32, 33, 1025, 50000};
  for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
    check_all(counts[i], 1, 0);
    check_all(counts[i], 3, 1);
    check_all(counts[i], 300, 256);
    check_all(counts[i], 80000, 70000);
    check_all(counts[i], UINT64_C(1) << 32, 100);
  }
}

/* Every length up to 100, and those around each at which the sort of segments gains a merge. */
static void segments_of_any_length_are_sorted(void **state WEFT_UNUSED) {
  enum { DENSEST = 300 };
  uint32_t offsets[600] = {0}, segments = 0;
  for (uint32_t length = 0; length <= 100; length++, segments++)
    offsets[segments + 1] = offsets[segments] + length;
  for (uint32_t length = 21; length < 12000; length *= 2)
    for (uint32_t i = 0; i < 6; i++, segments++)
      offsets[segments + 1] = offsets[segments] + (i % 2 ? i / 2 : length - 1 + i / 2);
  for (uint32_t i = 0; i < DENSEST; i++, segments++) offsets[segments + 1] = offsets[segments] + 22;

  sample s = sample_open(offsets[segments], 1000);
  const uint32_t *device_offsets = rig_upload(&s.rig, offsets, sizeof offsets);
  assert_ok(weft_sort_segments(s.rig.stream, s.device_keys, s.device_indices, s.count,
                               device_offsets, segments, s.out, s.out_values));
  check_sorted(&s, offsets, segments);

  const uint32_t *indices = rig_download(&s.rig, s.out_values, s.bytes);
  assert_ok(weft_sort_segments(s.rig.stream, s.device_keys, NULL, s.count, device_offsets, segments,
                               s.out, s.out_values));
  const uint32_t *in_segment = rig_download(&s.rig, s.out_values, s.bytes);
  for (uint32_t segment = 0; segment < segments; segment++)
    for (uint32_t i = offsets[segment]; i < offsets[segment + 1]; i++)
      assert_int_equal(in_segment[i], indices[i] - offsets[segment]);
  weft_backend_close(s.rig.backend);
}

static void ten_million_items_match_plain_references(void **state WEFT_UNUSED) {
  const char *sanitizers = getenv("WEFT_TEST_SANITIZE");
  if (sanitizers && *sanitizers) skip();
  check_all(10000000, 20000000, 1 << 16);
}

static void algorithms_can_be_recorded(void **state WEFT_UNUSED) {
  sample s = sample_open(20000, 500);
  weft_flow *flow;
  weft_task *task;
  assert_ok(weft_flow_create(s.rig.backend, &(weft_flow_options){.record = true}, &flow));
  assert_ok(weft_task_begin(flow, s.rig.device, "sort", NULL, 0, &task));
  assert_ok(weft_task_end(task, weft_sort_by_key(weft_task_stream(task), s.device_keys,
                                                 s.device_indices, s.count, s.out, s.out_values)));
  for (int i = 0; i < 2; i++) assert_ok(weft_flow_replay(flow));
  weft_flow_destroy(flow);
  check_sorted(&s, (uint32_t[]){0, s.count}, 1);
  assert_fails(weft_prefix_sum(s.rig.stream, s.out, 1u << 31, s.out), WEFT_ERROR_CONFIG, "at most");
  weft_backend_close(s.rig.backend);
}

static void sorting_in_place_is_refused(void **state WEFT_UNUSED) {
  sample s = sample_open(3, 9);
  uint32_t *keys = s.device_keys, *values = s.device_indices;
  const weft_status misuse = WEFT_ERROR_MISUSE;
  assert_fails(weft_sort_by_key(s.rig.stream, keys, values, 3, keys, s.out), misuse, "overlaps");
  assert_fails(weft_sort_by_key(s.rig.stream, keys, values, 3, s.out, s.out + 2), misuse,
               "overlaps");
  assert_fails(weft_sort_segments(s.rig.stream, keys, values, 3, s.out_values, 1, s.out, values),
               misuse, "overlaps");
  weft_backend_close(s.rig.backend);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(small_inputs_match_plain_references),
      cmocka_unit_test(segments_of_any_length_are_sorted),
      cmocka_unit_test(ten_million_items_match_plain_references),
      cmocka_unit_test(algorithms_can_be_recorded),
      cmocka_unit_test(sorting_in_place_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
