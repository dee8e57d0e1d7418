/* What the modules of this example hand to each other. */
#ifndef TRIGGER_TABLES_H
#define TRIGGER_TABLES_H

#include <weft/pixel.h>

/* Layers 1 to 4 are the barrel. A helix has five parameters. */
enum { BARREL_LAYERS = 4, PARAMETERS = 5 };

/* An azimuth of 16 bits has this many steps in a radian. It wraps around as an angle does. */
#define IPHI_PER_RADIAN (65536 / 6.2831853f)

/* A row per module. Its `frame` takes (1, x, y) of a cluster to (x, y, z) in space, in cm. */
#define GEOMETRY_COLUMNS(X) X(uint8_t, layer) X(array(float, 3, 3), frame)
WEFT_TABLE(module_places, GEOMETRY_COLUMNS);

/* An event's hits are sorted by layer, and then by azimuth. */
#define HIT_COLUMNS(X)                                                                             \
  X(row_of(pixel_clusters), cluster)                                                               \
  X(uint8_t, layer)                                                                                \
  X(uint16_t, iphi) X(float, x, "cm") X(float, y, "cm") X(float, z, "cm") X(float, r, "cm")
WEFT_TABLE(space_hits, HIT_COLUMNS);

#define DOUBLET_COLUMNS(X) X(row_of(space_hits), inner) X(row_of(space_hits), outer)
WEFT_TABLE(hit_doublets, DOUBLET_COLUMNS);

#define QUADRUPLET_COLUMNS(X) X(array(row_of(space_hits), BARREL_LAYERS), hits)
WEFT_TABLE(hit_quadruplets, QUADRUPLET_COLUMNS);

/* The helix where it is nearest to the z axis. `covariance` has its parameters in this order. */
#define HELIX_COLUMNS(X)                                                                           \
  X(float, d0, "cm")                                                                               \
  X(float, phi) X(float, q_over_pt, "1/GeV") X(float, z0, "cm") X(float, cot_theta)
#define TRACK_COLUMNS(X)                                                                           \
  HELIX_COLUMNS(X)                                                                                 \
  X(array(float, PARAMETERS, PARAMETERS), covariance)                                              \
  X(float, pt, "GeV") X(float, chi2) QUADRUPLET_COLUMNS(X)
WEFT_TABLE(pixel_tracks, TRACK_COLUMNS);

#endif
