/* Sorting and searching. */
#include <weft/algorithms.h>
#include <weft/internal/keys.h>

#include "jagged.h"
#include "order_kernels.h"

weft_status weft_argsort(weft_context *ctx, weft_jagged keys, weft_direction direction,
                         int32_t *order) {
  WEFT_TRY(jagged_open(ctx, "weft_argsort", &keys));
  weft_stream *stream = weft_stream_of(ctx);
  uint32_t rows = keys.capacity, groups = weft_groups_for(rows), *scratch;
  if (!keys.offsets) return weft_fill(stream, order, 0, rows * sizeof *order);

  bool wide = bits_of(keys.type) == 64, falling = direction == WEFT_FALLING;
  if (bits_of(keys.type) == 32 && weft_converts_keys(stream)) {
    const weft_key_order by = {is_signed(keys.type), is_float(keys.type), falling};
    return weft_argsort_on_device(stream, keys.values, by, rows, keys.offsets, keys.events,
                                  (uint32_t *)order);
  }

  /* The device library sorts 32 bits. Wider keys are sorted by their lower half first. */
  WEFT_TRY(weft_scratch(ctx, (size_t)rows * (wide ? 3 : 2), &scratch));
  uint32_t *halves = scratch, *sorted = halves + rows, *by_lower = wide ? sorted + rows : NULL;
  WEFT_TRY(WEFT_LAUNCH(stream, make_keys, groups, keys, falling, wide ? 0 : 32, halves));
  if (wide) {
    WEFT_TRY(weft_sort_segments(stream, halves, NULL, rows, keys.offsets, keys.events, sorted,
                                by_lower));
    WEFT_TRY(WEFT_LAUNCH(stream, make_upper_keys, groups, keys, falling, by_lower, halves));
  }
  return weft_sort_segments(stream, halves, by_lower, rows, keys.offsets, keys.events, sorted,
                            (uint32_t *)order);
}

weft_status weft_search(weft_context *ctx, weft_jagged sorted, weft_jagged values, weft_side side,
                        int32_t *places) {
  if (sorted.type != values.type || (sorted.events && sorted.events != values.events))
    return weft_fail(
        WEFT_ERROR_MISUSE,
        "weft_search needs sorted values of the same type, with the same events or none");
  WEFT_TRY(jagged_open(ctx, "weft_search", &values));
  return WEFT_LAUNCH(weft_stream_of(ctx), search_sorted, weft_groups_for(values.capacity), sorted,
                     values, side == WEFT_RIGHT, places);
}
