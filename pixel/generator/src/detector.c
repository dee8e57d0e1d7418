#include "detector.h"
#include "random.h"

#include <weft/internal/basics.h>

const pixel_region pixel_regions[PIXEL_REGIONS] = {
    {0, 96, 2, 25}, {96, 224, 4, 16}, {320, 352, 8, 14}, {672, 512, 8, 11}, {1184, 672, 8, 34}};

enum { BARREL_FEDS = 80, FORWARD_FEDS = 28, NOT_CABLED = 9999 };

/* Barrel modules lie eight to a ladder. Each end has three disks of 56 blades with two panels. */
static uint32_t detector_id(uint32_t region, uint32_t index) {
  const uint32_t tracker = 1u << 28;
  if (region != PIXEL_FORWARD)
    return tracker | 1u << 25 | (region + 1) << 20 | (index / 8 + 1) << 12 | (index % 8 + 1) << 2;
  return tracker | 2u << 25 | (index / 336 + 1) << 23 | (index / 112 % 3 + 1) << 18 |
         (index / 2 % 56 + 1) << 12 | (index % 2 + 1) << 10 | 1u << 2;
}

/* A crate has twelve ids. Eight hold ten barrel FEDs each, and four hold seven forward ones. */
static uint32_t fed_of(uint32_t region, uint32_t module) {
  const uint32_t barrel = module % BARREL_FEDS, forward = module % FORWARD_FEDS;
  return region != PIXEL_FORWARD ? barrel / 10 * 12 + barrel % 10
                                 : (8 + forward / 7) * 12 + forward % 7;
}

static void cable_module(pixel_map_file *map, uint32_t *used_links, uint32_t region,
                         uint32_t index) {
  const uint32_t module = pixel_regions[region].first_module + index;
  const uint32_t fed = fed_of(region, module), per_link = pixel_regions[region].rocs_per_link;
  for (uint32_t number = 0; number < PIXEL_MODULE_ROCS; number++) {
    const uint32_t link = used_links[fed] + number / per_link + 1;
    const uint32_t entry = pixel_map_entry(fed, link, number % per_link + 1);
    map->detector_id[entry] = detector_id(region, index);
    map->roc_in_module[entry] = number;
    map->module[entry] = module;
  }
  used_links[fed] += PIXEL_MODULE_ROCS / per_link;
}

weft_status pixel_make_cabling(pixel_bytes *file) {
  file->size = sizeof(pixel_map_file) + PIXEL_MAP_ENTRIES;
  pixel_map_file *map = file->data = calloc(1, file->size);
  WEFT_TRY(weft_allocated(map));
  map->count = PIXEL_MAP_ENTRIES;
  for (uint32_t entry = 1; entry < PIXEL_MAP_ENTRIES; entry++) {
    const uint32_t link = (entry - 1) / PIXEL_LINK_ROCS;
    map->fed[entry] = PIXEL_FIRST_FED + link / PIXEL_LINKS;
    map->link[entry] = link % PIXEL_LINKS + 1;
    map->roc[entry] = (entry - 1) % PIXEL_LINK_ROCS + 1;
    map->detector_id[entry] = map->roc_in_module[entry] = map->module[entry] = NOT_CABLED;
  }
  uint32_t used_links[PIXEL_FEDS] = {0};
  for (uint32_t region = 0; region < PIXEL_REGIONS; region++)
    for (uint32_t index = 0; index < pixel_regions[region].modules; index++)
      cable_module(map, used_links, region, index);
  return WEFT_OK;
}

weft_status pixel_make_gains(uint64_t seed, pixel_bytes *file) {
  enum { MODULE_BYTES = PIXEL_COLS * 2 * 2, BYTES = PIXEL_MODULES * MODULE_BYTES, BINS = 253 };
  file->size = sizeof(pixel_gain_file) + BYTES;
  pixel_gain_file *gains = file->data = malloc(file->size);
  WEFT_TRY(weft_allocated(gains));
  *gains = (pixel_gain_file){.min_pedestal = -100,
                             .max_pedestal = 300,
                             .max_gain = 20,
                             .pedestal_step = 400.0f / BINS,
                             .gain_step = 20.0f / BINS,
                             .rows_per_block = PIXEL_ROC_ROWS,
                             .bins = BINS,
                             .dead_code = 255,
                             .noisy_code = 254,
                             .code_bytes = BYTES};
  for (uint32_t module = 0; module < PIXEL_MODULES; module++)
    gains->ranges[module] =
        (pixel_gain_range){module * MODULE_BYTES, (module + 1) * MODULE_BYTES, PIXEL_COLS};
  /* Gains near 3, and pedestals near 20. */
  for (uint32_t at = 0; at < BYTES; at += 2) {
    gains->codes[at] = (uint8_t)(34 + pixel_random_below(&seed, 9));
    gains->codes[at + 1] = (uint8_t)(72 + pixel_random_below(&seed, 9));
  }
  return WEFT_OK;
}
