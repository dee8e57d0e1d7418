#include "runs.h"

#include "huffman.h"

#include <assert.h>
#include <endian.h>
#include <isa-l/igzip_lib.h>
#include <stdbool.h>
#include <string.h>
#include <weft/internal/basics.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { SEGMENT_BYTES = 1 << 15, LEAST_PLANE_BYTES = 1 << 13, SHORTEST_RUN = 4 };

/* From RFC 1951. */
enum { END_OF_BLOCK = 256, SYMBOLS = 286, SHORTEST_MATCH = 3, LONGEST_MATCH = 258 };
enum { STORED_BLOCK = 0, DYNAMIC_BLOCK = 2, STORED_HEADER_BYTES = 5, MOST_HEADER_BYTES = 200 };

/* Stretches of literals and runs take turns. `edges` has where each ends, from the first literals
 * to the last, which may be none. A run repeats the byte before it. */
typedef struct {
  const uint8_t *bytes;
  uint32_t size, edge_count;
  uint16_t edges[2 * SEGMENT_BYTES / (SHORTEST_RUN + 1) + 2];
  uint32_t counts[SYMBOLS], match_bits; /* those beside the symbols' codes */
  uint8_t lengths[SYMBOLS];
  uint16_t codes[SYMBOLS];
} segment;

/* A bit for each of the 64 bytes from `first` on: whether it equals the byte before it. */
static uint64_t repeats(const segment *self, uint32_t first) {
  const uint8_t *bytes = self->bytes;
  uint64_t bits = 0;
#ifdef __SSE2__
  if (first > 0 && first + 64 <= self->size) {
    for (int i = 0; i < 64; i += 16) {
      const __m128i these = _mm_loadu_si128((const void *)(bytes + first + i));
      const __m128i before = _mm_loadu_si128((const void *)(bytes + first + i - 1));
      bits |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(these, before)) << i;
    }
    return bits;
  }
#endif
  for (uint32_t at = WEFT_MAX(first, 1); at < WEFT_MIN(first + 64, self->size); at++)
    bits |= (uint64_t)(bytes[at] == bytes[at - 1]) << (at - first);
  return bits;
}

static void find_runs(segment *self) {
  uint64_t next = repeats(self, 0), last_starts = 0, last_in_run = 0;
  uint32_t count = 0;
  for (uint32_t first = 0; first <= self->size; first += 64) {
    const uint64_t these = next;
    next = repeats(self, first + 64);
    uint64_t starts = these; /* of enough repeats in a row */
    for (int i = 1; i < SHORTEST_RUN; i++) starts &= these >> i | next << (64 - i);
    uint64_t in_run = starts;
    for (int i = 1; i < SHORTEST_RUN; i++) in_run |= starts << i | last_starts >> (64 - i);
    for (uint64_t edges = in_run ^ (in_run << 1 | last_in_run >> 63); edges; edges &= edges - 1)
      self->edges[count++] = (uint16_t)(first + (uint32_t)__builtin_ctzll(edges));
    last_starts = starts;
    last_in_run = in_run;
  }
  self->edges[count++] = (uint16_t)self->size;
  self->edge_count = count;
  assert(count % 2 == 1);
}

typedef struct {
  uint32_t length, symbol, extra, extra_bits;
} match;

/* The first match of a run. It leaves nothing, or enough for another. */
static inline match first_match(uint32_t run) {
  if (run == LONGEST_MATCH || run >= LONGEST_MATCH + SHORTEST_MATCH)
    return (match){LONGEST_MATCH, SYMBOLS - 1, 0, 0};
  const uint32_t length = run > LONGEST_MATCH ? run - SHORTEST_MATCH : run;
  const uint32_t above = length - SHORTEST_MATCH, bits = 29 - (uint32_t)__builtin_clz(above | 4);
  return (match){length, END_OF_BLOCK + 1 + 4 * bits + (above >> bits), above & ((1u << bits) - 1),
                 bits};
}

static void count_symbols(segment *self) {
  uint16_t literals[4][256] = {{0}}; /* four, so that equal bytes need not wait for each other */
  const uint8_t *bytes = self->bytes;
  uint32_t match_bits = 0;
  memset(self->counts, 0, sizeof self->counts);
  for (uint32_t e = 0, at = 0;; at = self->edges[e + 1], e += 2) {
    const uint32_t end = self->edges[e];
    for (; at + 4 <= end; at += 4)
      for (int i = 0; i < 4; i++) literals[i][bytes[at + i]]++;
    for (; at < end; at++) literals[0][bytes[at]]++;
    if (e + 1 == self->edge_count) break;
    for (uint32_t run = self->edges[e + 1] - end; run > 0;) {
      const match it = first_match(run);
      self->counts[it.symbol]++;
      match_bits += it.extra_bits + 1;
      run -= it.length;
    }
  }
  for (int byte = 0; byte < 256; byte++)
    for (int i = 0; i < 4; i++) self->counts[byte] += literals[i][byte];
  self->counts[END_OF_BLOCK] = 1;
  self->match_bits = match_bits;
}

typedef struct {
  uint8_t *at;
  uint64_t bits;
  uint32_t count;
} bit_writer;

static inline void add_bits(bit_writer *self, uint64_t bits, uint32_t count) {
  self->bits |= bits << self->count;
  self->count += count;
}

/* Leaves less than a byte. It writes eight, whatever it has. */
static inline void flush(bit_writer *self) {
  const uint64_t word = htole64(self->bits);
  memcpy(self->at, &word, sizeof word);
  self->at += self->count / 8;
  self->bits >>= self->count & ~7u;
  self->count %= 8;
}

static inline void put_bits(bit_writer *self, uint64_t bits, uint32_t count) {
  add_bits(self, bits, count);
  flush(self);
}

/* Returns where the block's bytes go. */
static uint8_t *begin_stored_block(bit_writer out, bool is_last, uint32_t size) {
  add_bits(&out, is_last | STORED_BLOCK << 1, 3);
  out.count = (out.count + 7) & ~7u;
  put_bits(&out, size | (uint64_t)(size ^ 0xFFFF) << 16, 32);
  return out.at;
}

/* The codes' lengths are themselves written in a code. A fixed one costs about 50 bytes more than
 * the best. Its symbols 17 and 18 stand for 3 to 10 zeros, and for 11 to 138. */
static void write_header(const segment *self, bit_writer *out) {
  static const uint8_t lengths[19] = {4, 5, 5, 5, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5, 5, 5, 4};
  static const uint8_t order[19] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
  uint16_t codes[19];
  huffman_codes(lengths, 19, codes);
  put_bits(out, DYNAMIC_BLOCK << 1, 3);
  put_bits(out, SYMBOLS - 257, 5);
  put_bits(out, 2 - 1, 5);
  put_bits(out, 19 - 4, 4);
  for (int i = 0; i < 19; i++) put_bits(out, lengths[order[i]], 3);
  for (uint32_t symbol = 0, zeros; symbol < SYMBOLS; symbol += zeros >= 3 ? zeros : 1) {
    zeros = 0;
    while (zeros < 138 && symbol + zeros < SYMBOLS && self->lengths[symbol + zeros] == 0) zeros++;
    const uint32_t what = zeros >= 11 ? 18 : zeros >= 3 ? 17 : self->lengths[symbol];
    put_bits(out, codes[what], lengths[what]);
    if (what == 17) put_bits(out, zeros - 3, 3);
    if (what == 18) put_bits(out, zeros - 11, 7);
  }
  /* Two distances of one bit each make a complete code. Only the first, a 0, is ever used. */
  for (int distance = 0; distance < 2; distance++) put_bits(out, codes[1], lengths[1]);
}

static bit_writer write_symbols(const segment *self, bit_writer out) {
  const uint8_t *bytes = self->bytes, *lengths = self->lengths;
  const uint16_t *codes = self->codes;
  for (uint32_t e = 0, at = 0;; at = self->edges[e + 1], e += 2) {
    const uint32_t end = self->edges[e];
    for (; at + 4 <= end; at += 4) {
      bit_writer four = {0};
      for (int i = 0; i < 4; i++) add_bits(&four, codes[bytes[at + i]], lengths[bytes[at + i]]);
      put_bits(&out, four.bits, four.count);
    }
    for (; at < end; at++) put_bits(&out, codes[bytes[at]], lengths[bytes[at]]);
    if (e + 1 == self->edge_count) break;
    for (uint32_t run = self->edges[e + 1] - end; run > 0;) {
      const match it = first_match(run);
      add_bits(&out, codes[it.symbol], lengths[it.symbol]);
      put_bits(&out, it.extra, it.extra_bits + 1);
      run -= it.length;
    }
  }
  put_bits(&out, codes[END_OF_BLOCK], lengths[END_OF_BLOCK]);
  return out;
}

/* A segment begins and ends at a whole byte, and refers to no other. */
static uint8_t *write_segment(const uint8_t *bytes, uint32_t size, uint8_t *stream) {
  segment self;
  self.bytes = bytes;
  self.size = size;
  find_runs(&self);
  count_symbols(&self);
  huffman_lengths(self.counts, SYMBOLS, self.lengths);
  bit_writer out = {stream};
  write_header(&self, &out);
  size_t bits = 8 * (size_t)(out.at - stream) + out.count + self.match_bits;
  for (int symbol = 0; symbol < SYMBOLS; symbol++)
    bits += self.counts[symbol] * self.lengths[symbol];
  if ((bits + 7) / 8 >= size)
    return mempcpy(begin_stored_block((bit_writer){stream}, false, size), bytes, size);
  huffman_codes(self.lengths, SYMBOLS, self.codes);
  return begin_stored_block(write_symbols(&self, out), false, 0);
}

size_t deflate_runs_bound(size_t bytes) {
  return bytes + bytes / LEAST_PLANE_BYTES * STORED_HEADER_BYTES + MOST_HEADER_BYTES + 32;
}

size_t deflate_runs(const uint8_t *bytes, size_t plane_bytes, size_t planes, uint8_t *stream) {
  const size_t size = plane_bytes * planes;
  if (plane_bytes < LEAST_PLANE_BYTES) plane_bytes = size; /* too short to pay for a code each */
  uint8_t *end = mempcpy(stream, "\x78\x01", 2);
  uint32_t adler = 1;
  for (size_t at = 0, part; at < size; at += part) {
    part = WEFT_MIN(plane_bytes - at % plane_bytes, SEGMENT_BYTES);
    adler = isal_adler32(adler, bytes + at, part);
    end = write_segment(bytes + at, (uint32_t)part, end);
  }
  end = mempcpy(begin_stored_block((bit_writer){end}, true, 0), &(uint32_t){htobe32(adler)}, 4);
  assert((size_t)(end - stream) + 8 <= deflate_runs_bound(size));
  return (size_t)(end - stream);
}
