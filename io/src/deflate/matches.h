/* How a group turns marks into bytes, a tile at a time. A match may copy from another in the same
 * tile, and that from a third. So each byte follows its source's source, until all have met a
 * literal. That halves the longest chain in each round. */
#ifndef WEFT_IO_DEFLATE_MATCHES_H
#define WEFT_IO_DEFLATE_MATCHES_H

#include "tokens.h"

enum { TILE = INFLATE_LANES * MARK_STEP, FIRST_SOURCE = 256 };

/* A lane's part of a tile, which a GPU moves with few instructions. */
typedef struct __attribute__((aligned(16))) mark_strip {
  uint16_t of[MARK_STEP];
} mark_strip;

typedef struct __attribute__((aligned(16))) byte_strip {
  uint8_t of[MARK_STEP];
} byte_strip;

typedef struct tile {
  /* Rounds take turns in the two. An entry is a byte, or FIRST_SOURCE + a place in the tile. */
  mark_strip entries[2][INFLATE_LANES];
  uint32_t rounds; /* that are known to be needed */
  adler_sums sums;
} tile;

/* Makes the `count` bytes from `first` on, given all before. Returns their part of the checksum. */
WEFT_KERNEL_FUNCTION adler_sums resolve_tile(tile *self, const mark_strip *marks, byte_strip *plain,
                                             uint32_t first, uint32_t count) {
  const uint32_t strips = (count + MARK_STEP - 1) / MARK_STEP;
  WEFT_ONCE self->rounds = self->sums.plain = self->sums.weighted = 0;
  WEFT_FOR_LANES(s, strips) {
    mark_strip own = marks[first / MARK_STEP + s];
    uint32_t mark = 0, unknown = 0;
    for (uint32_t i = 0; i < MARK_STEP; i++) {
      const uint32_t at = s * MARK_STEP + i;
      mark = at >= count ? 1 : own.of[i] ? own.of[i] : mark;
      const uint32_t distance = mark - LAST_LITERAL;
      own.of[i] = (uint16_t)(mark <= LAST_LITERAL ? mark - 1
                             : distance > at      ? ((const uint8_t *)plain)[first + at - distance]
                                                  : FIRST_SOURCE + at - distance);
      unknown |= own.of[i];
    }
    self->entries[0][s] = own;
    if (unknown >= FIRST_SOURCE) weft_atomic_max(&self->rounds, 1u);
  }

  uint32_t round = 0;
  for (; round < self->rounds; round++)
    WEFT_FOR_LANES(s, strips) {
      const mark_strip *from = self->entries[round % 2];
      mark_strip own = from[s];
      uint32_t unknown = 0;
      for (uint32_t i = 0; i < MARK_STEP; i++) {
        const uint32_t source = own.of[i] - FIRST_SOURCE;
        if (own.of[i] >= FIRST_SOURCE) own.of[i] = from[source / MARK_STEP].of[source % MARK_STEP];
        unknown |= own.of[i];
      }
      self->entries[(round + 1) % 2][s] = own;
      if (unknown >= FIRST_SOURCE) weft_atomic_max(&self->rounds, round + 2);
    }

  WEFT_FOR_LANES(s, strips) {
    const mark_strip own = self->entries[round % 2][s];
    byte_strip bytes;
    adler_sums sums = {0, 0};
    for (uint32_t i = 0; i < MARK_STEP; i++) {
      bytes.of[i] = (uint8_t)own.of[i];
      sums.plain += own.of[i];
      sums.weighted += own.of[i] * (count - s * MARK_STEP - i);
    }
    plain[first / MARK_STEP + s] = bytes;
    adler_gather(&self->sums, sums);
  }
  return self->sums;
}

#endif
