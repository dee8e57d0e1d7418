/* One kernel for each part of the kernel language. */
#ifndef LANGUAGE_KERNELS_H
#define LANGUAGE_KERNELS_H

#include <math.h>
#include <weft/kernel.h>

WEFT_KERNEL(count_visits, (uint32_t *, visits), (uint32_t, n)) {
  WEFT_FOR_ELEMENTS(i, n) {
    if (i % 7 == 3) continue;
    visits[i] += i + 1;
  }
}

/* The lanes change the very count that bounds their loop. */
WEFT_KERNEL_FUNCTION uint32_t count_odd(uint32_t rows) {
  WEFT_LOCAL uint32_t count;
  WEFT_ONCE count = rows;
  WEFT_FOR_LANES(i, count) {
    if (i % 2 == 0) continue;
    weft_atomic_add(&count, 1u);
  }
  return count - rows;
}

WEFT_KERNEL(count_odd_rows, (uint32_t *, counts), (uint32_t, groups)) {
  WEFT_FOR_GROUPS(g, groups) {
    uint32_t odd = count_odd(g);
    WEFT_ONCE counts[g] = odd;
  }
}

WEFT_KERNEL_FUNCTION void scan_rows(uint32_t *rows, uint32_t groups, uint32_t n, uint64_t *sums) {
  WEFT_FOR_GROUPS(g, groups) {
    uint64_t sum = weft_group_sum(rows + g * n, n);
    uint32_t total = weft_group_scan(rows + g * n, n);
    WEFT_ONCE sums[2 * g] = sum;
    WEFT_FOR_LANES(i, 100)
      if (i == 99) sums[2 * g + 1] = total;
  }
}

WEFT_KERNEL_WITH_LANES(scan_narrow, 32, (uint32_t *, rows), (uint32_t, groups), (uint32_t, n),
                       (uint64_t *, sums)) {
  scan_rows(rows, groups, n, sums);
}

WEFT_KERNEL_WITH_LANES(scan_wide, 1024, (uint32_t *, rows), (uint32_t, groups), (uint32_t, n),
                       (uint64_t *, sums)) {
  scan_rows(rows, groups, n, sums);
}

WEFT_KERNEL(reverse_triangles, (uint32_t *, out)) {
  WEFT_FOR_GROUPS(g, 1) {
    WEFT_LOCAL uint32_t items[700];
    WEFT_FOR_LANES(i, 700) items[i] = i + 1;
    weft_group_scan(items, 700);
    WEFT_FOR_LANES(i, 700) out[i] = items[699 - i];
  }
}

typedef struct tallies {
  uint32_t sum32, bits32, low32, high32, swapped32, winners;
  int32_t signed_sum, signed_low, signed_high, signed_lock;
  uint64_t sum64, bits64, low64, high64, swapped64, lock64, taken_out;
  int64_t signed_sum64;
  float halves;
  double quarters;
} tallies;

WEFT_KERNEL(tally, (tallies *, t), (uint32_t, n)) {
  WEFT_FOR_ELEMENTS(i, n) {
    uint64_t wide = (uint64_t)(i + 1) << 32;
    weft_atomic_add(&t->sum32, i);
    weft_atomic_add(&t->signed_sum, -1);
    weft_atomic_add(&t->sum64, wide);
    weft_atomic_add(&t->signed_sum64, -(int64_t)wide);
    weft_atomic_add(&t->halves, 0.5f);
    weft_atomic_add(&t->quarters, 0.25);
    weft_atomic_or(&t->bits32, 1u << i % 20);
    weft_atomic_or(&t->bits64, UINT64_C(1) << i % 50);
    weft_atomic_min(&t->low32, i + 5);
    weft_atomic_max(&t->high32, i);
    weft_atomic_min(&t->signed_low, 10 - (int32_t)i);
    weft_atomic_max(&t->signed_high, 10 - (int32_t)i);
    weft_atomic_min(&t->low64, wide);
    weft_atomic_max(&t->high64, wide);
    weft_atomic_add(&t->taken_out, weft_atomic_exchange(&t->swapped32, 1u));
    weft_atomic_add(&t->taken_out, weft_atomic_exchange(&t->swapped64, UINT64_C(2)));
    if (weft_atomic_cas(&t->signed_lock, 0, -1) == 0) weft_atomic_add(&t->winners, 1u);
    if (weft_atomic_cas(&t->lock64, UINT64_C(0), wide) == 0) weft_atomic_add(&t->winners, 1u);
  }
}

/* Each holds the least, and then the greatest, of three lists. */
typedef struct bounds {
  float of_floats[2][3];
  double of_doubles[2][3];
  uint32_t first_arrivals;
} bounds;

WEFT_KERNEL(find_bounds, (bounds *, b), (uint32_t, n)) {
  WEFT_FOR_ELEMENTS(i, n) {
    const float lists[3] = {i % 5 ? (float)i - 100.5f : NAN, i % 2 ? 0.0f : -0.0f,
                            -1.0f - (float)i};
    for (int k = 0; k < 3; k++) {
      const float old = weft_atomic_min(&b->of_floats[0][k], lists[k]);
      if (k == 2 && old != old) weft_atomic_add(&b->first_arrivals, 1u);
      weft_atomic_max(&b->of_floats[1][k], lists[k]);
      weft_atomic_min(&b->of_doubles[0][k], lists[k]);
      weft_atomic_max(&b->of_doubles[1][k], lists[k]);
    }
  }
}

WEFT_CONSTANT struct {
  uint8_t layer;
  float radius;
} barrel[] = {{1, 2.9f}, {2, 6.8f}, {3, 10.9f}, {4, 16}};

WEFT_FUNCTION float radius_of(uint32_t index) {
  return barrel[index].radius + barrel[index].layer;
}

WEFT_KERNEL(look_up, (float *, out), (uint32_t, n)) {
  WEFT_FOR_ELEMENTS(i, n) out[i] = radius_of(i);
}

WEFT_KERNEL(append_indices, (uint32_t *, list), (uint32_t *, count), (uint32_t, capacity),
            (uint32_t, n)) {
  WEFT_FOR_ELEMENTS(i, n) {
    uint32_t slot;
    if (weft_append(count, capacity, &slot)) list[slot] = i;
  }
}

/* A fused multiply-add would round once, and give other bits. */
WEFT_KERNEL(multiply_add, (float *, out), (float, a), (float, b), (float, c)) {
  WEFT_FOR_ELEMENTS(i, 1) out[i] = a * b + c;
}

WEFT_KERNEL(scale_roots, (float *, out), (uint32_t, n), (float, scale)) {
  /* NOLINTNEXTLINE(performance-type-promotion-in-math-fn): that they do not is the test */
  WEFT_FOR_ELEMENTS(i, n) out[i] = sqrt((float)i) * fabs(scale) + fmin(scale, 0.0f);
}

WEFT_KERNEL(add_eleven, (double *, out), (uint8_t, a), (double, b), (int16_t, c), (uint64_t, d),
            (float, e), (bool, f), (int, g), (int8_t, h), (int64_t, j), (uint16_t, k),
            (uint32_t, l)) {
  WEFT_FOR_ELEMENTS(i, 1) out[i] = a + b + c + (double)d + e + f + g + h + (double)j + k + l;
}

/* Each variant tells its name in `out`. */
enum { FORM_PORTABLE = 1, FORM_CPU, FORM_AVX2, FORM_AVX512, FORM_CUDA };

WEFT_KERNEL(name_form, (uint8_t *, out)) {
  WEFT_FOR_ELEMENTS(i, 1) out[i] = FORM_PORTABLE;
}

#endif
