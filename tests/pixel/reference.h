/* The rules of docs/reference/pixel-data.md, written as plainly as can be. This shares no code with
 * pixel/, and reads the conditions straight from the bytes of their files. */
#ifndef PIXEL_TEST_REFERENCE_H
#define PIXEL_TEST_REFERENCE_H

#include <weft/pixel.h>
#include <weft/raw.h>

/* The outputs need a row for each word. */
void reference_unpack(const uint8_t *cabling_file, const raw_fragments *raw, pixel_digis_out *digis,
                      pixel_errors_out *errors);

/* Each for layer 1, then for elsewhere. */
typedef struct reference_settings {
  float factor[2], offset[2];
  uint32_t threshold[2];
} reference_settings;

/* The outputs need a row for each digi. */
void reference_cluster(const uint8_t *gain_file, reference_settings settings,
                       const pixel_digis *digis, pixel_members_out *members,
                       pixel_clusters_out *clusters);

#endif
