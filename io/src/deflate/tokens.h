/* How a group decodes the literals and matches of one block, a window at a time.
 *
 * Nothing tells where a code begins but the end of the one before. So each lane decodes a stretch
 * from a guessed start, and then again from where its neighbour ended, until none has to. A wrong
 * start soon falls into step, so a few rounds do. At worst each round settles one more lane. */
#ifndef WEFT_IO_DEFLATE_TOKENS_H
#define WEFT_IO_DEFLATE_TOKENS_H

#include "codes.h"

/* An odd count of words keeps the lanes in different banks of local memory. */
enum { INFLATE_LANES = 512, STRETCH_WORDS = 13, STRETCH_BITS = 32 * STRETCH_WORDS };
enum { WORDS_BEYOND = 3 }; /* that the last token of a window, and a look past it, may reach */

/* Each byte of the result has a mark: 1 + a literal, or LAST_LITERAL + a distance. Within a match
 * only the first of each MARK_STEP bytes needs one. The others stay 0. */
enum { LAST_LITERAL = 256, MARK_STEP = 16 };

typedef enum stretch_outcome { GOES_ON, ENDS_BLOCK, IS_DAMAGED } stretch_outcome;

typedef struct stretch {
  uint32_t end, bytes; /* the bit after its last token, and what they all stand for */
  stretch_outcome outcome;
} stretch;

typedef struct window {
  uint32_t words[INFLATE_LANES * STRETCH_WORDS + WORDS_BEYOND];
  uint32_t starts[INFLATE_LANES], ends[INFLATE_LANES], bytes[INFLATE_LANES];
  uint8_t outcomes[INFLATE_LANES];
  bool is_stale[INFLATE_LANES]; /* its start has changed since it was decoded */
  uint32_t first_stale, last_needed, is_damaged;
} window;

WEFT_FUNCTION uint32_t window_bits(const window *self, uint32_t at) {
  return bits_of_words(self->words[at / 32], self->words[at / 32 + 1], at);
}

/* Lengths and distances rise alike: each doubling has 1 << `shift` symbols, and one more extra bit.
 * Gives the value from 0, and adds the extra bits to `*at`. */
WEFT_FUNCTION uint32_t with_extra_bits(uint32_t symbol, uint32_t shift, uint32_t bits,
                                       uint32_t *at) {
  const uint32_t count = symbol >> shift ? (symbol >> shift) - 1 : 0;
  *at += count;
  return (symbol - (count << shift)) << count | bits % (1u << count);
}

/* If `marks` is not null, the stretch's are written from `marks[first]` on. */
WEFT_FUNCTION stretch decode_stretch(const window *self, const block_codes *codes, uint32_t lane,
                                     uint16_t *marks, uint32_t first) {
  stretch done = {self->starts[lane], 0, IS_DAMAGED};
  while (done.end < (lane + 1) * STRETCH_BITS) {
    uint32_t bits = window_bits(self, done.end), entry = decode(&codes->symbols, bits);
    const uint32_t symbol = entry >> 4, at = first + done.bytes;
    if (!entry || symbol >= SYMBOLS) return done;
    done.end += entry & 15;
    if (symbol < END_OF_BLOCK) {
      if (marks) marks[at] = (uint16_t)(1 + symbol);
      done.bytes++;
      continue;
    }
    if (symbol == END_OF_BLOCK) {
      done.outcome = ENDS_BLOCK;
      return done;
    }
    const uint32_t length = symbol == SYMBOLS - 1
                                ? (uint32_t)LONGEST_MATCH
                                : SHORTEST_MATCH + with_extra_bits(symbol - END_OF_BLOCK - 1, 2,
                                                                   bits >> (entry & 15), &done.end);
    bits = window_bits(self, done.end);
    entry = decode(&codes->distances, bits);
    if (!entry || entry >> 4 >= DISTANCE_SYMBOLS) return done;
    done.end += entry & 15;
    const uint32_t distance = 1 + with_extra_bits(entry >> 4, 1, bits >> (entry & 15), &done.end);
    if (marks && distance > at) return done;
    for (uint32_t next = at; marks && next < at + length; next = (next | (MARK_STEP - 1)) + 1)
      marks[next] = (uint16_t)(LAST_LITERAL + distance);
    done.bytes += length;
  }
  done.outcome = GOES_ON;
  return done;
}

/* Returns how many lanes belong to the block. They then have their true starts. */
WEFT_KERNEL_FUNCTION uint32_t find_starts(window *self, const block_codes *codes, uint32_t lanes,
                                          uint32_t first_bit) {
  WEFT_FOR_LANES(lane, lanes) {
    self->starts[lane] = lane ? lane * STRETCH_BITS : first_bit;
    self->is_stale[lane] = true;
  }
  do {
    WEFT_FOR_LANES(lane, lanes) {
      if (lane == 0) {
        self->first_stale = lanes;
        self->last_needed = lanes - 1;
      }
      if (!self->is_stale[lane]) continue;
      const stretch done = decode_stretch(self, codes, lane, NULL, 0);
      self->ends[lane] = done.end;
      self->bytes[lane] = done.bytes;
      self->outcomes[lane] = (uint8_t)done.outcome;
      self->is_stale[lane] = false;
    }
    WEFT_FOR_LANES(lane, lanes - 1) {
      if (self->outcomes[lane] != GOES_ON) {
        weft_atomic_min(&self->last_needed, lane);
      } else if (self->starts[lane + 1] != self->ends[lane]) {
        self->starts[lane + 1] = self->ends[lane];
        self->is_stale[lane + 1] = true;
        weft_atomic_min(&self->first_stale, lane + 1);
      }
    }
  } while (self->first_stale <= self->last_needed);
  return self->last_needed + 1;
}

/* Goes on from `so_far`, in the bits of the stream and in `size` marks. */
WEFT_KERNEL_FUNCTION stretch decode_window(window *self, const block_codes *codes, bit_source in,
                                           stretch so_far, uint16_t *marks, uint32_t size) {
  const stretch damaged = {0, 0, IS_DAMAGED};
  if (so_far.end >= in.bits) return damaged;
  const uint32_t word = so_far.end / 32;
  const uint32_t lanes = at_most((in.bits - 32 * word - 1) / STRETCH_BITS + 1, INFLATE_LANES);
  WEFT_ONCE self->is_damaged = 0;
  WEFT_FOR_LANES(i, lanes * STRETCH_WORDS + WORDS_BEYOND) self->words[i] = word_at(in, word + i);
  const uint32_t needed = find_starts(self, codes, lanes, so_far.end % 32);
  const uint32_t bytes = weft_group_scan(self->bytes, needed);
  if (bytes > size - so_far.bytes) return damaged;
  WEFT_FOR_LANES(lane, needed) {
    const uint32_t first = so_far.bytes + self->bytes[lane];
    if (decode_stretch(self, codes, lane, marks, first).outcome == IS_DAMAGED)
      weft_atomic_or(&self->is_damaged, 1u);
  }
  const stretch done = {32 * word + self->ends[needed - 1], so_far.bytes + bytes,
                        (stretch_outcome)self->outcomes[needed - 1]};
  return self->is_damaged ? damaged : done;
}

#endif
