/* Huffman codes as deflate (RFC 1951) wants them. */
#ifndef WEFT_IO_HUFFMAN_H
#define WEFT_IO_HUFFMAN_H

#include <stdint.h>

/* Deflate allows 15 bits. With 14, four codes and an unfinished byte fit in 64. */
enum { HUFFMAN_MOST_SYMBOLS = 286, HUFFMAN_LONGEST = 14 };

/* The lengths of a complete code for symbols with these counts; 0 for those that never occur. At
 * least two must, and the counts must add up to less than 65,536. */
void huffman_lengths(const uint32_t *counts, uint32_t symbols, uint8_t *lengths);

/* The codes that such lengths stand for, with the first bit lowest. */
void huffman_codes(const uint8_t *lengths, uint32_t symbols, uint16_t *codes);

#endif
