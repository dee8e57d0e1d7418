#include "huffman.h"

#include <assert.h>
#include <stdbool.h>
#include <string.h>

/* A key has a symbol's count in its upper half, and the symbol in its lower. */
static void sort_by_byte(const uint32_t *keys, uint32_t count, int shift, uint32_t *sorted) {
  uint16_t next[256] = {0};
  for (uint32_t i = 0; i < count; i++) next[keys[i] >> shift & 0xFF]++;
  for (uint32_t byte = 0, before = 0; byte < 256; byte++) {
    before += next[byte];
    next[byte] = (uint16_t)(before - next[byte]);
  }
  for (uint32_t i = 0; i < count; i++) sorted[next[keys[i] >> shift & 0xFF]++] = keys[i];
}

/* Builds Huffman's tree over sorted keys, and counts its leaves by depth. Inner nodes are made in
 * the order of their weights, so the lightest of all is the first leaf or the first inner node. */
static void count_depths(const uint32_t *keys, uint32_t leaves, uint32_t *of_length) {
  uint32_t weights[HUFFMAN_MOST_SYMBOLS];
  uint16_t parents[HUFFMAN_MOST_SYMBOLS], own_leaves[HUFFMAN_MOST_SYMBOLS];
  uint32_t leaf = 0, inner = 0;
  for (uint32_t made = 0; made < leaves - 1; made++) {
    const uint32_t first_leaf = leaf;
    uint32_t weight = 0;
    weights[made] = UINT32_MAX;
    for (int child = 0; child < 2; child++) {
      const uint32_t of_leaf = leaf < leaves ? keys[leaf] >> 16 : UINT32_MAX;
      const bool takes_leaf = of_leaf <= weights[inner];
      weight += takes_leaf ? of_leaf : weights[inner];
      parents[inner] = (uint16_t)made; /* written again later, unless it is taken now */
      leaf += takes_leaf;
      inner += !takes_leaf;
    }
    weights[made] = weight;
    own_leaves[made] = (uint16_t)(leaf - first_leaf);
  }
  uint8_t depths[HUFFMAN_MOST_SYMBOLS];
  for (uint32_t node = leaves - 1; node-- > 0;) {
    depths[node] = node == leaves - 2 ? 0 : depths[parents[node]] + 1;
    of_length[depths[node] < HUFFMAN_LONGEST ? depths[node] + 1 : HUFFMAN_LONGEST] +=
        own_leaves[node];
  }
}

/* Leaves that were too deep have been lifted, and now take more room than the tree has. Each turn
 * frees the room of one longest code, by making it the sibling of a shorter one. */
static void make_room(uint32_t *of_length) {
  uint32_t room = 0;
  for (int length = 1; length <= HUFFMAN_LONGEST; length++)
    room += of_length[length] << (HUFFMAN_LONGEST - length);
  for (; room > 1u << HUFFMAN_LONGEST; room--) {
    int shorter = HUFFMAN_LONGEST - 1;
    while (of_length[shorter] == 0) shorter--;
    of_length[HUFFMAN_LONGEST]--;
    of_length[shorter]--;
    of_length[shorter + 1] += 2;
  }
}

void huffman_lengths(const uint32_t *counts, uint32_t symbols, uint8_t *lengths) {
  uint32_t keys[HUFFMAN_MOST_SYMBOLS], halfway[HUFFMAN_MOST_SYMBOLS], used = 0;
  assert(symbols <= HUFFMAN_MOST_SYMBOLS);
  for (uint32_t symbol = 0; symbol < symbols; symbol++) {
    keys[used] = counts[symbol] << 16 | symbol;
    used += counts[symbol] > 0;
  }
  assert(used >= 2);
  sort_by_byte(keys, used, 16, halfway);
  sort_by_byte(halfway, used, 24, keys);

  uint32_t of_length[HUFFMAN_LONGEST + 1] = {0};
  count_depths(keys, used, of_length);
  make_room(of_length);
  memset(lengths, 0, symbols);
  for (uint32_t i = 0, length = HUFFMAN_LONGEST; i < used; i++) {
    while (of_length[length] == 0) length--;
    of_length[length]--;
    lengths[keys[i] & 0xFFFF] = (uint8_t)length;
  }
}

static uint32_t reverse_16_bits(uint32_t x) {
  x = (x & 0x5555) << 1 | (x >> 1 & 0x5555);
  x = (x & 0x3333) << 2 | (x >> 2 & 0x3333);
  x = (x & 0x0F0F) << 4 | (x >> 4 & 0x0F0F);
  return (x & 0x00FF) << 8 | x >> 8;
}

void huffman_codes(const uint8_t *lengths, uint32_t symbols, uint16_t *codes) {
  uint32_t of_length[HUFFMAN_LONGEST + 1] = {0}, next[HUFFMAN_LONGEST + 1] = {0};
  for (uint32_t symbol = 0; symbol < symbols; symbol++) of_length[lengths[symbol]]++;
  for (int length = 1; length < HUFFMAN_LONGEST; length++)
    next[length + 1] = (next[length] + of_length[length]) << 1;
  for (uint32_t symbol = 0; symbol < symbols; symbol++) {
    const uint32_t length = lengths[symbol];
    codes[symbol] = length ? (uint16_t)(reverse_16_bits(next[length]++) >> (16 - length)) : 0;
  }
}
