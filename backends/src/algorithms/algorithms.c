#include <weft/algorithms.h>

#include "../backend.h"
#include "bin_kernels.h"
#include "forms.h"
#include "sort_kernels.h"

/* With more bins, CUB's scratch holds a whole histogram for each block of threads. */
enum { MOST_CUB_BINS = 256 };

/* About what a large GPU holds at once. A merge often has nothing to do, and must end quickly. */
enum { MOST_MERGING_GROUPS = 1280 };

#define ALGORITHM(name)                                                                            \
  static const weft_kernel_ name##_forms = {#name, sizeof(operands), host_##name, host_##name,     \
                                            .cuda = cub_##name}
ALGORITHM(prefix_sum);
ALGORITHM(select);
ALGORITHM(sort);
ALGORITHM(histogram);
static const weft_kernel_ sort_segments_on_cpu = {"sort_segments", sizeof(operands),
                                                  host_sort_segments};

static weft_status check_counts(size_t count, size_t groups) {
  if (count <= INT32_MAX && groups < INT32_MAX) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG, "an algorithm takes at most %d items, and fewer groups",
                   INT32_MAX);
}

static weft_status check_sort(const operands *o) {
  const uint32_t *arrays[] = {o->out, o->out_values, o->keys, o->values};
  for (int output = 0; output < 2; output++)
    for (int other = output + 1; other < 4; other++)
      if (ranges_overlap(arrays[output], arrays[other], o->count * sizeof(uint32_t)))
        return weft_fail(WEFT_ERROR_MISUSE, "a sort's output overlaps another of its arrays");
  return WEFT_OK;
}

static weft_status run(weft_stream *stream, const weft_kernel_ *forms, operands o) {
  WEFT_TRY(check_counts(o.count, o.groups));
  if (o.count == 0) return WEFT_OK;
  if (o.key_bits) WEFT_TRY(check_sort(&o));
  size_t scratch_bytes = o.key_bits ? 2 * o.count * sizeof(uint32_t) : 0;
  if (stream->ops == &cuda_ops) {
    o.scratch_bytes = &scratch_bytes;
    WEFT_TRY(weft_launch_(stream, forms, 1, &o));
  }
  weft_allocator *allocator = stream->device->allocator;
  if (scratch_bytes || o.scratch_bytes)
    WEFT_TRY(weft_alloc(allocator, stream, scratch_bytes, &o.scratch));
  weft_status status = weft_launch_(stream, forms, 1, &o);
  weft_free(allocator, stream, o.scratch);
  return status;
}

weft_status weft_prefix_sum(weft_stream *stream, const uint32_t *items, uint32_t count,
                            uint32_t *sums) {
  return run(stream, &prefix_sum_forms, (operands){items, .count = count, .out = sums});
}

weft_status weft_select(weft_stream *stream, const uint8_t *flags, uint32_t count,
                        uint32_t *indices, uint32_t *selected) {
  if (count == 0) return weft_fill(stream, selected, 0, sizeof *selected);
  return run(stream, &select_forms,
             (operands){.flags = flags, .count = count, .out = indices, .selected = selected});
}

weft_status weft_sort_by_key(weft_stream *stream, const uint32_t *keys, const uint32_t *values,
                             uint32_t count, uint32_t *sorted_keys, uint32_t *sorted_values) {
  return run(stream, &sort_forms,
             (operands){keys, values, .count = count, .key_bits = 32, .out = sorted_keys,
                        .out_values = sorted_values});
}

static weft_status merge_sort(weft_stream *stream, sorting s, uint32_t count, uint64_t *words) {
  WEFT_TRY(WEFT_LAUNCH(stream, find_windows,
                       weft_groups_for(WEFT_MAX(s.segments / 8, s.window_count + 1)), s, count));
  WEFT_TRY(WEFT_LAUNCH(stream, sort_blocks, s.window_count, s, words));
  uint32_t groups = count > BLOCK ? WEFT_MIN(s.window_count, MOST_MERGING_GROUPS) : 0;
  return WEFT_LAUNCH(stream, merge_blocks, groups, s, groups, words, count);
}

static weft_status sort_segments_on_device(weft_stream *stream, sorting s, uint32_t count) {
  WEFT_TRY(check_counts(count, s.segments));
  size_t words = count > BLOCK ? 2 * (size_t)count : 0, windows = count / BLOCK + 1;
  size_t long_blocks = 2 * windows;
  size_t bytes = words * sizeof(uint64_t) + (windows + 1) * sizeof(window) +
                 long_blocks * sizeof(place) + sizeof(merging);
  void *scratch;
  WEFT_TRY(weft_alloc(stream->device->allocator, stream, bytes, &scratch));
  s.window_count = (uint32_t)windows;
  s.windows = (window *)((uint64_t *)scratch + words);
  s.long_blocks = (place *)(s.windows + windows + 1);
  s.merges = (merging *)(s.long_blocks + long_blocks);
  weft_status status = merge_sort(stream, s, count, scratch);
  weft_free(stream->device->allocator, stream, scratch);
  return status;
}

bool weft_converts_keys(const weft_stream *stream) {
  return stream->ops != &cpu_ops;
}

weft_status weft_argsort_on_device(weft_stream *stream, const weft_key_bits *keys,
                                   weft_key_order order, uint32_t count, const uint32_t *offsets,
                                   uint32_t segments, uint32_t *indices) {
  if (segments == 0 || count == 0) return WEFT_OK;
  return sort_segments_on_device(
      stream, (sorting){keys, NULL, offsets, NULL, indices, order, segments}, count);
}

weft_status weft_sort_segments(weft_stream *stream, const uint32_t *keys, const uint32_t *values,
                               uint32_t count, const uint32_t *offsets, uint32_t segments,
                               uint32_t *sorted_keys, uint32_t *sorted_values) {
  if (segments == 0 || count == 0) return WEFT_OK;
  operands o = {keys,
                values,
                offsets,
                .count = count,
                .groups = segments,
                .key_bits = 32,
                .out = sorted_keys,
                .out_values = sorted_values};
  if (stream->ops == &cpu_ops) return run(stream, &sort_segments_on_cpu, o);
  WEFT_TRY(check_sort(&o));
  return sort_segments_on_device(
      stream, (sorting){keys, values, offsets, sorted_keys, sorted_values, .segments = segments},
      count);
}

weft_status weft_histogram(weft_stream *stream, const uint32_t *keys, uint32_t count, uint32_t bins,
                           uint32_t *counts) {
  WEFT_TRY(check_counts(count, bins));
  if (count && bins && (stream->ops != &cuda_ops || bins <= MOST_CUB_BINS))
    return run(stream, &histogram_forms,
               (operands){keys, .count = count, .groups = bins, .out = counts});
  WEFT_TRY(weft_fill(stream, counts, 0, bins * sizeof *counts));
  return WEFT_LAUNCH(stream, count_keys, weft_groups_for(count), keys, count, bins, counts);
}

static weft_status sort_into_bins(weft_stream *stream, const uint32_t *keys, size_t count,
                                  uint32_t bins, uint32_t *scratch, uint32_t *indices) {
  uint32_t *bin_of = scratch, *unsorted = scratch + count, *sorted_bins = scratch + 2 * count;
  WEFT_TRY(WEFT_LAUNCH(stream, pair_bins_with_indices, weft_groups_for(count), keys, count, bins,
                       bin_of, unsorted));
  return run(stream, &sort_forms,
             (operands){bin_of, unsorted, .count = count, .key_bits = 32 - __builtin_clz(bins | 1),
                        .out = sorted_bins, .out_values = indices});
}

weft_status weft_group_into_bins(weft_stream *stream, const uint32_t *keys, uint32_t count,
                                 uint32_t bins, uint32_t *offsets, uint32_t *indices) {
  WEFT_TRY(weft_histogram(stream, keys, count, bins, offsets));
  WEFT_TRY(weft_fill(stream, offsets + bins, 0, sizeof *offsets));
  WEFT_TRY(weft_prefix_sum(stream, offsets, bins + 1, offsets));
  void *scratch;
  WEFT_TRY(weft_alloc(stream->device->allocator, stream, 3 * sizeof *keys * count, &scratch));
  weft_status status = sort_into_bins(stream, keys, count, bins, scratch, indices);
  weft_free(stream->device->allocator, stream, scratch);
  return status;
}
