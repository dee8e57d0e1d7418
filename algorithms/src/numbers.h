/* Numbers whose type is known only at run time. All lanes take the same branch, so one kernel for
 * all types costs a GPU little, and compiles ten times faster than one for each. */
#ifndef WEFT_ALGORITHMS_NUMBERS_H
#define WEFT_ALGORITHMS_NUMBERS_H

#include <math.h>
#include <weft/kernel.h>
#include <weft/per_event.h>

#define SIGN_BIT (UINT64_C(1) << 63)

/* For reading the bits of floats. */
typedef uint32_t __attribute__((may_alias)) aliased_32;
typedef uint64_t __attribute__((may_alias)) aliased_64;

WEFT_FUNCTION bool is_float(weft_type type) {
  return type == WEFT_F32 || type == WEFT_F64;
}

WEFT_FUNCTION bool is_signed(weft_type type) {
  return type >= WEFT_I8 && type <= WEFT_I64;
}

WEFT_FUNCTION uint32_t bits_of(weft_type type) {
  if (is_float(type)) return type == WEFT_F32 ? 32 : 64;
  return 8u << (is_signed(type) ? type - WEFT_I8 : type - WEFT_U8);
}

/* A signed integer is extended with its sign. */
WEFT_FUNCTION uint64_t load_integer(weft_jagged of, uint32_t row) {
  switch (of.type) {
  case WEFT_U8: return ((const uint8_t *)of.values)[row];
  case WEFT_U16: return ((const uint16_t *)of.values)[row];
  case WEFT_U32: return ((const uint32_t *)of.values)[row];
  case WEFT_I8: return (uint64_t)((const int8_t *)of.values)[row];
  case WEFT_I16: return (uint64_t)((const int16_t *)of.values)[row];
  case WEFT_I32: return (uint64_t)((const int32_t *)of.values)[row];
  default: return ((const uint64_t *)of.values)[row];
  }
}

WEFT_FUNCTION double load_real(weft_jagged of, uint32_t row) {
  if (of.type == WEFT_F32) return ((const float *)of.values)[row];
  return ((const double *)of.values)[row];
}

WEFT_FUNCTION void store_integer(weft_type type, void *to, uint32_t at, uint64_t value) {
  switch (bits_of(type)) {
  case 8: ((uint8_t *)to)[at] = (uint8_t)value; break;
  case 16: ((uint16_t *)to)[at] = (uint16_t)value; break;
  case 32: ((uint32_t *)to)[at] = (uint32_t)value; break;
  default: ((uint64_t *)to)[at] = value;
  }
}

/* Processors differ in the NaN that they compute, so NAN itself is stored. */
WEFT_FUNCTION void store_real(weft_type type, void *to, uint32_t at, double value) {
  if (type == WEFT_F32)
    ((float *)to)[at] = value != value ? NAN : (float)value;
  else
    ((double *)to)[at] = value != value ? (double)NAN : value;
}

/* An unsigned number that rises with the value, or falls. A NaN gives `nan_key`, which may be 0 or
 * UINT64_MAX: no other float gives those. For a type of up to 32 bits the upper half is enough. */
WEFT_FUNCTION uint64_t key_of(weft_jagged of, uint32_t row, bool falling, uint64_t nan_key) {
  uint64_t key;
  if (is_float(of.type)) {
    bool is_single = of.type == WEFT_F32;
    uint64_t infinity = is_single ? UINT64_C(0xFF) << 55 : UINT64_C(0x7FF) << 52;
    uint64_t bits = is_single ? (uint64_t)((const aliased_32 *)of.values)[row] << 32
                              : ((const aliased_64 *)of.values)[row];
    uint64_t size = bits & ~SIGN_BIT;
    if (size > infinity) return nan_key;
    key = bits & SIGN_BIT ? SIGN_BIT - size : SIGN_BIT + size;
  } else {
    key = load_integer(of, row) << (bits_of(of.type) == 64 ? 0 : 32);
    if (is_signed(of.type)) key ^= SIGN_BIT;
  }
  return falling ? ~key : key;
}

#endif
