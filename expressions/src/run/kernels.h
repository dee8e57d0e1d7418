#ifndef WEFT_EXPRESSIONS_KERNELS_H
#define WEFT_EXPRESSIONS_KERNELS_H

#include "plan/instructions.h"

/* On a CPU, tiles.c does the same for many instances at a time. */
WEFT_KERNEL(run_pass, (const instruction *, code), (uint32_t, length), (instances, over),
            (weft_histogram_out, histogram)) {
  WEFT_FOR_ELEMENTS(at, count_of(over)) {
    uint64_t registers[REGISTERS];
    for (const instruction *it = code; it < code + length; it++) {
      const uint32_t op = it->op;
      const uint64_t a = it->from[0] == NO_REGISTER ? 0 : registers[it->from[0]];
      const uint64_t b = it->from[1] == NO_REGISTER ? 0 : registers[it->from[1]];
      const uint64_t c = it->from[2] == NO_REGISTER ? 0 : registers[it->from[2]];
      if (op <= OP_CONSTANT) {
        registers[it->to] = operate(op, a, b, c, it->constant);
      } else if (op == OP_GATHER || op == OP_CHECKED_GATHER) {
        registers[it->to] = a < it->size ? load_word(it->array, it->type, a) : 0;
      } else if (op == OP_LOAD || op == OP_PLACE) {
        registers[it->to] = op == OP_LOAD ? load_word(it->array, it->type, at) : at;
      } else if (op == OP_STORE) {
        store_word(it->array, it->type, at, a);
      } else if (op == OP_SEARCH) {
        registers[it->to] = search_sorted(it, a, b, as_float(c));
      } else if (op == OP_FAIL) {
        if (a) weft_fail_event_for(((const weft_reason *)it->array)[a - 1], at);
      } else if (it->from[FILL_MASK] == NO_REGISTER || a) {
        double point[WEFT_MAX_AXES];
        for (uint32_t axis = 0; axis < WEFT_MAX_AXES; axis++)
          point[axis] =
              axis < histogram.axis_count ? as_float(registers[it->from[FILL_AXES + axis]]) : 0;
        weft_histogram_fill_at(&histogram, point,
                               it->from[FILL_WEIGHT] == NO_REGISTER ? 1 : as_float(b));
      }
    }
  }
}

enum { COUNTS_IN_GROUP = 4096 };

WEFT_KERNEL(total_turns, (const uint32_t *, counts), (uint32_t, length), (uint64_t *, total)) {
  WEFT_FOR_GROUPS(group, (length + COUNTS_IN_GROUP - 1) / COUNTS_IN_GROUP) {
    const uint32_t first = group * COUNTS_IN_GROUP, left = length - first;
    const uint64_t sum =
        weft_group_sum(counts + first, left < COUNTS_IN_GROUP ? left : (uint32_t)COUNTS_IN_GROUP);
    WEFT_ONCE weft_atomic_add(total, sum);
  }
}

WEFT_KERNEL(find_parents, (const uint32_t *, offsets), (uint32_t, count), (uint32_t *, parents)) {
  WEFT_FOR_ROWS(child, parent, offsets, count) parents[child] = parent;
}

/* From the offsets of two levels, one below the other, to those that skip the upper. */
WEFT_KERNEL(compose_offsets, (const uint32_t *, upper), (const uint32_t *, lower),
            (instances, over), (uint32_t *, composed)) {
  WEFT_FOR_ELEMENTS(i, count_of(over) + 1) composed[i] = lower[upper[i]];
}

WEFT_FUNCTION uint64_t find_least(bool floats, const uint64_t *values, const uint8_t *mask,
                                  uint32_t begin, uint32_t end) {
  while (begin < end && mask && !mask[begin]) begin++;
  if (begin == end) return UINT64_MAX;
  uint64_t least = values[begin];
  uint32_t found = begin;
  for (uint32_t i = begin + 1; i < end; i++) {
    const uint64_t value = values[i];
    const bool less =
        (floats ? as_float(value) < as_float(least) : (int64_t)value < (int64_t)least) &
        (!mask || mask[i]);
    least = less ? value : least;
    found = less ? i : found;
  }
  return found;
}

WEFT_FUNCTION uint64_t reduce_range(uint32_t how, const uint64_t *values, const uint8_t *mask,
                                    uint32_t begin, uint32_t end) {
  uint64_t word = 0;
  double sum = 0;
  int64_t high = 0; /* the upper word of a sum in 128 bits */
  switch (how) {
  case SUM_OF_FLOATS:
    for (uint32_t i = begin; i < end; i++) sum += as_float(values[i]);
    return of_float(sum);
  case SUM_OF_INTEGERS:
    for (uint32_t i = begin; i < end; i++) word += values[i];
    return word;
  case SUM_OVERFLOWS:
    for (uint32_t i = begin; i < end; i++) {
      word += values[i];
      high += (word < values[i]) - (int64_t)(values[i] >> 63);
    }
    return high != -(int64_t)(word >> 63);
  case FIRST_NONZERO:
    for (uint32_t i = end; i > begin; i--) word = values[i - 1] ? values[i - 1] : word;
    return word;
  case LEAST_FLOAT: return find_least(true, values, mask, begin, end);
  default: return find_least(false, values, mask, begin, end);
  }
}

WEFT_KERNEL(reduce_children, (uint32_t, how), (const uint64_t *, values), (const uint8_t *, mask),
            (const uint32_t *, offsets), (instances, over), (uint64_t *, results)) {
  WEFT_FOR_ELEMENTS(i, count_of(over))
    results[i] = reduce_range(how, values, mask, offsets[i], offsets[i + 1]);
}

/* Where `rows` has -1, it leaves what is there. */
WEFT_KERNEL(copy_values, (const uint8_t *, from), (const int64_t *, rows), (size_t, width),
            (instances, over), (uint8_t *, to)) {
  WEFT_FOR_ELEMENTS(i, count_of(over))
    if (rows[i] >= 0) memcpy(to + i * width, from + (size_t)rows[i] * width, width);
}

#endif
