/* The CRC-32C of each chunk's plain bytes, which a file's commits are checked by.
 *
 * A CRC is linear: that of some bytes is that of as many zeros, plus the remainder of the bytes as
 * a polynomial. So each lane takes every so many words, and the lanes' remainders are then added
 * with the powers of x that their places call for. A polynomial has its highest power in bit 0. */
#ifndef WEFT_IO_DEFLATE_CRC_KERNELS_H
#define WEFT_IO_DEFLATE_CRC_KERNELS_H

#include "plan.h"

enum { CRC_LEVELS = 10, CRC_LANES = 1 << CRC_LEVELS };

#define CRC_POLYNOMIAL 0x82F63B78u

/* Level k has x to the power 32 << k, which stands for passing 1 << k words. */
typedef struct crc_powers {
  uint32_t of_level[CRC_LEVELS + 1];
} crc_powers;

WEFT_FUNCTION uint32_t crc_multiply(uint32_t a, uint32_t b) {
  uint32_t product = 0;
  for (int power = 0; power < 32; power++) {
    product ^= b & -(a >> (31 - power) & 1);
    b = b >> 1 ^ (CRC_POLYNOMIAL & -(b & 1));
  }
  return product;
}

static inline crc_powers crc_powers_of_x(void) {
  crc_powers powers = {{CRC_POLYNOMIAL}};
  for (int k = 0; k < CRC_LEVELS; k++)
    powers.of_level[k + 1] = crc_multiply(powers.of_level[k], powers.of_level[k]);
  return powers;
}

/* A CRC starts as all ones, and is inverted at its end. */
static inline uint32_t crc_of_zeros(uint32_t bytes) {
  uint32_t crc = UINT32_MAX;
  for (uint32_t power = 1u << (31 - 8); bytes; bytes /= 2, power = crc_multiply(power, power))
    if (bytes % 2) crc = crc_multiply(crc, power);
  return ~crc;
}

WEFT_KERNEL_WITH_LANES(checksum_chunks, CRC_LANES, (deflate_plan, plan), (crc_powers, powers),
                       (uint32_t *, crcs)) {
  WEFT_FOR_GROUPS(c, plan.chunk_count) {
    WEFT_LOCAL uint32_t passed[4][256], remainders[CRC_LANES];
    const plain_chunk chunk = plan.chunks[c];
    const uint32_t size = chunk.items * chunk.item_size;
    /* A short chunk takes fewer lanes. Zeros in front of it change no remainder. */
    const uint32_t levels = at_most(highest_bit(size), CRC_LEVELS), step = 4u << levels;
    const uint32_t zeros = (step - size % step) % step;
    WEFT_FOR_LANES(i, levels < CRC_LEVELS ? 0 : 4 * 256)
      passed[i / 256][i % 256] = crc_multiply(i % 256 << i / 256 * 8, powers.of_level[CRC_LEVELS]);
    WEFT_FOR_LANES(lane, 1u << levels) {
      uint32_t remainder = 0;
      for (uint32_t at = 4 * lane; at < zeros + size; at += step) {
        uint32_t word = 0;
        for (uint32_t i = 0; i < 4; i++)
          if (at + i >= zeros) word |= plain_byte(chunk, at + i - zeros) << 8 * i;
        for (uint32_t i = 0; i < 4; i++)
          if (at >= step) word ^= passed[i][remainder >> 8 * i & 0xFF];
        remainder = word;
      }
      remainders[lane] = remainder;
    }
    for (uint32_t level = levels; level-- > 0;)
      WEFT_FOR_LANES(i, 1u << level)
        remainders[i] =
            crc_multiply(remainders[i], powers.of_level[level]) ^ remainders[i + (1u << level)];
    WEFT_ONCE crcs[c] = crc_multiply(remainders[0], powers.of_level[0]) ^ chunk.crc_of_zeros;
  }
}

#endif
