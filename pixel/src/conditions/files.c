#include "files.h"

#include <inttypes.h>
#include <math.h>

static bool is_cabled(uint32_t detector_id) {
  return detector_id != 0 && detector_id != 9999 && detector_id != 65534;
}

static uint32_t place_chip(uint32_t detector_id, uint32_t number) {
  const bool barrel = (detector_id >> 25 & 7) == 1;
  const bool layer1 = barrel && (detector_id >> 20 & 15) == 1;
  const bool turned = layer1 || (barrel && (detector_id >> 2 & 1023) >= 5);
  const bool upper = turned == (number < 8);
  const uint32_t steps = number % 8 * PIXEL_ROC_COLS;
  const uint32_t origin = upper ? steps : PIXEL_COLS - 1 - steps;
  return origin << PIXEL_CHIP_ORIGIN_SHIFT | (upper ? PIXEL_CHIP_UPPER : 0) |
         (layer1 ? PIXEL_CHIP_LAYER1 : 0);
}

static weft_status check_entry(const pixel_map_file *map, uint32_t entry) {
  if (map->module[entry] >= PIXEL_MODULES)
    return weft_fail(WEFT_ERROR_DATA, "module %" PRIu32 " is beyond the last, %d",
                     map->module[entry], PIXEL_MODULES - 1);
  if (map->roc_in_module[entry] >= PIXEL_MODULE_ROCS)
    return weft_fail(WEFT_ERROR_DATA, "ROC number %" PRIu32 " is beyond the last of a module, %d",
                     map->roc_in_module[entry], PIXEL_MODULE_ROCS - 1);
  return WEFT_OK;
}

static weft_status parse_fed(const pixel_map_file *map, uint32_t flag_count, uint32_t fed,
                             uint32_t *chips, uint32_t *detector_ids) {
  const uint8_t *do_not_unpack = (const uint8_t *)(map + 1);
  for (uint32_t i = 0; i < PIXEL_FED_CHIPS; i++) chips[i] = PIXEL_NO_MODULE;
  for (uint32_t link = 1; link <= PIXEL_LINKS; link++)
    for (uint32_t roc = 1; roc <= PIXEL_LINK_ROCS; roc++) {
      const uint32_t entry = pixel_map_entry(fed, link, roc);
      if (entry >= PIXEL_MAP_ENTRIES || !is_cabled(map->detector_id[entry])) continue;
      if (check_entry(map, entry) != WEFT_OK)
        return weft_explain(WEFT_ERROR_DATA, "FED %" PRIu32 ", link %" PRIu32 ", ROC %" PRIu32,
                            PIXEL_FIRST_FED + fed, link, roc);
      const bool masked = map->bad[entry] || (entry < flag_count && do_not_unpack[entry]);
      chips[pixel_chip_index(link, roc)] =
          map->module[entry] | place_chip(map->detector_id[entry], map->roc_in_module[entry]) |
          (masked ? 0 : PIXEL_CHIP_LIVE);
      chips[0] |= PIXEL_CHIP_FED_USED;
      detector_ids[map->module[entry]] = map->detector_id[entry];
    }
  return WEFT_OK;
}

/* Only the size tells the two formats apart. It must be exact, or the words of a truncated dump
 * would be read as flags, and mask chips. */
static weft_status count_flags(const pixel_map_file *map, size_t size, uint32_t *flag_count) {
  if (size < sizeof *map)
    return weft_fail(WEFT_ERROR_DATA, "too short for a cabling map: %zu bytes of at least %zu",
                     size, sizeof *map);
  const uint64_t as_map = sizeof *map + (uint64_t)map->count;
  const uint64_t as_dump = sizeof *map + (uint64_t)map->count * 4 + map->count / 2;
  if (size != as_map && size != as_dump)
    return weft_fail(WEFT_ERROR_DATA,
                     "truncated, or not a cabling map: it has %zu bytes, but the count at byte %d "
                     "asks for %" PRIu64 " in a cablingMap.bin or %" PRIu64 " in a dump.bin",
                     size, PIXEL_MAP_BYTES, as_map, as_dump);
  *flag_count = size == as_map ? map->count : 0;
  return WEFT_OK;
}

weft_status pixel_cabling_parse(const void *bytes, size_t size, uint32_t *chips,
                                uint32_t *detector_ids) {
  uint32_t flag_count = 0;
  bool any_cabled = false;
  WEFT_TRY(count_flags(bytes, size, &flag_count));
  memset(detector_ids, 0, PIXEL_MODULES * sizeof *detector_ids);
  for (uint32_t fed = 0; fed < PIXEL_FEDS; fed++, chips += PIXEL_FED_CHIPS) {
    WEFT_TRY(parse_fed(bytes, flag_count, fed, chips, detector_ids));
    any_cabled = any_cabled || chips[0] & PIXEL_CHIP_FED_USED;
  }
  return any_cabled ? WEFT_OK : weft_fail(WEFT_ERROR_DATA, "the cabling map has no cabled ROC");
}

static weft_status check_constants(const pixel_gain_file *file) {
  const struct {
    const char *name;
    float value;
  } constants[] = {{"minPed", file->min_pedestal},   {"maxPed", file->max_pedestal},
                   {"minGain", file->min_gain},      {"maxGain", file->max_gain},
                   {"pedStep", file->pedestal_step}, {"gainStep", file->gain_step}};
  for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
    if (!isfinite(constants[i].value))
      return weft_fail(WEFT_ERROR_DATA, "%s is %s", constants[i].name,
                       isnan(constants[i].value) ? "NaN" : "infinite");
  if (file->rows_per_block == 0) return weft_fail(WEFT_ERROR_DATA, "rowsPerBlock is 0");
  return WEFT_OK;
}

static weft_status check_range(const pixel_gain_file *file, pixel_gain_range range) {
  if (range.columns == 0 || range.begin == range.end)
    return weft_fail(WEFT_ERROR_DATA, "it has no gains");
  if (range.begin > range.end || range.end > file->code_bytes)
    return weft_fail(WEFT_ERROR_DATA,
                     "its range, %" PRIu32 " to %" PRIu32 ", is outside the %" PRIu32
                     " bytes of data",
                     range.begin, range.end, file->code_bytes);
  if (range.columns < PIXEL_COLS)
    return weft_fail(WEFT_ERROR_DATA, "it has gains for %" PRId32 " of its %d columns",
                     range.columns, PIXEL_COLS);
  const uint32_t stride = (range.end - range.begin) / (uint32_t)range.columns;
  const uint32_t needed = 2 * ((PIXEL_ROWS - 1) / file->rows_per_block + 1);
  if (stride < needed)
    return weft_fail(WEFT_ERROR_DATA, "it has %" PRIu32 " bytes a column, but needs %" PRIu32,
                     stride, needed);
  return WEFT_OK;
}

weft_status pixel_gains_parse(const void *bytes, size_t size, const pixel_gain_file **file) {
  const pixel_gain_file *gains = bytes;
  const uint64_t needed = sizeof *gains + (size < sizeof *gains ? 0 : (uint64_t)gains->code_bytes);
  if (size < needed)
    return weft_fail(WEFT_ERROR_DATA, "too short for a gain file: %zu bytes of at least %" PRIu64,
                     size, needed);
  if (gains->code_bytes > WEFT_MAX_ROWS)
    return weft_fail(WEFT_ERROR_DATA, "it has 2 GiB of gains or more, which is beyond the limit");
  WEFT_TRY(check_constants(gains));
  for (int module = 0; module < PIXEL_MODULES; module++)
    WEFT_TRY(weft_explain(check_range(gains, gains->ranges[module]), "module %d", module));
  *file = gains;
  return WEFT_OK;
}
