/* Parallel algorithms on a device's memory, queued on a stream. Every backend gives the same bits.
 * Counts go up to 2^31 - 1. Arrays are borrowed until the work is done, and must not overlap unless
 * stated. Scratch memory comes from the device's allocator. Every call here is thread-safe. */
#ifndef WEFT_ALGORITHMS_H
#define WEFT_ALGORITHMS_H

#include <weft/stream.h>

/* sums[i] is the sum of the items before i, modulo 2^32. `sums` may be `items`. */
WEFT_API weft_status weft_prefix_sum(weft_stream *stream, const uint32_t *items, uint32_t count,
                                     uint32_t *sums);

/* Lists, rising, the indices whose flag is not 0. `selected`, on the device, gets their number. */
WEFT_API weft_status weft_select(weft_stream *stream, const uint8_t *flags, uint32_t count,
                                 uint32_t *indices, uint32_t *selected);

/* Sorts pairs by rising key. Pairs with equal keys keep their order. Does not sort in place. */
WEFT_API weft_status weft_sort_by_key(weft_stream *stream, const uint32_t *keys,
                                      const uint32_t *values, uint32_t count, uint32_t *sorted_keys,
                                      uint32_t *sorted_values);

/* The same within each range offsets[s] to offsets[s + 1]. The `segments + 1` offsets must not fall
 * or pass `count`. Output outside all segments is left as it is. Null `values` stand for each
 * key's index in its segment. */
WEFT_API weft_status weft_sort_segments(weft_stream *stream, const uint32_t *keys,
                                        const uint32_t *values, uint32_t count,
                                        const uint32_t *offsets, uint32_t segments,
                                        uint32_t *sorted_keys, uint32_t *sorted_values);

/* counts[b] is the number of keys that equal b. Keys from `bins` up are not counted. */
WEFT_API weft_status weft_histogram(weft_stream *stream, const uint32_t *keys, uint32_t count,
                                    uint32_t bins, uint32_t *counts);

/* Lists, rising, the indices of the keys that equal b in indices[offsets[b]] up to offsets[b + 1].
 * There are `bins + 1` offsets and `count` indices: those of keys from `bins` up come last. */
WEFT_API weft_status weft_group_into_bins(weft_stream *stream, const uint32_t *keys, uint32_t count,
                                          uint32_t bins, uint32_t *offsets, uint32_t *indices);

#endif
