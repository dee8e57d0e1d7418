/* Weft's quick deflate for shuffled numbers, as far as the host and the kernels share it.
 *
 * Each byte plane is cut into segments. A segment is one block with a Huffman code of its own, or a
 * stored one if that is shorter. It begins and ends at a whole byte, and refers to no other. Its
 * only matches are runs of one byte. Any inflate reads the result. */
#ifndef WEFT_IO_DEFLATE_SEGMENT_H
#define WEFT_IO_DEFLATE_SEGMENT_H

#include "huffman.h"

enum { SEGMENT_BYTES = 1 << 15, LEAST_PLANE_BYTES = 1 << 13, SHORTEST_RUN = 4 };
enum { MOST_HEADER_BYTES = 200, ZLIB_HEADER = 0x0178 /* little-endian */ };

/* The size of the segment that begins at byte `at`. Short planes do not pay for a code each. */
static inline uint32_t segment_size(size_t plane_bytes, size_t planes, size_t at) {
  if (plane_bytes < LEAST_PLANE_BYTES) plane_bytes *= planes;
  const size_t left = plane_bytes - at % plane_bytes;
  return left < SEGMENT_BYTES ? (uint32_t)left : (uint32_t)SEGMENT_BYTES;
}

/* A stream is followed by zeros up to the end of its last page, unless it is shorter than one. */
WEFT_FUNCTION uint32_t padded_size(uint32_t bytes, uint32_t page) {
  return bytes < page ? bytes : (bytes + page - 1) / page * page;
}

/* A literal, or a match of the byte before. `extra_bits` has the one bit of the distance too. */
typedef struct token {
  uint32_t length, symbol, extra, extra_bits;
} token;

/* The first match of a run. It leaves nothing, or enough for another. */
WEFT_FUNCTION token first_match(uint32_t run) {
  const token longest = {LONGEST_MATCH, SYMBOLS - 1, 0, 1};
  if (run == LONGEST_MATCH || run >= LONGEST_MATCH + SHORTEST_MATCH) return longest;
  const uint32_t length = run > LONGEST_MATCH ? run - SHORTEST_MATCH : run;
  const uint32_t above = length - SHORTEST_MATCH, bits = highest_bit(above | 4) - 2;
  const token match = {length, END_OF_BLOCK + 1 + 4 * bits + (above >> bits),
                       above & ((1u << bits) - 1), bits + 1};
  return match;
}

typedef struct bit_writer {
  uint8_t *at;
  uint64_t bits;
  uint32_t count;
} bit_writer;

WEFT_FUNCTION void add_bits(bit_writer *self, uint64_t bits, uint32_t count) {
  self->bits |= bits << self->count;
  self->count += count;
}

/* Leaves less than a byte. It writes eight, whatever it has. */
WEFT_FUNCTION void put_bits(bit_writer *self, uint64_t bits, uint32_t count) {
  add_bits(self, bits, count);
  memcpy(self->at, &self->bits, sizeof self->bits);
  self->at += self->count / 8;
  self->bits >>= self->count & ~7u;
  self->count %= 8;
}

/* The header's code is fixed, which costs about 50 bytes more than the best one would. The codes
 * follow from the lengths, and have their first bit lowest. */
WEFT_CONSTANT uint8_t header_lengths[HEADER_SYMBOLS] = {4, 5, 5, 5, 4, 4, 4, 4, 4, 4,
                                                        4, 4, 4, 4, 4, 5, 5, 5, 4};
WEFT_CONSTANT uint8_t header_codes[HEADER_SYMBOLS] = {0,  11, 27, 7, 8,  4,  12, 2,  10, 6,
                                                      14, 1,  9,  5, 13, 23, 15, 31, 3};

WEFT_FUNCTION void put_header_symbol(bit_writer *out, uint32_t symbol, uint32_t extra,
                                     uint32_t extra_bits) {
  const uint32_t length = header_lengths[symbol];
  put_bits(out, header_codes[symbol] | extra << length, length + extra_bits);
}

WEFT_FUNCTION void write_header(const uint8_t *lengths, bit_writer *out) {
  put_bits(out, DYNAMIC_BLOCK << 1, 3);
  put_bits(out, SYMBOLS - 257, 5);
  put_bits(out, 2 - 1, 5);
  put_bits(out, HEADER_SYMBOLS - 4, 4);
  for (int i = 0; i < HEADER_SYMBOLS; i++) put_bits(out, header_lengths[header_order[i]], 3);
  for (uint32_t symbol = 0, zeros; symbol < SYMBOLS; symbol += zeros >= 3 ? zeros : 1) {
    zeros = 0;
    while (zeros < 138 && symbol + zeros < SYMBOLS && lengths[symbol + zeros] == 0) zeros++;
    if (zeros >= 11)
      put_header_symbol(out, MANY_ZEROS, zeros - 11, 7);
    else if (zeros >= 3)
      put_header_symbol(out, FEW_ZEROS, zeros - 3, 3);
    else
      put_header_symbol(out, lengths[symbol], 0, 0);
  }
  /* Two distances of one bit each make a complete code. Only the first, a 0, is ever used. */
  for (int distance = 0; distance < 2; distance++) put_header_symbol(out, 1, 0, 0);
}

/* The header of a stored block that begins at a whole byte, little-endian. */
WEFT_FUNCTION uint64_t stored_header(bool is_last, uint32_t size) {
  return is_last | size << 8 | (uint64_t)(size ^ 0xFFFF) << 24;
}

#endif
