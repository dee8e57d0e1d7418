/* The lengths of a Huffman code. The host and the kernels sort in their own ways, and share the
 * rest, so that they get the same code. */
#ifndef WEFT_IO_HUFFMAN_H
#define WEFT_IO_HUFFMAN_H

#include "format.h"

/* Deflate allows 15 bits. With 14, four codes and an unfinished byte fit in 64. */
enum { HUFFMAN_LONGEST = 14 };

typedef struct huffman_tree {
  uint32_t leaves[SYMBOLS]; /* rising; a symbol's count in the upper half, and the symbol below */
  uint32_t of_length[HUFFMAN_LONGEST + 1];

  /* Of the inner nodes. */
  uint32_t weights[SYMBOLS];
  uint16_t parents[SYMBOLS];
  uint8_t own_leaves[SYMBOLS], depths[SYMBOLS];
} huffman_tree;

/* Inner nodes are made in the order of their weights, so the lightest of all is the first leaf or
 * the first inner node. Keep this free of branches: ptxas 13.0 has been seen to get them wrong. */
WEFT_FUNCTION void huffman_join(huffman_tree *tree, uint32_t leaves) {
  uint32_t leaf = 0, inner = 0;
  for (uint32_t made = 0; made < leaves - 1; made++) {
    const uint32_t first_leaf = leaf;
    uint32_t weight = 0;
    tree->weights[made] = UINT32_MAX;
    for (int child = 0; child < 2; child++) {
      const uint32_t count = tree->leaves[at_most(leaf, leaves - 1)] >> 16;
      const uint32_t of_leaf = leaf < leaves ? count : UINT32_MAX, of_inner = tree->weights[inner];
      const bool takes_leaf = of_leaf <= of_inner;
      weight += at_most(of_leaf, of_inner);
      tree->parents[inner] = (uint16_t)made; /* written again later, unless it is taken now */
      leaf += takes_leaf;
      inner += !takes_leaf;
    }
    tree->weights[made] = weight;
    tree->own_leaves[made] = (uint8_t)(leaf - first_leaf);
  }
}

/* Sets `of_length` for a complete code, in which the first leaves are to get the longest codes.
 * There must be at least two, and their counts must add up to less than 65,536. */
WEFT_FUNCTION void huffman_count_lengths(huffman_tree *tree, uint32_t leaves) {
  uint32_t *of_length = tree->of_length, room = 0;
  huffman_join(tree, leaves);
  for (int length = 0; length <= HUFFMAN_LONGEST; length++) of_length[length] = 0;
  for (uint32_t node = leaves - 1; node-- > 0;) {
    const uint32_t depth = node == leaves - 2 ? 0 : tree->depths[tree->parents[node]] + 1;
    tree->depths[node] = (uint8_t)depth;
    of_length[at_most(depth + 1, HUFFMAN_LONGEST)] += tree->own_leaves[node];
  }

  /* Leaves that were too deep have been lifted, and now take more room than the tree has. Each turn
   * frees the room of one longest code, by making it the sibling of a shorter one. */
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

#endif
