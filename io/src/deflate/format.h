/* What deflate (RFC 1951) and zlib's wrapper around it (RFC 1950) lay down. For the host and for
 * kernels. */
#ifndef WEFT_IO_DEFLATE_FORMAT_H
#define WEFT_IO_DEFLATE_FORMAT_H

#include <weft/kernel.h>

enum { STORED_BLOCK, FIXED_BLOCK, DYNAMIC_BLOCK };
enum { END_OF_BLOCK = 256, SYMBOLS = 286, DISTANCE_SYMBOLS = 30, LONGEST_CODE = 15 };
enum { SHORTEST_MATCH = 3, LONGEST_MATCH = 258 };
enum { STORED_HEADER_BYTES = 5, ZLIB_HEADER_BYTES = 2, ADLER_BYTES = 4, ADLER_MODULUS = 65521 };

/* A block's header gives the lengths of its codes in a further code, of these symbols. */
enum { REPEAT_LENGTH = 16, FEW_ZEROS, MANY_ZEROS, HEADER_SYMBOLS };
WEFT_CONSTANT uint8_t header_order[HEADER_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                      11, 4,  12, 3, 13, 2, 14, 1, 15};

WEFT_FUNCTION uint32_t at_most(uint32_t value, uint32_t most) {
  return value < most ? value : most;
}

/* The place of the highest bit that is set. One must be. */
WEFT_FUNCTION uint32_t highest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(bits);
#else
  return 31 - (uint32_t)__builtin_clz(bits);
#endif
}

/* Bits are packed from the lowest on, but a code begins with its highest. */
WEFT_FUNCTION uint32_t reverse_code(uint32_t x, uint32_t length) {
  x = (x & 0x5555) << 1 | (x >> 1 & 0x5555);
  x = (x & 0x3333) << 2 | (x >> 2 & 0x3333);
  x = (x & 0x0F0F) << 4 | (x >> 4 & 0x0F0F);
  return ((x & 0x00FF) << 8 | x >> 8) >> (16 - length);
}

/* What some bytes add to an Adler-32: their sum, and the sum of each times the count of those from
 * it to the last. */
typedef struct adler_sums {
  uint32_t plain, weighted;
} adler_sums;

/* Extends an Adler-32, which starts as 1. */
WEFT_FUNCTION uint32_t adler_extend(uint32_t adler, adler_sums sums, uint32_t bytes) {
  const uint32_t low = adler & 0xFFFF, carried = bytes % ADLER_MODULUS * low % ADLER_MODULUS;
  const uint32_t high = ((adler >> 16) + carried + sums.weighted % ADLER_MODULUS) % ADLER_MODULUS;
  return high << 16 | (low + sums.plain % ADLER_MODULUS) % ADLER_MODULUS;
}

/* Adds one lane's part to its group's. */
WEFT_FUNCTION void adler_gather(adler_sums *all, adler_sums own) {
  weft_atomic_add(&all->plain, own.plain);
  weft_atomic_add(&all->weighted, own.weighted % ADLER_MODULUS);
}

#endif
