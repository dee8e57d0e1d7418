/* Unpacking on a device, in two launches: count the rows that each fragment gives, then write them.
 * A group takes a share of the fragments, one by one, with a lane to a word. */
#ifndef PIXEL_UNPACK_PARALLEL_H
#define PIXEL_UNPACK_PARALLEL_H

#include "../shares.h"
#include "decode.h"

enum { PIXEL_UNPACK_LANES = 128, PIXEL_UNPACK_TILE = 1024 };

/* The rows of one output that each fragment gives, and each share. */
typedef struct pixel_tally {
  uint32_t *of_fragment, *of_share;
} pixel_tally;

typedef struct pixel_tallies {
  uint32_t shares;
  pixel_tally digis, errors;
} pixel_tallies;

WEFT_KERNEL_WITH_LANES(pixel_count_rows, PIXEL_UNPACK_LANES, (raw_fragments, raw),
                       (const uint32_t *, chips), (pixel_tallies, tallies)) {
  WEFT_FOR_GROUPS(share, tallies.shares) {
    WEFT_LOCAL pixel_rows found;
    const pixel_span span = pixel_share(raw.offsets[raw.events], tallies.shares, share);
    pixel_rows total = {0, 0};
    for (uint32_t row = span.begin; row < span.end; row++) {
      const pixel_fragment fragment = pixel_open_fragment(&raw, chips, row);
      WEFT_ONCE {
        found.digis = 0;
        found.errors = fragment.errors;
      }
      WEFT_FOR_LANES(i, fragment.end - fragment.begin) {
        const uint32_t code = pixel_decode(fragment.chips, fragment.words[fragment.begin + i]).code;
        if (code == PIXEL_DIGI) weft_atomic_add(&found.digis, 1u);
        if (code > PIXEL_DIGI) weft_atomic_add(&found.errors, 1u);
      }
      WEFT_ONCE {
        tallies.digis.of_fragment[row] = found.digis;
        tallies.errors.of_fragment[row] = found.errors;
      }
      total.digis += found.digis;
      total.errors += found.errors;
    }
    WEFT_ONCE {
      tallies.digis.of_share[share] = total.digis;
      tallies.errors.of_share[share] = total.errors;
    }
  }
}

WEFT_KERNEL_FUNCTION uint32_t pixel_tally_before(pixel_tally tally, uint32_t share_size,
                                                 uint32_t row) {
  const uint32_t share = row / share_size, rest = row % share_size;
  uint64_t sum = weft_group_sum(tally.of_share, share);
  if (rest) sum += weft_group_sum(tally.of_fragment + (row - rest), rest);
  return (uint32_t)sum;
}

/* What the fragments before `row` in the table give. */
WEFT_KERNEL_FUNCTION pixel_rows pixel_rows_before(const raw_fragments *raw,
                                                  const pixel_tallies *tallies, uint32_t row) {
  const uint32_t share_size = pixel_share_size(raw->offsets[raw->events], tallies->shares);
  pixel_rows before;
  before.digis = pixel_tally_before(tallies->digis, share_size, row);
  before.errors = pixel_tally_before(tallies->errors, share_size, row);
  return before;
}

WEFT_FUNCTION pixel_span pixel_event_around(const raw_fragments *raw, uint32_t row) {
  uint32_t low = 0, high = raw->events;
  while (high - low > 1) {
    const uint32_t middle = low + (high - low) / 2;
    if (raw->offsets[middle] <= row)
      low = middle;
    else
      high = middle;
  }
  const pixel_span span = {raw->offsets[low], raw->offsets[high]};
  return span;
}

/* Turns a fragment's place in the table's order into its place in the order of FEDs: it moves past
 * those of its event that the table has on the wrong side of it. Usually there are none. */
WEFT_KERNEL_FUNCTION pixel_rows pixel_order_by_fed(const raw_fragments *raw,
                                                   const pixel_tallies *tallies, uint32_t row,
                                                   pixel_rows in_table) {
  WEFT_LOCAL pixel_rows at;
  const pixel_span event = pixel_event_around(raw, row);
  const uint32_t fed = raw->fed[row];
  WEFT_ONCE at = in_table;
  WEFT_FOR_LANES(i, event.end - event.begin) {
    const uint32_t other = event.begin + i;
    if (other < row ? raw->fed[other] <= fed : raw->fed[other] >= fed) continue;
    const uint32_t sign = other < row ? UINT32_MAX : 1;
    weft_atomic_add(&at.digis, sign * tallies->digis.of_fragment[other]);
    weft_atomic_add(&at.errors, sign * tallies->errors.of_fragment[other]);
  }
  return at;
}

WEFT_KERNEL_FUNCTION void pixel_put_fragment(const pixel_digis_out *digis,
                                             const pixel_errors_out *errors, pixel_rows at,
                                             const pixel_fragment *fragment) {
  WEFT_LOCAL uint32_t before[PIXEL_UNPACK_TILE]; /* digis in the low half, errors in the high */
  if (fragment->errors) {
    WEFT_ONCE pixel_put_frame_errors(errors, at.errors, fragment);
    at.errors += fragment->errors;
  }
  for (uint32_t first = fragment->begin; first < fragment->end; first += PIXEL_UNPACK_TILE) {
    const uint32_t count = pixel_min(fragment->end - first, PIXEL_UNPACK_TILE);
    WEFT_FOR_LANES(i, count) {
      const uint32_t code = pixel_decode(fragment->chips, fragment->words[first + i]).code;
      before[i] = code > PIXEL_DIGI ? 1u << 16 : code;
    }
    const uint32_t total = weft_group_scan(before, count);
    WEFT_FOR_LANES(i, count) {
      const pixel_rows own = {at.digis + (before[i] & 0xFFFF), at.errors + (before[i] >> 16)};
      pixel_put_word(digis, errors, own, fragment, first + i);
    }
    at.digis += total & 0xFFFF;
    at.errors += total >> 16;
  }
}

WEFT_KERNEL_FUNCTION void pixel_put_share(const raw_fragments *raw, const uint32_t *chips,
                                          const pixel_tallies *tallies, pixel_span span,
                                          const pixel_digis_out *digis,
                                          const pixel_errors_out *errors) {
  pixel_rows in_table = pixel_rows_before(raw, tallies, span.begin);
  for (uint32_t row = span.begin; row < span.end; row++) {
    const pixel_rows count = {tallies->digis.of_fragment[row], tallies->errors.of_fragment[row]};
    if (!count.digis && !count.errors) continue;
    const pixel_fragment fragment = pixel_open_fragment(raw, chips, row);
    const pixel_rows at = pixel_order_by_fed(raw, tallies, row, in_table);
    /* Only fragments that share their words can give more rows than there are words. */
    if ((uint64_t)at.digis + count.digis > digis->capacity ||
        (uint64_t)at.errors + count.errors > errors->capacity)
      weft_trap();
    else
      pixel_put_fragment(digis, errors, at, &fragment);
    in_table.digis += count.digis;
    in_table.errors += count.errors;
  }
}

/* A group for each share, and then one for each offset. */
WEFT_KERNEL_WITH_LANES(pixel_put_rows, PIXEL_UNPACK_LANES, (raw_fragments, raw),
                       (const uint32_t *, chips), (pixel_tallies, tallies),
                       (pixel_digis_out, digis), (pixel_errors_out, errors)) {
  WEFT_FOR_GROUPS(group, tallies.shares + raw.events + 1) {
    if (group < tallies.shares) {
      const pixel_span span = pixel_share(raw.offsets[raw.events], tallies.shares, group);
      if (span.begin < span.end) pixel_put_share(&raw, chips, &tallies, span, &digis, &errors);
      continue;
    }
    const uint32_t event = group - tallies.shares;
    const pixel_rows before = pixel_rows_before(&raw, &tallies, raw.offsets[event]);
    WEFT_ONCE {
      digis.offsets[event] = before.digis;
      errors.offsets[event] = before.errors;
    }
  }
}

#endif
