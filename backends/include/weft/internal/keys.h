/* Sorting by numbers of 32 bits that are not unsigned, with no pass to convert them. */
#ifndef WEFT_INTERNAL_KEYS_H
#define WEFT_INTERNAL_KEYS_H

#include <weft/kernel.h>

/* What the bits of a key stand for, and which way they are sorted. Zeros leave them as they are. */
typedef struct weft_key_order {
  bool is_signed, is_float, falling;
} weft_key_order;

/* For reading the bits of floats. */
typedef uint32_t __attribute__((may_alias)) weft_key_bits;

/* An unsigned number that rises in that order. Both zeros are equal, and any NaN comes last. */
WEFT_FUNCTION uint32_t weft_sort_key(weft_key_order order, uint32_t bits) {
  const uint32_t sign = 1u << 31, size = bits & ~sign, infinity = 0xFFu << 23;
  if (order.is_float && size > infinity) return UINT32_MAX;
  if (order.is_float) bits = bits & sign ? sign - size : sign + size;
  if (order.is_signed) bits ^= sign;
  return order.falling ? ~bits : bits;
}

/* Whether the stream's sort does that as it loads them. The host's has no need to. */
WEFT_API bool weft_converts_keys(const weft_stream *stream);

/* On such a stream: the `sorted_values` that weft_sort_segments() gives for null `values`. */
WEFT_API weft_status weft_argsort_on_device(weft_stream *stream, const weft_key_bits *keys,
                                            weft_key_order order, uint32_t count,
                                            const uint32_t *offsets, uint32_t segments,
                                            uint32_t *indices);

#endif
