#ifndef WEFT_TESTMODULES_FILL_KERNELS_H
#define WEFT_TESTMODULES_FILL_KERNELS_H

#include <weft/histogram.h>
#include <weft/kernel.h>
#include <weft/pixel.h>

#define TEST_POINT_COLUMNS(X) X(double, a) X(double, b) X(double, c) X(double, d) X(double, weight)
WEFT_TABLE(test_points, TEST_POINT_COLUMNS);

enum { FILL_RIGHTLY, FILL_TWO_AXES, FILL_WITH_WEIGHT, FILL_TWICE_ON_DEVICE };

WEFT_FUNCTION void fill_point(weft_histogram_out histogram, test_points in, uint32_t r, int how) {
  const double point[WEFT_MAX_AXES] = {in.a[r], in.b[r], in.c[r], in.d[r]};
  if (how == FILL_TWO_AXES)
    weft_histogram_fill(histogram, in.a[r], in.b[r]);
  else if (how == FILL_WITH_WEIGHT)
    weft_histogram_fill_weighted(histogram, in.weight[r], in.a[r]);
  else
    weft_histogram_fill_at(&histogram, point, histogram.weighted ? in.weight[r] : 1);
}

WEFT_KERNEL(fill_points, (test_points, in), (int, how), (weft_histogram_out, histogram)) {
  WEFT_FOR_ELEMENTS(r, weft_rows(in)) fill_point(histogram, in, r, how);
}

WEFT_KERNEL(count_adc, (pixel_digis, digis), (weft_histogram_out, histogram)) {
  WEFT_FOR_ELEMENTS(d, weft_rows(digis)) weft_histogram_fill(histogram, digis.adc[d]);
}

/* The weights have both signs and use every bit of a double, which is the slow case. */
WEFT_KERNEL(weigh_adc, (pixel_digis, digis), (weft_histogram_out, histogram)) {
  WEFT_FOR_ELEMENTS(d, weft_rows(digis))
    weft_histogram_fill_weighted(histogram, 0.01 * digis.col[d] - 0.7, digis.adc[d]);
}

#endif
