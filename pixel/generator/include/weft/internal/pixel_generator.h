/* Synthetic pixel events and conditions, for `weft generate` and the tests. Not part of libweft. */
#ifndef WEFT_INTERNAL_PIXEL_GENERATOR_H
#define WEFT_INTERNAL_PIXEL_GENERATOR_H

#include <weft/status.h>

#include <stdbool.h>
#include <stdint.h>

#define PIXEL_PATTERN_NAMES "clusters|lit|snake|repeated"
typedef enum pixel_pattern {
  PIXEL_CLUSTERS, /* the hits of tracks, all over the detector */
  PIXEL_LIT,      /* every pixel of one module after another */
  PIXEL_SNAKE,    /* one thin, winding cluster through one module after another */
  PIXEL_REPEATED  /* one pixel, again and again */
} pixel_pattern;

/* The digis of an event at occupancy 1: about those of a proton collision with pile-up. */
enum { PIXEL_USUAL_DIGIS = 36000, PIXEL_MAX_OCCUPANCY = 100 };

typedef struct pixel_sample {
  uint64_t seed;
  uint32_t events;
  double occupancy;
  pixel_pattern pattern;
  bool shuffle;                   /* the words of each fragment */
  bool frd;                       /* else Patatrack's raw.bin */
  uint16_t frd_header, frd_event; /* versions: 0 (none) to 2, and 5 or 6 */
} pixel_sample;

/* Makes `folder` and writes events, conditions and job.yaml there. Without `force`, it writes
 * nothing if one of these exists. A file has its name only once it is whole. Thread-safe. */
weft_status pixel_sample_write(const pixel_sample *sample, const char *folder, bool force);

/* The name of the events' file in the folder. A static string. */
const char *pixel_sample_events_name(const pixel_sample *sample);

#endif
