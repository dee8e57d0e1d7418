#include "runs.h"

#include "segment.h"

#include <assert.h>
#include <endian.h>
#include <isa-l/igzip_lib.h>
#include <stdbool.h>
#include <string.h>
#include <weft/internal/basics.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are written as they lie in memory");

/* A token is kept as a number: a literal's byte, or FIRST_MATCH + the length beyond the shortest.
 */
enum { FIRST_MATCH = 256, TOKENS = 512, LITERALS_AT_ONCE = 16 };

/* Stretches of literals and runs take turns. `edges` has where each ends, from the first literals
 * to the last, which may be none. A run repeats the byte before it. */
typedef struct {
  const uint8_t *bytes;
  uint32_t size, edge_count, token_count;
  uint16_t edges[2 * SEGMENT_BYTES / (SHORTEST_RUN + 1) + 2];
  uint16_t tokens[SEGMENT_BYTES + LITERALS_AT_ONCE];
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

static inline void widen(const uint8_t *restrict bytes, size_t count, uint16_t *restrict tokens) {
  for (size_t i = 0; i < count; i++) tokens[i] = bytes[i];
}

/* No processor can predict the lengths of stretches. With the tokens listed, only this loop has to,
 * and it copies short ones with no test of their end. */
static void list_tokens(segment *self) {
  const uint8_t *bytes = self->bytes;
  uint16_t *next = self->tokens;
  for (uint32_t e = 0, at = 0;; at = self->edges[e + 1], e += 2) {
    const uint32_t end = self->edges[e];
    if (end + LITERALS_AT_ONCE > self->size) {
      widen(bytes + at, end - at, next);
    } else {
      uint32_t done = 0;
      do widen(bytes + at + done, LITERALS_AT_ONCE, next + done);
      while ((done += LITERALS_AT_ONCE) < end - at);
    }
    next += end - at;
    if (e + 1 == self->edge_count) break;
    for (uint32_t run = self->edges[e + 1] - end, length; run > 0; run -= length) {
      length = first_match(run).length;
      *next++ = (uint16_t)(FIRST_MATCH + length - SHORTEST_MATCH);
    }
  }
  self->token_count = (uint32_t)(next - self->tokens);
}

static token match_of(uint32_t number) {
  return first_match(number - FIRST_MATCH + SHORTEST_MATCH);
}

static void count_symbols(segment *self) {
  uint16_t counts[4][TOKENS] = {{0}}; /* four, so that equal tokens need not wait for each other */
  const uint16_t *next = self->tokens, *end = next + self->token_count;
  for (; end - next >= 4; next += 4)
    for (int i = 0; i < 4; i++) counts[i][next[i]]++;
  for (; next < end; next++) counts[0][*next]++;
  for (uint32_t t = 0; t < TOKENS; t++) counts[0][t] += counts[1][t] + counts[2][t] + counts[3][t];

  for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++)
    self->counts[symbol] = symbol < END_OF_BLOCK ? counts[0][symbol] : symbol == END_OF_BLOCK;
  self->match_bits = 0;
  for (uint32_t t = FIRST_MATCH; t < TOKENS; t++) {
    self->counts[match_of(t).symbol] += counts[0][t];
    self->match_bits += match_of(t).extra_bits * counts[0][t];
  }
}

static void sort_by_byte(const uint32_t *keys, uint32_t count, int shift, uint32_t *sorted) {
  uint16_t next[256] = {0};
  for (uint32_t i = 0; i < count; i++) next[keys[i] >> shift & 0xFF]++;
  for (uint32_t byte = 0, before = 0; byte < 256; byte++) {
    before += next[byte];
    next[byte] = (uint16_t)(before - next[byte]);
  }
  for (uint32_t i = 0; i < count; i++) sorted[next[keys[i] >> shift & 0xFF]++] = keys[i];
}

static void choose_lengths(segment *self) {
  huffman_tree tree;
  uint32_t halfway[SYMBOLS], used = 0;
  for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++) {
    tree.leaves[used] = self->counts[symbol] << 16 | symbol;
    used += self->counts[symbol] > 0;
  }
  assert(used >= 2);
  sort_by_byte(tree.leaves, used, 16, halfway);
  sort_by_byte(halfway, used, 24, tree.leaves);
  huffman_count_lengths(&tree, used);
  memset(self->lengths, 0, SYMBOLS);
  for (uint32_t i = 0, length = HUFFMAN_LONGEST; i < used; i++) {
    while (tree.of_length[length] == 0) length--;
    tree.of_length[length]--;
    self->lengths[tree.leaves[i] & 0xFFFF] = (uint8_t)length;
  }
}

static void assign_codes(segment *self) {
  uint32_t of_length[HUFFMAN_LONGEST + 1] = {0}, next[HUFFMAN_LONGEST + 1] = {0};
  for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++) of_length[self->lengths[symbol]]++;
  for (int length = 1; length < HUFFMAN_LONGEST; length++)
    next[length + 1] = (next[length] + of_length[length]) << 1;
  for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++) {
    const uint32_t length = self->lengths[symbol];
    self->codes[symbol] = (uint16_t)reverse_code(next[length]++, length);
  }
}

static bit_writer write_symbols(const segment *self, bit_writer out) {
  enum { MOST_BITS_AT_ONCE = 56 };
  uint32_t codes[TOKENS];
  uint8_t lengths[TOKENS];
  for (uint32_t t = 0; t < FIRST_MATCH; t++) {
    codes[t] = self->codes[t];
    lengths[t] = self->lengths[t];
  }
  for (uint32_t t = FIRST_MATCH; t < TOKENS; t++) {
    const token it = match_of(t);
    codes[t] = self->codes[it.symbol] | it.extra << self->lengths[it.symbol];
    lengths[t] = (uint8_t)(self->lengths[it.symbol] + it.extra_bits);
  }

  const uint16_t *next = self->tokens, *end = next + self->token_count;
  while (next < end) {
    for (; end - next >= 4; next += 4) {
      bit_writer four = {0};
      for (int i = 0; i < 4; i++) add_bits(&four, codes[next[i]], lengths[next[i]]);
      if (four.count > MOST_BITS_AT_ONCE) break;
      put_bits(&out, four.bits, four.count);
    }
    if (next == end) break;
    put_bits(&out, codes[*next], lengths[*next]);
    next++;
  }
  put_bits(&out, self->codes[END_OF_BLOCK], self->lengths[END_OF_BLOCK]);
  return out;
}

static uint8_t *write_stored_header(uint8_t *at, bool is_last, uint32_t size) {
  return mempcpy(at, &(uint64_t){stored_header(is_last, size)}, STORED_HEADER_BYTES);
}

static uint8_t *write_segment(const uint8_t *bytes, uint32_t size, uint8_t *stream) {
  segment self;
  self.bytes = bytes;
  self.size = size;
  find_runs(&self);
  list_tokens(&self);
  count_symbols(&self);
  choose_lengths(&self);
  bit_writer out = {stream};
  write_header(self.lengths, &out);
  size_t bits = 8 * (size_t)(out.at - stream) + out.count + self.match_bits;
  for (int symbol = 0; symbol < SYMBOLS; symbol++)
    bits += self.counts[symbol] * self.lengths[symbol];
  if ((bits + 7) / 8 >= size) return mempcpy(write_stored_header(stream, false, size), bytes, size);
  assign_codes(&self);
  out = write_symbols(&self, out);
  /* An empty stored block leads to a whole byte. Its type is three zeros. */
  put_bits(&out, 0, 3);
  return mempcpy(out.at + (out.count > 0), "\0\0\xFF\xFF", 4);
}

#ifdef __x86_64__
/* Most of the work is shifts by a variable, which BMI2 makes cheaper. */
static WEFT_AVX2 __attribute__((flatten)) uint8_t *
write_segment_with_bmi2(const uint8_t *bytes, uint32_t size, uint8_t *stream) {
  return write_segment(bytes, size, stream);
}
#endif

size_t deflate_runs_bound(size_t bytes) {
  return bytes + bytes / LEAST_PLANE_BYTES * STORED_HEADER_BYTES + MOST_HEADER_BYTES + 32;
}

size_t deflate_runs(const uint8_t *bytes, size_t plane_bytes, size_t planes, uint8_t *stream) {
  const size_t size = plane_bytes * planes;
  uint8_t *(*write)(const uint8_t *, uint32_t, uint8_t *) = write_segment;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    write = write_segment_with_bmi2;
#endif
  uint8_t *end = mempcpy(stream, &(uint16_t){ZLIB_HEADER}, ZLIB_HEADER_BYTES);
  uint32_t adler = 1;
  for (size_t at = 0, part; at < size; at += part) {
    part = segment_size(plane_bytes, planes, at);
    adler = isal_adler32(adler, bytes + at, part);
    end = write(bytes + at, (uint32_t)part, end);
  }
  end = mempcpy(write_stored_header(end, true, 0), &(uint32_t){htobe32(adler)}, ADLER_BYTES);
  assert((size_t)(end - stream) + 8 <= deflate_runs_bound(size));
  return (size_t)(end - stream);
}
