/* A pass on a CPU. It does each instruction for a tile of instances, as a loop that the compiler
 * vectorises, so that interpreting it costs next to nothing. */
#define WEFT_INLINE_MATH
#include "run/kernels.h"

#include <assert.h>

/* The registers that a pass uses should stay in the first cache. Arithmetic is done in whole
 * blocks, so that its loops need no remainder. */
enum { TILE = 256, BLOCK = 16 };

/* A constant fills only one block, and has a step of 0 from block to block. */
typedef struct {
  const uint64_t *words;
  size_t step;
} tile;

#define INLINE static inline __attribute__((always_inline))
#define FOR_TILE for (size_t n = 0; n < count; n++)

/* clang-format off */
#define TILE_CASE(name, result, hint)                                                              \
  case OP_##name:                                                                                  \
    for (; to < end; to += BLOCK, first += steps[0], second += steps[1], third += steps[2])        \
      hint for (size_t n = 0; n < BLOCK; n++) {                                                    \
        const uint64_t a = first[n], b = second[n], c WEFT_UNUSED = third[n];                      \
        VIEW_OPERANDS;                                                                             \
        to[n] = result;                                                                            \
      }                                                                                            \
    break;
/* gcc would unroll these whole before it vectorises them, and then take narrower vectors. */
#define INTEGER_TILE(name, operands, result) TILE_CASE(name, result, _Pragma("GCC unroll 4"))
#define FLOAT_TILE(name, operands, result) TILE_CASE(name, of_float(result), )

/* NOLINTNEXTLINE(readability-function-size): it counts the statements of all operations */
INLINE void compute_tile(const instruction *it, size_t count, const uint64_t *restrict first,
                         const uint64_t *restrict second, const uint64_t *restrict third,
                         const size_t *steps, uint64_t *restrict to) {
  const uint64_t *end = to + count, constant = it->constant;
  switch (it->op) {
    INTEGER_OPERATIONS(INTEGER_TILE)
    FLOAT_OPERATIONS(FLOAT_TILE)
    default: break;
  }
}

#define MOVE_CASE(code, c_type, to_word, to_item)                                                  \
  case code:                                                                                       \
    if (it->op == OP_LOAD) FOR_TILE to[n] = load_word(array, code, begin + n);                     \
    else if (it->op == OP_STORE) FOR_TILE store_word(array, code, begin + n, from[n]);             \
    else if (all_inside) _Pragma("GCC unroll 8") FOR_TILE to[n] = load_word(array, code, from[n]); \
    else FOR_TILE to[n] = from[n] < size ? load_word(array, code, from[n]) : 0;                    \
    break;

INLINE void move_tile(const instruction *it, size_t begin, size_t count, void *restrict array,
                      const uint64_t *restrict from, uint64_t *restrict to) {
  const uint64_t size = it->size;
  uint64_t signs = 0;
  if (it->op == OP_CHECKED_GATHER) FOR_TILE signs |= from[n] | (size - 1 - from[n]);
  const bool all_inside = !(signs & SIGN_BIT);
  switch (it->type) {
    ARRAY_TYPES(MOVE_CASE)
    default: break;
  }
}
/* clang-format on */

/* A pass goes from array to array, and reads too little of each at a time for the processor to
 * fetch ahead by itself. */
INLINE void prefetch_tile(const instruction *it, size_t begin) {
  enum { CACHE_LINE = 64 };
  const size_t width = weft_type_size(it->type);
  const char *items = (const char *)it->array + begin * width;
  for (size_t at = 0; at < TILE * width; at += CACHE_LINE) __builtin_prefetch(items + at);
}

/* A momentum needs both the sine and the cosine of its angle, and both cost little more than one.
 */
typedef struct {
  uint8_t of; /* the register whose angles these are of; or NO_REGISTER */
  _Alignas(64) uint64_t sines[TILE], cosines[TILE];
} angles;

#ifdef WEFT_MATH_INLINE_H
/* False if an angle needs the long way. */
INLINE bool circular_tile(angles *known, const instruction *it, size_t count, tile operand,
                          uint64_t *restrict to) {
  assert(it->from[0] != NO_REGISTER);
  const uint64_t *restrict words = operand.words;
  count = (count + BLOCK - 1) / BLOCK * BLOCK;
  if (known->of != it->from[0]) {
    if (!operand.step) return false;
    uint64_t all_small = 1;
    FOR_TILE all_small &= fabs(as_float(words[n])) < WEFT_LARGE_ANGLE_F64_;
    if (!all_small) return false;
    FOR_TILE {
      double sine, cosine;
      weft_small_sincos_f64_(as_float(words[n]), &sine, &cosine);
      known->sines[n] = of_float(sine);
      known->cosines[n] = of_float(cosine);
    }
    known->of = it->from[0];
  }
  FOR_TILE to[n] = it->op == OP_sin ? known->sines[n] : known->cosines[n];
  return true;
}
#else /* this build calls the library's functions */
#define circular_tile(...) false
#endif

INLINE void fail_tile(const weft_reason *reasons, size_t begin, size_t count,
                      const uint64_t *codes) {
  uint64_t any = 0;
  FOR_TILE any |= codes[n];
  for (size_t n = 0; any && n < count; n++)
    if (codes[n]) weft_fail_event_for(reasons[codes[n] - 1], (uint32_t)(begin + n));
}

/* Fills that are yet to be done. They are packed, since a branch on each value's mask would often
 * be mispredicted. */
typedef struct {
  const weft_histogram_out *histogram;
  size_t count;
  double weights[4 * TILE], axes[WEFT_MAX_AXES][4 * TILE];
  bool weighted;
} fills;

INLINE void flush(fills *self) {
  const double *axes[] = {self->axes[0], self->axes[1], self->axes[2], self->axes[3]};
  weft_histogram_fill_many(self->histogram, (uint32_t)self->count, axes,
                           self->weighted ? self->weights : NULL);
  self->count = 0;
}

INLINE void fill_tile(fills *self, const instruction *it, size_t count, const uint64_t *const *of) {
  uint64_t all = 1;
  if (it->from[FILL_MASK] != NO_REGISTER) FOR_TILE all &= of[FILL_MASK][n];
  size_t kept = count;
  self->weighted = it->from[FILL_WEIGHT] != NO_REGISTER;
  for (uint32_t o = FILL_AXES - self->weighted; o < FILL_AXES + self->histogram->axis_count; o++) {
    double *packed = (o == FILL_WEIGHT ? self->weights : self->axes[o - FILL_AXES]) + self->count;
    const uint64_t *words = of[o], *mask = of[FILL_MASK];
    if (all) { /* adding 0 keeps gcc from a string instruction, which is slow to start */
      FOR_TILE packed[n] = as_float(words[n]) + 0.0;
      continue;
    }
    kept = 0;
    _Pragma("GCC unroll 4") FOR_TILE {
      packed[kept] = as_float(words[n]);
      kept += mask[n];
    }
  }
  self->count += kept;
}

/* All that is not arithmetic. Its operands are whole tiles. */
INLINE void access_tile(fills *pending, const instruction *it, size_t begin, size_t count,
                        const uint64_t *const *of, uint64_t *to) {
  if (it->op == OP_PLACE)
    FOR_TILE to[n] = begin + n;
  else if (it->op == OP_SEARCH)
    FOR_TILE to[n] = search_sorted(it, of[0][n], of[1][n], as_float(of[2][n]));
  else if (it->op == OP_FAIL)
    fail_tile(it->array, begin, count, of[0]);
  else if (it->op == OP_FILL)
    fill_tile(pending, it, count, of);
  else
    move_tile(it, begin, count, it->array, of[0], to);
  if (it->to != NO_REGISTER)
    for (size_t n = count; n % BLOCK; n++) to[n] = 0;
}

INLINE void run_tiles(const run_pass_args *args) {
  static const uint64_t unused[BLOCK];
  /* The spare block keeps the registers from sharing the sets of the cache. */
  _Alignas(64) uint64_t storage[REGISTERS][TILE + BLOCK];
  tile registers[NO_REGISTER + 1];
  registers[NO_REGISTER] = (tile){unused, 0};
  angles known;
  fills pending;
  pending.histogram = &args->histogram;
  pending.count = 0;
  const size_t total = count_of(args->over);
  for (size_t begin = 0; begin < total; begin += TILE) {
    const size_t count = total - begin < TILE ? total - begin : TILE;
    const bool next_is_whole = total - begin - count >= TILE;
    known.of = NO_REGISTER;
    for (const instruction *it = args->code; it < args->code + args->length; it++) {
      uint64_t *to = storage[it->to == NO_REGISTER ? 0 : it->to];
      if (it->to != NO_REGISTER) registers[it->to] = (tile){to, it->op == OP_CONSTANT ? 0 : BLOCK};
      if (it->to == known.of) known.of = NO_REGISTER;
      if ((it->op == OP_LOAD || it->op == OP_STORE) && next_is_whole)
        prefetch_tile(it, begin + TILE);
      if (it->op < ARITHMETIC_END) {
        const tile a = registers[it->from[0]], b = registers[it->from[1]],
                   c = registers[it->from[2]];
        const bool is_circular = it->op == OP_sin || it->op == OP_cos;
        if (is_circular && circular_tile(&known, it, count, a, to)) continue;
        compute_tile(it, count, a.words, b.words, c.words, (size_t[]){a.step, b.step, c.step}, to);
      } else if (it->op == OP_CONSTANT) {
        for (size_t n = 0; n < BLOCK; n++) to[n] = it->constant;
      } else if (it->op == OP_LOAD && it->type == WEFT_I64 && count == TILE) {
        registers[it->to].words = (const uint64_t *)it->array + begin;
      } else {
        const uint64_t *of[MOST_OPERANDS];
        for (int o = 0; o < (it->op == OP_FILL     ? MOST_OPERANDS
                             : it->op == OP_SEARCH ? 3
                                                   : 1);
             o++) {
          tile *operand = &registers[it->from[o]];
          of[o] = operand->words;
          if (operand->step || it->from[o] == NO_REGISTER) continue;
          for (size_t n = BLOCK; n < TILE; n++) storage[it->from[o]][n] = *operand->words;
          operand->step = BLOCK;
        }
        access_tile(&pending, it, begin, count, of, to);
      }
    }
    if (pending.count > (begin + TILE < total ? 3 * TILE : 0)) flush(&pending);
  }
}

__attribute__((flatten)) static void run_plain(const run_pass_args *args) {
  run_tiles(args);
}

WEFT_VARIANT(run_pass, cpu) {
  run_plain(args);
}

#ifdef __x86_64__
__attribute__((flatten)) WEFT_AVX2 static void run_avx2(const run_pass_args *args) {
  run_tiles(args);
}

__attribute__((flatten)) WEFT_AVX512 static void run_avx512(const run_pass_args *args) {
  run_tiles(args);
}

WEFT_VARIANT(run_pass, avx2) {
  run_avx2(args);
}

WEFT_VARIANT(run_pass, avx512) {
  run_avx512(args);
}
#endif
