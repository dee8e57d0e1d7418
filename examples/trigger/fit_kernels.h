#ifndef TRIGGER_FIT_KERNELS_H
#define TRIGGER_FIT_KERNELS_H

#include <math.h>
#include <weft/kernel.h>

#include "least_squares.h"

typedef struct fit_constants {
  double bend; /* the curvature at q / pt = 1, which is clockwise and so negative */
  double error_rphi, error_z;
} fit_constants;

/* A circle near the origin has v = d0 + phi u + curvature r^2 / 2, if phi is small. So the u axis
 * goes through the first hit. */
WEFT_FUNCTION linear_fit fit_circle(space_hits hits, const uint32_t *h, fit_constants with) {
  const double cosine = (double)hits.x[h[0]] / hits.r[h[0]],
               sine = (double)hits.y[h[0]] / hits.r[h[0]];
  linear_model model;
  for (int l = 0; l < BARREL_LAYERS; l++) {
    const double x = hits.x[h[l]], y = hits.y[h[l]];
    model.y[l] = y * cosine - x * sine;
    model.terms[0][l] = 1;
    model.terms[1][l] = x * cosine + y * sine;
    model.terms[2][l] = with.bend * (x * x + y * y) / 2;
  }
  linear_fit fit = least_squares(&model, 3, with.error_rphi);
  /* Back from the turned axes. The turn is too small to matter to the covariance. */
  const double slope = fit.solution[1], stretch = sqrt(1 + slope * slope);
  fit.solution[0] /= stretch;
  fit.solution[1] = atan2(sine + slope * cosine, cosine - slope * sine);
  fit.solution[2] /= stretch;
  return fit;
}

/* z = z0 + cot_theta times the length of the arc. */
WEFT_FUNCTION linear_fit fit_line(space_hits hits, const uint32_t *h, double curvature,
                                  double error) {
  linear_model model;
  for (int l = 0; l < BARREL_LAYERS; l++) {
    const double r = hits.r[h[l]], sine = fmin(fabs(curvature) * r / 2, 1.0);
    model.y[l] = hits.z[h[l]];
    model.terms[0][l] = 1;
    model.terms[1][l] = sine > 0 ? r * asin(sine) / sine : r;
  }
  return least_squares(&model, 2, error);
}

WEFT_KERNEL(fit_tracks, (space_hits, hits), (hit_quadruplets, in), (fit_constants, with),
            (pixel_tracks_out, out)) {
  WEFT_FOR_ROWS(t, event, in.offsets, in.events) {
    uint32_t h[BARREL_LAYERS];
    for (int l = 0; l < BARREL_LAYERS; l++) {
      h[l] = hits.offsets[event] + in.hits[t][l];
      out.hits[t][l] = in.hits[t][l];
    }
    const linear_fit circle = fit_circle(hits, h, with);
    const linear_fit line = fit_line(hits, h, with.bend * circle.solution[2], with.error_z);
    out.d0[t] = (float)circle.solution[0];
    out.phi[t] = (float)circle.solution[1];
    out.q_over_pt[t] = (float)circle.solution[2];
    out.z0[t] = (float)line.solution[0];
    out.cot_theta[t] = (float)line.solution[1];
    out.pt[t] = (float)(1 / fabs(circle.solution[2]));
    out.chi2[t] = (float)(circle.chi2 + line.chi2);
    /* The two fits use separate measurements, so each gives a block. */
    for (int i = 0; i < PARAMETERS; i++)
      for (int j = 0; j < PARAMETERS; j++)
        out.covariance[t][i][j] = i < 3 && j < 3     ? (float)circle.covariance[i][j]
                                  : i >= 3 && j >= 3 ? (float)line.covariance[i - 3][j - 3]
                                                     : 0;
  }
}

#endif
