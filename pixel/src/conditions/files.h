/* Parsers of the conditions files: see docs/reference/pixel-data.md. They take any bytes, keep no
 * state, and fail with WEFT_ERROR_DATA and a message that leaves the file's name to the caller. */
#ifndef PIXEL_FILES_H
#define PIXEL_FILES_H

#include "cabling.h"

/* cablingMap.bin, which is also how dump.bin starts. */
enum { PIXEL_MAP_ENTRIES = 57600, PIXEL_MAP_BYTES = 1440128 };

typedef struct pixel_map_file {
  uint32_t fed[PIXEL_MAP_ENTRIES], link[PIXEL_MAP_ENTRIES], roc[PIXEL_MAP_ENTRIES];
  uint32_t detector_id[PIXEL_MAP_ENTRIES], roc_in_module[PIXEL_MAP_ENTRIES];
  uint32_t module[PIXEL_MAP_ENTRIES];
  uint8_t bad[PIXEL_MAP_ENTRIES];
  uint8_t unused[128];
  uint32_t count; /* of the flags that follow; in dump.bin, of the words */
} pixel_map_file;

static_assert(offsetof(pixel_map_file, count) == PIXEL_MAP_BYTES, "the layout is the file's");

/* `fed` counts from 0 here. The last chip of the last FED lies beyond the arrays. */
static inline uint32_t pixel_map_entry(uint32_t fed, uint32_t link, uint32_t roc) {
  return (fed * PIXEL_LINKS + link - 1) * PIXEL_LINK_ROCS + roc;
}

/* Fills chips[PIXEL_CHIPS] and detector_ids[PIXEL_MODULES]. `bytes` is 4-byte aligned. */
weft_status pixel_cabling_parse(const void *bytes, size_t size, uint32_t *chips,
                                uint32_t *detector_ids);

/* gain.bin. */
typedef struct pixel_gain_range {
  uint32_t begin, end;
  int32_t columns;
} pixel_gain_range;

typedef struct pixel_gain_file {
  uint8_t unused[8];
  pixel_gain_range ranges[2000];
  float min_pedestal, max_pedestal, min_gain, max_gain, pedestal_step, gain_step;
  uint32_t rows_per_block, bins, dead_code, noisy_code;
  uint32_t code_bytes;
  uint8_t codes[];
} pixel_gain_file;

/* Points `file` at `bytes`, which is 4-byte aligned, if every pixel has its codes there. */
weft_status pixel_gains_parse(const void *bytes, size_t size, const pixel_gain_file **file);

#endif
