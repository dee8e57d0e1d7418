/* The quick deflate of segment.h on a device: how one group compresses one segment. Each lane
 * takes a strip of 32 bytes, with the matches of the runs that begin in it. */
#ifndef WEFT_IO_DEFLATE_SEGMENT_KERNELS_H
#define WEFT_IO_DEFLATE_SEGMENT_KERNELS_H

#include "plan.h"

enum { STRIP = 32, STRIPS = SEGMENT_BYTES / STRIP };

/* A group's local memory. */
typedef struct segment_work {
  uint32_t words[SEGMENT_BYTES / 4]; /* the bytes; see place_of_word() */
  uint32_t in_run[STRIPS];           /* a bit for each byte */
  uint16_t run_ends[STRIPS];         /* of the run that begins in a strip and reaches its end */
  union {
    uint32_t repeats[STRIPS]; /* a bit for each byte that equals the one before */
    huffman_tree tree;
    uint32_t first_bits[STRIPS]; /* where a strip's tokens go, after the header */
  };
  uint32_t counts[SYMBOLS], used_symbols;
  uint16_t codes[SYMBOLS];
  uint8_t lengths[SYMBOLS];
  uint32_t header[MOST_HEADER_BYTES / 4 + 2], header_bits;
  adler_sums sums;
} segment_work;

/* The words of a strip change places, so that neighbouring lanes read from different banks. */
WEFT_FUNCTION uint32_t place_of_word(uint32_t word) {
  return word ^ (word >> 5 & 7);
}

WEFT_FUNCTION uint32_t byte_at(const segment_work *work, uint32_t at) {
  return work->words[place_of_word(at / 4)] >> at % 4 * 8 & 0xFF;
}

WEFT_FUNCTION uint32_t trailing_ones(uint32_t bits) {
  return ~bits ? highest_bit(~bits & (bits + 1)) : 32;
}

/* The shuffle is done on the way. Bytes after the end become zeros. */
WEFT_KERNEL_FUNCTION void load_segment(segment_work *work, plain_chunk chunk, plain_segment part) {
  WEFT_FOR_LANES(word, (part.size + STRIP - 1) / STRIP * (STRIP / 4)) {
    const uint32_t at = part.first + 4 * word;
    uint32_t plane = at / chunk.items, item = at - plane * chunk.items, bytes = 0;
    for (uint32_t i = 0; i < 4; i++) {
      if (4 * word + i < part.size)
        bytes |= plain_byte(chunk, item * chunk.item_size + plane) << 8 * i;
      plane += ++item == chunk.items;
      item = item == chunk.items ? 0 : item;
    }
    work->words[place_of_word(word)] = bytes;
  }
}

/* Sets `in_run`, `run_ends` and `sums`. */
WEFT_KERNEL_FUNCTION void find_runs(segment_work *work, uint32_t size, uint32_t strips) {
  WEFT_FOR_LANES(strip, strips) {
    const uint32_t first = strip * STRIP, left = size - first;
    uint32_t before = strip ? byte_at(work, first - 1) : UINT32_MAX, repeats = 0;
    adler_sums own = {0, 0};
    for (uint32_t i = 0; i < STRIP; i++) {
      const uint32_t byte = byte_at(work, first + i);
      repeats |= (uint32_t)(byte == before && i < left) << i;
      own.plain += byte;
      own.weighted += byte * (left - i);
      before = byte;
    }
    work->repeats[strip] = repeats;
    adler_gather(&work->sums, own);
  }
  WEFT_FOR_LANES(strip, strips) {
    uint64_t around = (uint64_t)work->repeats[strip] << SHORTEST_RUN;
    if (strip > 0) around |= work->repeats[strip - 1] >> (STRIP - SHORTEST_RUN);
    if (strip + 1 < strips) around |= (uint64_t)work->repeats[strip + 1] << (STRIP + SHORTEST_RUN);
    uint64_t starts = around, in_run = 0; /* of enough repeats in a row */
    for (int i = 1; i < SHORTEST_RUN; i++) starts &= around >> i;
    for (int i = 0; i < SHORTEST_RUN; i++) in_run |= starts << i;
    work->in_run[strip] = (uint32_t)(in_run >> SHORTEST_RUN);
  }
  WEFT_FOR_LANES(strip, strips) {
    const uint32_t own = work->in_run[strip];
    if (!(own >> 31) || (own == UINT32_MAX && work->in_run[strip - 1] >> 31)) continue;
    uint32_t next = strip + 1;
    while (next < strips && work->in_run[next] == UINT32_MAX) next++;
    work->run_ends[strip] =
        (uint16_t)(next * STRIP + (next < strips ? trailing_ones(work->in_run[next]) : 0));
  }
}

typedef struct strip_reader {
  uint32_t at, end, in_run;
  uint32_t run; /* what is left of one */
} strip_reader;

WEFT_FUNCTION strip_reader read_strip(const segment_work *work, uint32_t strip, uint32_t size) {
  strip_reader reader = {strip * STRIP, at_most((strip + 1) * STRIP, size), work->in_run[strip], 0};
  if (strip > 0 && work->in_run[strip - 1] >> 31) reader.at += trailing_ones(reader.in_run);
  return reader;
}

WEFT_FUNCTION bool next_token(const segment_work *work, strip_reader *reader, token *found) {
  if (reader->run == 0) {
    if (reader->at >= reader->end) return false;
    const uint32_t at = reader->at, rest = reader->in_run >> at % STRIP;
    if (!(rest & 1)) {
      const token literal = {1, byte_at(work, reader->at++), 0, 0};
      *found = literal;
      return true;
    }
    reader->at += trailing_ones(rest);
    if (reader->at % STRIP == 0) reader->at = work->run_ends[at / STRIP];
    reader->run = reader->at - at;
  }
  *found = first_match(reader->run);
  reader->run -= found->length;
  return true;
}

/* From `counts` to `lengths`, `codes` and `header`. A symbol finds its place among the others by
 * looking at them all. */
WEFT_KERNEL_FUNCTION void choose_code(segment_work *work) {
  huffman_tree *tree = &work->tree;
  WEFT_FOR_LANES(symbol, SYMBOLS) {
    const uint32_t own = work->counts[symbol] << 16 | symbol;
    work->lengths[symbol] = 0;
    if (!work->counts[symbol]) continue;
    uint32_t rank = 0;
    for (uint32_t other = 0; other < SYMBOLS; other++) {
      const uint32_t count = work->counts[other];
      rank += count > 0 && (count << 16 | other) < own;
    }
    tree->leaves[rank] = own;
    weft_atomic_add(&work->used_symbols, 1u);
  }
  WEFT_ONCE huffman_count_lengths(tree, work->used_symbols);
  WEFT_FOR_LANES(leaf, work->used_symbols) {
    uint32_t length = HUFFMAN_LONGEST;
    for (uint32_t longer = tree->of_length[length]; longer <= leaf;)
      longer += tree->of_length[--length];
    work->lengths[tree->leaves[leaf] & 0xFFFF] = (uint8_t)length;
  }
  WEFT_FOR_LANES(symbol, SYMBOLS) {
    const uint32_t length = work->lengths[symbol];
    uint32_t code = 0;
    for (uint32_t shorter = 1; shorter < length; shorter++)
      code = (code + tree->of_length[shorter]) << 1;
    for (uint32_t other = 0; other < symbol; other++) code += work->lengths[other] == length;
    work->codes[symbol] = (uint16_t)reverse_code(code, length);
  }
  WEFT_ONCE {
    bit_writer out = {(uint8_t *)work->header, 0, 0};
    write_header(work->lengths, &out);
    work->header_bits = 8 * (uint32_t)(out.at - (uint8_t *)work->header) + out.count;
  }
}

/* Into words that began as zeros, and that other lanes write too. */
WEFT_FUNCTION void merge_bits(uint32_t *words, uint32_t at, uint32_t bits) {
  const uint64_t moved = (uint64_t)bits << at % 32;
  weft_atomic_or(&words[at / 32], (uint32_t)moved);
  if (moved >> 32) weft_atomic_or(&words[at / 32 + 1], (uint32_t)(moved >> 32));
}

/* Returns the bytes that it has written. `bits` is the block's length. */
WEFT_KERNEL_FUNCTION uint32_t write_coded(const segment_work *work, uint32_t size, uint32_t strips,
                                          uint32_t bits, uint32_t *words) {
  const uint32_t bytes = (bits + 3 + 7) / 8 + 4; /* with the empty stored block that follows */
  WEFT_FOR_LANES(i, (bytes + 3) / 4) words[i] = 32 * i < work->header_bits ? work->header[i] : 0;
  WEFT_FOR_LANES(strip, strips) {
    const uint32_t first = work->header_bits + work->first_bits[strip];
    uint32_t *word = words + first / 32;
    bit_writer out = {NULL, 0, first % 32};
    strip_reader reader = read_strip(work, strip, size);
    for (token it; next_token(work, &reader, &it);) {
      const uint32_t length = work->lengths[it.symbol];
      add_bits(&out, work->codes[it.symbol] | it.extra << length, length + it.extra_bits);
      if (out.count < 32) continue;
      weft_atomic_or(word, (uint32_t)out.bits);
      word++;
      out.bits >>= 32;
      out.count -= 32;
    }
    if (out.bits) weft_atomic_or(word, (uint32_t)out.bits);
    if (strip > 0) continue;
    merge_bits(words, bits - work->lengths[END_OF_BLOCK], work->codes[END_OF_BLOCK]);
    merge_bits(words, 8 * (bytes - 2), 0xFFFF);
  }
  return bytes;
}

WEFT_KERNEL_FUNCTION uint32_t write_stored(const segment_work *work, uint32_t size, uint8_t *to) {
  WEFT_FOR_LANES(i, STORED_HEADER_BYTES + size)
    to[i] = (uint8_t)(i < STORED_HEADER_BYTES ? stored_header(false, size) >> 8 * i
                                              : byte_at(work, i - STORED_HEADER_BYTES));
  return STORED_HEADER_BYTES + size;
}

WEFT_KERNEL_WITH_LANES(deflate_segments, 512, (deflate_plan, plan)) {
  WEFT_FOR_GROUPS(s, plan.segment_count) {
    WEFT_LOCAL segment_work work;
    const plain_segment part = plan.segments[s];
    const uint32_t strips = (part.size + STRIP - 1) / STRIP;
    WEFT_FOR_LANES(symbol, SYMBOLS) work.counts[symbol] = symbol == END_OF_BLOCK;
    WEFT_ONCE work.used_symbols = work.sums.plain = work.sums.weighted = 0;
    load_segment(&work, plan.chunks[part.chunk], part);
    find_runs(&work, part.size, strips);
    WEFT_FOR_LANES(strip, strips) {
      strip_reader reader = read_strip(&work, strip, part.size);
      for (token it; next_token(&work, &reader, &it);) weft_atomic_add(&work.counts[it.symbol], 1u);
    }
    choose_code(&work);
    WEFT_FOR_LANES(strip, strips) {
      strip_reader reader = read_strip(&work, strip, part.size);
      uint32_t bits = 0;
      for (token it; next_token(&work, &reader, &it);)
        bits += work.lengths[it.symbol] + it.extra_bits;
      work.first_bits[strip] = bits;
    }
    const uint32_t bits =
        weft_group_scan(work.first_bits, strips) + work.header_bits + work.lengths[END_OF_BLOCK];
    const uint32_t bytes = (bits + 7) / 8 < part.size
                               ? write_coded(&work, part.size, strips, bits, part.stream)
                               : write_stored(&work, part.size, (uint8_t *)part.stream);
    WEFT_ONCE {
      plan.deflated[s].size = bytes;
      plan.deflated[s].sums = work.sums;
    }
  }
}

#endif
