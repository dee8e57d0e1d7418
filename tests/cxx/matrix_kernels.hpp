#ifndef MATRIX_KERNELS_HPP
#define MATRIX_KERNELS_HPP

#include <Eigen/Core>
#include <Eigen/LU>
#include <cmath>
#include <weft/kernel.h>

#include "matrices.h"

template <typename Real> WEFT_FUNCTION Real angle_of(Real y, Real x) {
  return std::atan2(y, x);
}

struct Rapidity {
  float value;
  WEFT_METHOD float slope() const {
    return std::sinh(value);
  }
};

/* At this size Eigen's defaults would choose other code for a CPU than for a GPU. */
WEFT_FUNCTION void do_algebra(const float *items, outcome &out) {
  using Square = Eigen::Matrix<float, SIDE, SIDE>;
  const Square m = Eigen::Map<const Square>(items);
  const Eigen::Matrix4f corner = m.topLeftCorner<4, 4>() + 5 * Eigen::Matrix4f::Identity();
  Eigen::Map<Square>{out.square} = m * m;
  out.sum = m.sum();
  Eigen::Map<Eigen::Matrix4f>{out.inverse} = corner.inverse();
  Eigen::Map<Eigen::Array<float, SIDE, 1>>{out.sines} = m.col(0).array().sin();
  out.method = Rapidity{items[0]}.slope();
  out.of_float = angle_of(items[0], items[1]);
  out.of_double = angle_of<double>(items[0], items[1]);
  out.length = std::hypot(items[0], items[1], items[2]);
  out.mixed_length = std::hypot(items[0], items[1], 2);
  char name[4];
  out.has_text = weft_text_set(name, "muon") && weft_text_equal(name, "muon");
}

WEFT_KERNEL(algebra, (const float *, matrices), (outcome *, out), (uint32_t, n)) {
  WEFT_FOR_ELEMENTS(i, n) do_algebra(matrices + i * ITEMS, out[i]);
}

#endif
