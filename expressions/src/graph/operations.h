/* What a node can compute for one instance. Every value is a word of 64 bits: a double, or an
 * integer, of which a bool is 0 or 1. No operation can trap or is undefined, whatever its operands,
 * since all are done for rows whose results are never used too. For kernels and host code. */
#ifndef WEFT_EXPRESSIONS_OPERATIONS_H
#define WEFT_EXPRESSIONS_OPERATIONS_H

#include <math.h>
#include <weft/random.h>

WEFT_FUNCTION double as_float(uint64_t word) {
  double real;
  memcpy(&real, &word, sizeof real);
  return real;
}

WEFT_FUNCTION uint64_t of_float(double real) {
  uint64_t word;
  memcpy(&word, &real, sizeof word);
  return word;
}

#define SIGN_BIT (UINT64_C(1) << 63)
#define ONE_NAN UINT64_C(0x7FF8000000000000)

/* Python's % and //, whose remainder has the divisor's sign. */
WEFT_FUNCTION double float_modulo(double x, double y) {
  const double rest = fmod(x, y);
  return rest == 0 ? copysign(0.0, y) : (rest < 0) != (y < 0) ? rest + y : rest;
}

WEFT_FUNCTION double float_floor_divide(double x, double y) {
  if (y == 0) return x / y;
  const double rest = fmod(x, y);
  const double quotient = (x - rest) / y - (rest != 0 && (rest < 0) != (y < 0));
  if (quotient == 0) return copysign(0.0, x / y);
  return floor(quotient) + (quotient - floor(quotient) > 0.5);
}

WEFT_FUNCTION uint64_t integer_modulo(int64_t i, int64_t k) {
  const int64_t rest = k == 0 || k == -1 ? 0 : i % k;
  return (uint64_t)(rest != 0 && (rest < 0) != (k < 0) ? rest + k : rest);
}

WEFT_FUNCTION uint64_t integer_floor_divide(int64_t i, int64_t k) {
  if (k == 0 || k == -1) return 0 - (uint64_t)i;
  return (uint64_t)(i / k - (i % k != 0 && (i < 0) != (k < 0)));
}

WEFT_FUNCTION bool product_overflows(int64_t i, int64_t k) {
  const uint64_t product = (uint64_t)i * (uint64_t)k;
  if (k == 0 || k == -1) return k == -1 && i == INT64_MIN;
  return (int64_t)product / k != i;
}

/* The power if `overflows` is false, and else whether it does. A negative exponent counts as 0. */
WEFT_FUNCTION uint64_t integer_power(int64_t base, int64_t exponent, bool overflows) {
  uint64_t power = 1;
  bool overflowed = false;
  for (; exponent > 0; exponent >>= 1) {
    overflowed |= (exponent & 1) && product_overflows((int64_t)power, base);
    power *= exponent & 1 ? (uint64_t)base : 1;
    overflowed |= exponent > 1 && product_overflows(base, base);
    base = (int64_t)((uint64_t)base * (uint64_t)base);
  }
  return overflows ? overflowed : power;
}

/* An integer in the order of the floats, with -0 equal to 0 and NaN last. */
WEFT_FUNCTION uint64_t float_order(double x) {
  const uint64_t word = of_float(x + 0.0);
  return x != x ? ONE_NAN : word & SIGN_BIT ? word ^ ~SIGN_BIT : word;
}

/* The first word has the run and the lumi, as an id has them in memory. */
WEFT_FUNCTION double draw(uint64_t run_and_lumi, uint64_t event, uint64_t row, uint64_t stream,
                          bool normal) {
  const weft_event_id id = {(uint32_t)run_and_lumi, (uint32_t)(run_and_lumi >> 32), event};
  weft_random sequence = weft_random_for(id, stream, (uint32_t)row);
  return normal ? weft_normal(&sequence) : weft_uniform(&sequence);
}

/* X(NAME, operands, result), in terms of the operands as words (a, b, c), as floats (x, y) and as
 * integers (i, k), and of the node's `constant`. */
/* clang-format off */
#define INTEGER_OPERATIONS(X)                                                                      \
  X(COPY, 1, a)                                                                                    \
  X(CHOOSE, 3, a ? b : c)                                                                          \
  X(IADD, 2, a + b) X(ISUB, 2, a - b) X(IMUL, 2, a * b)                                            \
  X(IDIV, 2, integer_floor_divide(i, k)) X(IMOD, 2, integer_modulo(i, k))                          \
  X(IPOW, 2, integer_power(i, k, false)) X(IPOW_OVERFLOWS, 2, integer_power(i, k, true))           \
  X(IMUL_OVERFLOWS, 2, product_overflows(i, k))                                                    \
  X(IMIN, 2, i < k ? a : b) X(IMAX, 2, i > k ? a : b)                                              \
  X(AND, 2, a & b) X(OR, 2, a | b) X(XOR, 2, a ^ b)                                                \
  X(SHIFT_LEFT, 2, b < 64 ? a << b : 0) X(SHIFT_RIGHT, 2, (uint64_t)(i >> (b < 63 ? b : 63)))      \
  X(ILT, 2, i < k) X(ILE, 2, i <= k) X(IEQ, 2, a == b) X(INE, 2, a != b) X(BELOW, 2, a < b)        \
  X(FLT, 2, x < y) X(FLE, 2, x <= y) X(FEQ, 2, x == y) X(FNE, 2, x != y)                           \
  X(TO_INTEGER, 1, (uint64_t)(int64_t)(fabs(x) < 0x1p63 ? x : -0x1p63))                            \
  X(ORDER, 1, float_order(x))                                                                      \
  X(TIDY, 1, x != x ? ONE_NAN : a) /* processors differ in the NaNs that they make */

#define FLOAT_OPERATIONS(X)                                                                        \
  X(TO_FLOAT, 1, (double)i) X(TO_FLOAT32, 1, (float)x)                                             \
  X(ADD, 2, x + y) X(SUB, 2, x - y) X(MUL, 2, x * y) X(DIV, 2, x / y) X(NEGATE, 1, -x)             \
  X(FLOOR_DIV, 2, float_floor_divide(x, y)) X(MOD, 2, float_modulo(x, y))                          \
  X(ADD_SQUARE, 2, x + y * y) X(SUB_SQUARE, 2, x - y * y)                                          \
  X(RINT, 1, rint(x)) X(ROOT_OR_0, 1, sqrt(x < 0 ? 0 : x))                                         \
  X(UNIFORM, 3, draw(a, b, c, constant, false)) X(NORMAL, 3, draw(a, b, c, constant, true))        \
  MATH_FUNCTIONS(X)

/* Expressions call these by their names. */
#define MATH_FUNCTIONS(X)                                                                          \
  X(sqrt, 1, sqrt(x)) X(fabs, 1, fabs(x)) X(floor, 1, floor(x)) X(ceil, 1, ceil(x))                \
  X(trunc, 1, trunc(x)) X(fmod, 2, fmod(x, y)) X(remainder, 2, remainder(x, y))                    \
  X(copysign, 2, copysign(x, y != y ? 1.0 : y))                                                    \
  X(sin, 1, weft_sin(x)) X(cos, 1, weft_cos(x)) X(tan, 1, weft_tan(x))                             \
  X(asin, 1, weft_asin(x)) X(acos, 1, weft_acos(x)) X(atan, 1, weft_atan(x))                       \
  X(sinh, 1, weft_sinh(x)) X(cosh, 1, weft_cosh(x)) X(tanh, 1, weft_tanh(x))                       \
  X(asinh, 1, weft_asinh(x)) X(acosh, 1, weft_acosh(x)) X(atanh, 1, weft_atanh(x))                 \
  X(exp, 1, weft_exp(x)) X(exp2, 1, weft_exp2(x)) X(expm1, 1, weft_expm1(x))                       \
  X(log, 1, weft_logd(x)) X(log2, 1, weft_log2(x)) X(log10, 1, weft_log10(x))                      \
  X(log1p, 1, weft_log1p(x)) X(cbrt, 1, weft_cbrt(x)) X(erf, 1, weft_erf(x))                       \
  X(atan2, 2, weft_atan2(x, y)) X(pow, 2, weft_pow(x, y)) X(hypot, 2, weft_hypot(x, y))            \
  X(fmin, 2, weft_fmin(x, y)) X(fmax, 2, weft_fmax(x, y))

#define OPERATION_CODE(name, operands, result) OP_##name,
typedef enum operation {
  INTEGER_OPERATIONS(OPERATION_CODE)
  FLOAT_OPERATIONS(OPERATION_CODE)
  ARITHMETIC_END,

  /* Other nodes, which are instructions too. */
  OP_CONSTANT, OP_PLACE, OP_GATHER, OP_SEARCH,

  /* Nodes only. */
  OP_SIZE, OP_HOLE, OP_COLUMN, OP_BOUNDS, OP_PARENT, OP_PASSED, OP_IDS, OP_REDUCE, OP_SORT,

  /* Instructions only. */
  OP_LOAD, OP_CHECKED_GATHER, OP_STORE, OP_FAIL, OP_FILL
} operation;
/* clang-format on */

/* Declares what the results above are written in, from the words `a`, `b` and `c`. */
#define VIEW_OPERANDS                                                                              \
  const double x WEFT_UNUSED = as_float(a), y WEFT_UNUSED = as_float(b);                           \
  const int64_t i WEFT_UNUSED = (int64_t)a, k WEFT_UNUSED = (int64_t)b

/* clang-format off */
#define INTEGER_CASE(name, operands, result) case OP_##name: return result;
#define FLOAT_CASE(name, operands, result) case OP_##name: return of_float(result);
WEFT_FUNCTION uint64_t operate(unsigned op, uint64_t a, uint64_t b, uint64_t c, uint64_t constant) {
  VIEW_OPERANDS;
  switch (op) {
    INTEGER_OPERATIONS(INTEGER_CASE)
    FLOAT_OPERATIONS(FLOAT_CASE)
    default: return constant;
  }
}
/* clang-format on */

/* From the instances of one level, to each instance of a level above it. They go in order. */
typedef enum reduction {
  SUM_OF_FLOATS,
  SUM_OF_INTEGERS,
  SUM_OVERFLOWS,
  FIRST_NONZERO, /* or 0 */
  LEAST_FLOAT,   /* its place in the level, or -1; a NaN wins only if it is the first */
  LEAST_INTEGER
} reduction;

#endif
