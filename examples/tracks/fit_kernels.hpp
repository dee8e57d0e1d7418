#ifndef TRACKS_FIT_KERNELS_HPP
#define TRACKS_FIT_KERNELS_HPP

#include <Eigen/Core>
#include <Eigen/LU>
#include <cmath>

#include "detector.h"

template <int Columns> using PerLayer = Eigen::Matrix<double, LAYERS, Columns>;

/* A linear least-squares fit. Residuals and derivatives are in units of the resolution. */
template <int N> struct Fit {
  Eigen::Matrix<double, N, N> covariance;
  Eigen::Matrix<double, N, 1> solution;
  double chi2;

  WEFT_METHOD Fit(const PerLayer<N> &derivatives, const PerLayer<1> &residuals) {
    const Eigen::Matrix<double, N, N> weights = derivatives.transpose() * derivatives;
    covariance = weights.inverse();
    solution = covariance * (derivatives.transpose() * residuals);
    chi2 = (residuals - derivatives * solution).squaredNorm();
  }
};

/* Gauss-Newton steps for the azimuth phi + asin(curvature r / 2 + d0 / r), from a straight line. */
WEFT_FUNCTION Fit<3> fit_circle(const PerLayer<1> &azimuths, double resolution) {
  Eigen::Vector3d circle = Eigen::Vector3d::Zero(); /* phi, curvature, d0 */
  for (int step = 1;; step++) {
    PerLayer<3> derivatives;
    PerLayer<1> residuals;
    for (int i = 0; i < LAYERS; i++) {
      const double r = radii[i], sine = circle[1] * r / 2 + circle[2] / r;
      const double cosine = std::sqrt(1 - sine * sine), weight = r / resolution;
      derivatives.row(i) = weight * Eigen::RowVector3d(1, r / 2 / cosine, 1 / r / cosine);
      residuals[i] = weight * (azimuths[i] - circle[0] - std::asin(sine));
    }
    Fit<3> fit(derivatives, residuals);
    fit.solution += circle;
    if (step == 4) return fit;
    circle = fit.solution;
  }
}

/* z = z0 + sinh(eta) times the length of the arc. */
WEFT_FUNCTION Fit<2> fit_line(const PerLayer<1> &z, double curvature, double resolution) {
  PerLayer<2> derivatives;
  for (int i = 0; i < LAYERS; i++) {
    const double arc = curvature ? 2 * std::asin(curvature * radii[i] / 2) / curvature : radii[i];
    derivatives.row(i) = Eigen::RowVector2d(1, arc) / resolution;
  }
  return Fit<2>(derivatives, z / resolution);
}

WEFT_KERNEL(fit_helices, (particles, in), (double, resolution), (fitted_tracks_out, out)) {
  WEFT_FOR_ELEMENTS(t, weft_rows(in)) {
    if (in.x.length[t] != LAYERS || in.y.length[t] != LAYERS || in.z.length[t] != LAYERS) {
      out.q_over_pt[t] = out.q_over_pt_error[t] = out.phi[t] = out.d0[t] = NAN;
      out.z0[t] = out.eta[t] = out.chi2[t] = NAN;
      continue;
    }
    const float *x = in.x.values + in.x.start[t], *y = in.y.values + in.y.start[t];
    /* Azimuths are taken from that of the first hit, so that none wraps around. */
    const double first = std::atan2(double(y[0]), double(x[0]));
    PerLayer<1> azimuths, z;
    for (int i = 0; i < LAYERS; i++) {
      azimuths[i] = std::remainder(std::atan2(double(y[i]), double(x[i])) - first, 2 * M_PI);
      z[i] = in.z.values[in.z.start[t] + i];
    }
    const Fit<3> circle = fit_circle(azimuths, resolution);
    const Fit<2> line = fit_line(z, circle.solution[1], resolution);
    out.q_over_pt[t] = float(circle.solution[1] / BEND);
    out.q_over_pt_error[t] = float(std::sqrt(circle.covariance(1, 1)) / BEND);
    out.phi[t] = float(std::remainder(first + circle.solution[0], 2 * M_PI));
    out.d0[t] = float(circle.solution[2]);
    out.z0[t] = float(line.solution[0]);
    out.eta[t] = float(std::asinh(line.solution[1]));
    out.chi2[t] = float(circle.chi2 + line.chi2);
  }
}

#endif
