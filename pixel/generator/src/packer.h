/* The inverse of unpacking: hits become fragments. */
#ifndef PIXEL_PACKER_H
#define PIXEL_PACKER_H

#include "conditions/cabling.h"
#include "hits.h"

/* The way from one chip to its FED. */
typedef struct pixel_route {
  uint32_t address; /* link and ROC, as a word has them */
  uint8_t fed;      /* from 0 */
  bool layer1;
} pixel_route;

/* By module, then by half and place along the columns. */
typedef struct pixel_packer {
  pixel_route routes[PIXEL_MODULES][2][PIXEL_COLS / PIXEL_ROC_COLS];
} pixel_packer;

/* FED i, from 0, has words[start[i]] to words[start[i + 1] - 1]: none if it has no hits. */
typedef struct pixel_packed {
  uint32_t *words;
  uint32_t start[PIXEL_FEDS + 1];
} pixel_packed;

/* The most words that frames and padding add to an event's hits. */
enum { PIXEL_FRAME_WORDS = 5 * PIXEL_FEDS };

void pixel_packer_init(pixel_packer *packer, const uint32_t *chips);

/* The hits must be on cabled chips, and keep their order within a FED. The caller gives `words`. */
void pixel_pack(const pixel_packer *packer, const pixel_hit *hits, uint32_t count, uint32_t event,
                pixel_packed *packed);

#endif
