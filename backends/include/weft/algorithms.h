/* Parallel algorithms on `uint32_t` arrays in a device's memory, queued on a stream. A module's
 * tables have their own, in <weft/per_event.h>.
 *
 * All take up to 2^31 - 1 items, can be recorded in a flow, and give the same bits on every
 * backend. On `cuda` most call CUB. Arrays must not overlap unless that is stated. Scratch memory
 * comes from the device's allocator. To select or sort rows of other types, work on their indices
 * and gather them with a kernel.
 *
 * Hooks: any, or outside a job.
 * Threads: any.
 * Pointers: the arrays are borrowed until the queued work is done.
 * Since: 0.1. */
#ifndef WEFT_ALGORITHMS_H
#define WEFT_ALGORITHMS_H

#include <weft/stream.h>

/* Writes to sums[i] the sum of the items before i, modulo 2^32. `sums` may be `items`. */
WEFT_API weft_status weft_prefix_sum(weft_stream *stream, const uint32_t *items, uint32_t count,
                                     uint32_t *sums);

/* Lists the indices whose flag is not 0, in rising order. `*selected`, which is on the device too,
 * gets their number. */
WEFT_API weft_status weft_select(weft_stream *stream, const uint8_t *flags, uint32_t count,
                                 uint32_t *indices, uint32_t *selected);

/* Sorts pairs of a key and a value by rising key. Pairs with equal keys keep their order. It
 * refuses to sort in place. */
WEFT_API weft_status weft_sort_by_key(weft_stream *stream, const uint32_t *keys,
                                      const uint32_t *values, uint32_t count, uint32_t *sorted_keys,
                                      uint32_t *sorted_values);

/* Like weft_sort_by_key(), within each range from offsets[s] to before offsets[s + 1]. It is fast
 * for ranges of any lengths, and never waits for the GPU. The `segments + 1` offsets must not fall,
 * or pass `count`. Output outside all ranges is left as it is. Null `values` stand for each key's
 * index in its range. */
WEFT_API weft_status weft_sort_segments(weft_stream *stream, const uint32_t *keys,
                                        const uint32_t *values, uint32_t count,
                                        const uint32_t *offsets, uint32_t segments,
                                        uint32_t *sorted_keys, uint32_t *sorted_values);

/* Writes to counts[b] the number of keys that equal b. Keys from `bins` up are not counted. */
WEFT_API weft_status weft_histogram(weft_stream *stream, const uint32_t *keys, uint32_t count,
                                    uint32_t bins, uint32_t *counts);

/* Groups indices by their key. Those of the keys that equal b are listed in rising order, from
 * indices[offsets[b]] to before indices[offsets[b + 1]]. There are `bins + 1` offsets and `count`
 * indices: those of keys from `bins` up come last. */
WEFT_API weft_status weft_group_into_bins(weft_stream *stream, const uint32_t *keys, uint32_t count,
                                          uint32_t bins, uint32_t *offsets, uint32_t *indices);

#endif
