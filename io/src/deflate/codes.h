/* How a group reads the header of a block, and makes the tables that decode its Huffman codes. */
#ifndef WEFT_IO_DEFLATE_CODES_H
#define WEFT_IO_DEFLATE_CODES_H

#include "format.h"

/* A fixed block has two more symbols of each kind, which must not occur. */
enum { MOST_SYMBOLS = SYMBOLS + 2, MOST_DISTANCES = DISTANCE_SYMBOLS + 2, QUICK_BITS = 10 };

/* A zlib stream. Reading beyond its end gives zeros, after the rest of its last word. */
typedef struct bit_source {
  const uint32_t *words;
  uint32_t bits;
} bit_source;

WEFT_FUNCTION uint32_t word_at(bit_source in, uint32_t word) {
  return word < (in.bits + 31) / 32 ? in.words[word] : 0;
}

WEFT_FUNCTION uint32_t bits_of_words(uint32_t low, uint32_t high, uint32_t at) {
  return (uint32_t)(((uint64_t)high << 32 | low) >> at % 32);
}

/* The 32 bits from this one on. */
WEFT_FUNCTION uint32_t bits_at(bit_source in, uint32_t at) {
  return bits_of_words(word_at(in, at / 32), word_at(in, at / 32 + 1), at);
}

/* A code is taken as a fraction of 1 << LONGEST_CODE, so that longer ones are larger. An entry has
 * a symbol above the four bits of its code's length, and is 0 for none. */
typedef struct decoder {
  uint16_t quick[1 << QUICK_BITS]; /* the entries of short codes, by the stream's next bits */
  uint16_t sorted[MOST_SYMBOLS];   /* the symbols, in the order of their codes */
  uint32_t limits[LONGEST_CODE + 1], counts[LONGEST_CODE + 1]; /* of the codes up to each length */
} decoder;

WEFT_FUNCTION uint32_t search_code(const decoder *self, uint32_t bits, uint32_t shortest,
                                   uint32_t longest) {
  const uint32_t code = reverse_code(bits, LONGEST_CODE);
  for (uint32_t length = shortest; length <= longest; length++) {
    if (code >= self->limits[length]) continue;
    const uint32_t among = (code - self->limits[length - 1]) >> (LONGEST_CODE - length);
    return (uint32_t)self->sorted[self->counts[length - 1] + among] << 4 | length;
  }
  return 0;
}

WEFT_FUNCTION uint32_t decode(const decoder *self, uint32_t bits) {
  const uint32_t entry = self->quick[bits % (1 << QUICK_BITS)];
  return entry ? entry : search_code(self, bits, QUICK_BITS + 1, LONGEST_CODE);
}

/* Returns whether the lengths make a code. As in zlib it must be complete, unless `may_be_bare` and
 * it has no more than one symbol, of one bit. */
WEFT_KERNEL_FUNCTION bool make_decoder(decoder *self, const uint8_t *lengths, uint32_t symbols,
                                       bool may_be_bare) {
  WEFT_FOR_LANES(longest, LONGEST_CODE + 1) {
    uint32_t limit = 0, count = 0;
    for (uint32_t symbol = 0; symbol < symbols; symbol++) {
      const uint32_t length = lengths[symbol], is_within = length - 1 < longest;
      limit += is_within << (LONGEST_CODE - length);
      count += is_within;
    }
    self->limits[longest] = limit;
    self->counts[longest] = count;
  }
  const uint32_t taken = self->limits[LONGEST_CODE], whole = 1 << LONGEST_CODE;
  if (taken != whole && !(may_be_bare && taken < whole && taken == self->limits[1])) return false;
  WEFT_FOR_LANES(symbol, symbols) {
    const uint32_t length = lengths[symbol];
    if (length == 0) continue;
    uint32_t place = self->counts[length - 1];
    for (uint32_t other = 0; other < symbol; other++) place += lengths[other] == length;
    self->sorted[place] = (uint16_t)symbol;
  }
  WEFT_FOR_LANES(bits, 1 << QUICK_BITS)
    self->quick[bits] = (uint16_t)search_code(self, bits, 1, QUICK_BITS);
  return true;
}

typedef struct block_codes {
  decoder symbols, distances;
  uint8_t lengths[MOST_SYMBOLS + MOST_DISTANCES];
  uint32_t header_end; /* a bit, or 0 if the header is damaged */
} block_codes;

WEFT_KERNEL_FUNCTION void make_fixed_codes(block_codes *self) {
  WEFT_FOR_LANES(i, MOST_SYMBOLS + MOST_DISTANCES)
    self->lengths[i] = i >= MOST_SYMBOLS ? 5 : i < 144 || i >= 280 ? 8 : i < END_OF_BLOCK ? 9 : 7;
  make_decoder(&self->symbols, self->lengths, MOST_SYMBOLS, false);
  make_decoder(&self->distances, self->lengths + MOST_SYMBOLS, MOST_DISTANCES, false);
}

/* Returns the bit after them, or 0. */
WEFT_FUNCTION uint32_t read_lengths(const decoder *code, bit_source in, uint32_t at, uint32_t count,
                                    uint8_t *lengths) {
  for (uint32_t done = 0, length = 0; done < count;) {
    const uint32_t bits = bits_at(in, at), entry = decode(code, bits), symbol = entry >> 4;
    at += entry & 15;
    if (symbol < REPEAT_LENGTH) {
      lengths[done++] = (uint8_t)(length = symbol);
      continue;
    }
    const uint32_t extra_bits = symbol == REPEAT_LENGTH ? 2 : symbol == FEW_ZEROS ? 3 : 7;
    uint32_t times = (symbol == MANY_ZEROS ? 11 : 3) + (bits >> (entry & 15)) % (1u << extra_bits);
    at += extra_bits;
    if (times > count - done || (symbol == REPEAT_LENGTH && done == 0)) return 0;
    if (symbol != REPEAT_LENGTH) length = 0;
    for (; times > 0; times--) lengths[done++] = (uint8_t)length;
  }
  return at;
}

/* Reads the header from bit `at` on, and returns the bit after it, or 0 if it is damaged. */
WEFT_KERNEL_FUNCTION uint32_t read_dynamic_codes(block_codes *self, bit_source in, uint32_t at) {
  const uint32_t sizes = bits_at(in, at), first = at + 14;
  const uint32_t symbols = 257 + sizes % 32, distances = 1 + (sizes >> 5) % 32;
  const uint32_t given = 4 + (sizes >> 10) % 16;
  if (symbols > SYMBOLS || distances > DISTANCE_SYMBOLS) return 0;
  WEFT_FOR_LANES(i, HEADER_SYMBOLS)
    self->lengths[header_order[i]] = i < given ? bits_at(in, first + 3 * i) % 8 : 0;
  if (!make_decoder(&self->symbols, self->lengths, HEADER_SYMBOLS, false)) return 0;
  WEFT_ONCE self->header_end =
      read_lengths(&self->symbols, in, first + 3 * given, symbols + distances, self->lengths);
  if (!self->header_end || !self->lengths[END_OF_BLOCK] ||
      !make_decoder(&self->symbols, self->lengths, symbols, true) ||
      !make_decoder(&self->distances, self->lengths + symbols, distances, true))
    return 0;
  return self->header_end;
}

#endif
