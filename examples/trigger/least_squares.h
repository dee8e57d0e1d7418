/* A linear fit to one measurement in each layer, all with the same error. */
#ifndef TRIGGER_LEAST_SQUARES_H
#define TRIGGER_LEAST_SQUARES_H

#include <weft/kernel.h>

#include "tables.h"

enum { MOST_TERMS = 3 };

/* In layer l, y[l] is the sum over i of solution[i] * terms[i][l]. */
typedef struct linear_model {
  double y[BARREL_LAYERS], terms[MOST_TERMS][BARREL_LAYERS];
} linear_model;

typedef struct linear_fit {
  double solution[MOST_TERMS], covariance[MOST_TERMS][MOST_TERMS], chi2;
} linear_fit;

WEFT_FUNCTION double dot(const double *a, const double *b, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

/* Gauss-Jordan in place. The matrix is positive definite, so it needs no pivoting. */
WEFT_FUNCTION void invert(double m[MOST_TERMS][MOST_TERMS], int n) {
  for (int k = 0; k < n; k++) {
    const double scale = 1 / m[k][k];
    m[k][k] = 1;
    for (int j = 0; j < n; j++) m[k][j] *= scale;
    for (int i = 0; i < n; i++) {
      if (i == k) continue;
      const double factor = m[i][k];
      m[i][k] = 0;
      for (int j = 0; j < n; j++) m[i][j] -= factor * m[k][j];
    }
  }
}

/* Fits the first `n` terms. */
WEFT_FUNCTION linear_fit least_squares(const linear_model *model, int n, double error) {
  const double weight = 1 / (error * error);
  linear_fit fit = {{0}, {{0}}, 0};
  double moments[MOST_TERMS];
  for (int i = 0; i < n; i++) {
    moments[i] = weight * dot(model->terms[i], model->y, BARREL_LAYERS);
    for (int j = 0; j < n; j++)
      fit.covariance[i][j] = weight * dot(model->terms[i], model->terms[j], BARREL_LAYERS);
  }
  invert(fit.covariance, n);
  for (int i = 0; i < n; i++) fit.solution[i] = dot(fit.covariance[i], moments, n);
  for (int l = 0; l < BARREL_LAYERS; l++) {
    double residual = model->y[l];
    for (int i = 0; i < n; i++) residual -= fit.solution[i] * model->terms[i][l];
    fit.chi2 += weight * residual * residual;
  }
  return fit;
}

#endif
