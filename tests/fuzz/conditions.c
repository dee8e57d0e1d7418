/* Parses a cabling map, or with GAINS defined a gain file. Both are megabytes long, so the input is
 * a list of changes to a generated file: u32 bytes to cut off, then pairs of u32 place and value.
 * Whatever is accepted must be safe for the kernels, which check none of it. */
#include "detector.h"
#include "fuzz.h"

#include <math.h>
#include <sanitizer/asan_interface.h>

#ifdef GAINS

enum { CHANGEABLE_WORDS = sizeof(pixel_gain_file) / 4 };

static weft_status make_file(pixel_bytes *file) {
  return pixel_make_gains(1, file);
}

static weft_status parse(const void *bytes, size_t size) {
  const pixel_gain_file *file;
  WEFT_TRY(pixel_gains_parse(bytes, size, &file));
  REQUIRE(sizeof *file + file->code_bytes <= size);
  REQUIRE(isfinite(file->min_gain) && isfinite(file->gain_step));
  REQUIRE(isfinite(file->min_pedestal) && isfinite(file->pedestal_step));
  for (int module = 0; module < PIXEL_MODULES; module++) {
    pixel_gain_range range = file->ranges[module];
    uint64_t stride = (range.end - range.begin) / (uint32_t)range.columns;
    uint64_t last = (PIXEL_COLS - 1) * stride + 2 * ((PIXEL_ROWS - 1) / file->rows_per_block) + 1;
    REQUIRE(range.begin + last < range.end && range.end <= file->code_bytes);
  }
  return WEFT_OK;
}

#else

enum { CHANGEABLE_WORDS = sizeof(pixel_map_file) / 4 };

static weft_status make_file(pixel_bytes *file) {
  return pixel_make_cabling(file);
}

static weft_status parse(const void *bytes, size_t size) {
  static uint32_t chips[PIXEL_CHIPS], detector_ids[PIXEL_MODULES];
  WEFT_TRY(pixel_cabling_parse(bytes, size, chips, detector_ids));
  for (uint32_t i = 0; i < PIXEL_CHIPS; i++) {
    uint32_t module = chips[i] & 0xFFFF, origin = pixel_chip_origin(chips[i]);
    uint32_t far =
        chips[i] & PIXEL_CHIP_UPPER ? origin + PIXEL_ROC_COLS - 1 : origin - (PIXEL_ROC_COLS - 1);
    if (module == PIXEL_NO_MODULE)
      REQUIRE(!(chips[i] & PIXEL_CHIP_LIVE));
    else
      REQUIRE(module < PIXEL_MODULES && origin < PIXEL_COLS && far < PIXEL_COLS);
  }
  return WEFT_OK;
}

#endif

/* Makes the input's changes, or with `sound` given takes them back. */
static void change(uint32_t *file, const uint8_t *data, size_t size, const uint32_t *sound) {
  uint32_t pair[2];
  for (size_t at = sizeof(uint32_t); at + sizeof pair <= size; at += sizeof pair) {
    memcpy(pair, data + at, sizeof pair);
    size_t place = CHANGEABLE_WORDS - 1 - pair[0] % CHANGEABLE_WORDS; /* the counts come last */
    file[place] = sound ? sound[place] : pair[1];
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static pixel_bytes sound, file;
  if (!sound.data) REQUIRE(make_file(&sound) == WEFT_OK && make_file(&file) == WEFT_OK);
  uint32_t cut = 0;
  if (size >= sizeof cut) memcpy(&cut, data, sizeof cut);
  cut %= file.size;
  uint8_t *end = (uint8_t *)file.data + file.size - cut;

  change(file.data, data, size, NULL);
  ASAN_POISON_MEMORY_REGION(end, cut);
  weft_status status = parse(file.data, file.size - cut);
  REQUIRE(status == WEFT_OK || status == WEFT_ERROR_DATA);
  ASAN_UNPOISON_MEMORY_REGION(end, cut);
  change(file.data, data, size, sound.data);
  return 0;
}
