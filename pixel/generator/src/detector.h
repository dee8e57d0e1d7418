/* Synthetic conditions, with the shape of the real ones. */
#ifndef PIXEL_DETECTOR_H
#define PIXEL_DETECTOR_H

#include "conditions/files.h"

/* The four barrel layers and the forward disks. */
typedef struct pixel_region {
  uint32_t first_module, modules;
  uint32_t rocs_per_link;
  uint32_t percent; /* of an event's digis */
} pixel_region;

enum { PIXEL_REGIONS = 5, PIXEL_FORWARD = 4 };
extern const pixel_region pixel_regions[PIXEL_REGIONS];

/* The bytes of a file, to be given to free(). */
typedef struct pixel_bytes {
  void *data;
  size_t size;
} pixel_bytes;

weft_status pixel_make_cabling(pixel_bytes *file);
weft_status pixel_make_gains(uint64_t seed, pixel_bytes *file);

#endif
