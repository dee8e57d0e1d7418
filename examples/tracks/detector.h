/* A barrel of thin cylinders in a uniform field, and the tables of this example. Lengths are in cm.
 */
#ifndef TRACKS_DETECTOR_H
#define TRACKS_DETECTOR_H

#include <weft/kernel.h>
#include <weft/table.h>

enum { LAYERS = 8 };
WEFT_CONSTANT double radii[LAYERS] = {2.9, 6.8, 10.9, 16, 26, 34, 42, 50};

/* The curvature of a track of 1 GeV, at 3.8 T. */
#define BEND (0.00299792458 * 3.8)

#define HELIX_COLUMNS(X) X(float, q_over_pt, "1/GeV") X(float, phi) X(float, eta) X(float, z0, "cm")

/* A particle's true helix, and its hit in each layer. */
#define PARTICLE_COLUMNS(X)                                                                        \
  HELIX_COLUMNS(X) X(list(float), x, "cm") X(list(float), y, "cm") X(list(float), z, "cm")
WEFT_TABLE(particles, PARTICLE_COLUMNS);

#define TRACK_COLUMNS(X)                                                                           \
  HELIX_COLUMNS(X) X(float, d0, "cm") X(float, q_over_pt_error, "1/GeV") X(float, chi2)
WEFT_TABLE(fitted_tracks, TRACK_COLUMNS);

#endif
