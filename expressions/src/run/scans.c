/* From level to level on a CPU. Most parents have few children, and the end of a loop over those
 * would mostly be mispredicted. So these mark where each parent begins, and go through all children
 * in one loop with no branch. */
#include "run/kernels.h"

WEFT_VARIANT(find_parents, cpu) {
  const uint32_t *offsets = args->offsets, count = args->count, children = offsets[count];
  uint32_t *parents = args->parents, last = 0;
  if (children / 2 > count) { /* each writes too many, for the next to overwrite */
    for (uint32_t parent = 0; parent < count; parent++) {
      uint32_t *next = parents + offsets[parent];
      const uint32_t *end = parents + offsets[parent + 1];
      do
        for (int i = 0; i < PARENTS_SPARE; i++) *next++ = parent;
      while (next < end);
    }
    return;
  }
  memset(parents, 0, children * sizeof *parents);
  for (uint32_t parent = 0; parent < count; parent++) parents[offsets[parent]] = parent;
#pragma GCC unroll 4
  for (size_t i = 0; i < children; i++) parents[i] = last = parents[i] > last ? parents[i] : last;
}

/* Parents at a time, and the most children that they may have for a scan to pay. */
enum { PARENTS = 128, CHILDREN = 16 * PARENTS };

/* `so_far[i]` becomes the result for the children of one parent up to `first + i`. `begins` has all
 * bits set for a parent's first child. */
static void scan(uint32_t how, const uint64_t *values, const uint8_t *mask, uint32_t first,
                 uint32_t count, const int8_t *begins, uint64_t *so_far) {
  uint64_t word = 0, least = 0;
  values += first;
#define FOR_CHILDREN(next)                                                                         \
  for (size_t i = 0; i < count; i++) {                                                             \
    const uint64_t before = word & ~(uint64_t)begins[i];                                           \
    so_far[i] = word = (next);                                                                     \
  }
  switch (how) {
  case SUM_OF_INTEGERS: FOR_CHILDREN(before + values[i]) return;
  case SUM_OF_FLOATS: FOR_CHILDREN(of_float(as_float(before) + as_float(values[i]))) return;
  case FIRST_NONZERO: FOR_CHILDREN(before | (values[i] & -(uint64_t)!before)) return;
  default: break;
  }
  for (size_t i = 0; i < count; i++) { /* `word` is the place of the least, plus 1 */
    const uint64_t before = word & ~(uint64_t)begins[i];
    const bool less = how == LEAST_FLOAT ? as_float(values[i]) < as_float(least)
                                         : (int64_t)values[i] < (int64_t)least;
    const uint64_t wins = -(uint64_t)((less | !before) & (!mask || mask[first + i]));
    least ^= (least ^ values[i]) & wins;
    so_far[i] = word = before ^ ((before ^ (first + i + 1)) & wins);
  }
}

WEFT_VARIANT(reduce_children, cpu) {
  const uint32_t how = args->how, total = count_of(args->over);
  const uint64_t shift = how == LEAST_FLOAT || how == LEAST_INTEGER;
  for (uint32_t begin = 0; begin < total; begin += PARENTS) {
    const uint32_t *offsets = args->offsets + begin;
    const uint32_t count = total - begin < PARENTS ? total - begin : PARENTS;
    const uint32_t first = offsets[0], children = offsets[count] - first;
    uint64_t *results = args->results + begin;
    if (children > CHILDREN || how == SUM_OVERFLOWS) {
      for (uint32_t p = 0; p < count; p++)
        results[p] = reduce_range(how, args->values, args->mask, offsets[p], offsets[p + 1]);
      continue;
    }
    int8_t begins[CHILDREN + 1];
    uint64_t so_far[1 + CHILDREN];
    memset(begins, 0, children);
    for (size_t p = 0; p < count; p++) begins[offsets[p] - first] = -1;
    so_far[0] = 0;
    scan(how, args->values, args->mask, first, children, begins, so_far + 1);
    for (size_t p = 0; p < count; p++)
      results[p] =
          so_far[(offsets[p + 1] - first) & -(uint32_t)(offsets[p + 1] != offsets[p])] - shift;
  }
}
