#include "packer.h"
#include "unpack/decode.h"

void pixel_packer_init(pixel_packer *packer, const uint32_t *chips) {
  memset(packer, 0, sizeof *packer);
  for (uint32_t i = 0; i < PIXEL_CHIPS; i++) {
    const uint32_t chip = chips[i], module = chip & 0xFFFF;
    if (module == PIXEL_NO_MODULE) continue;
    const uint32_t link = i % PIXEL_FED_CHIPS / PIXEL_LINK_ROCS, roc = i % PIXEL_LINK_ROCS + 1;
    const bool upper = chip & PIXEL_CHIP_UPPER;
    packer->routes[module][upper][pixel_chip_origin(chip) / PIXEL_ROC_COLS] = (pixel_route){
        link << 26 | roc << 21, (uint8_t)(i / PIXEL_FED_CHIPS), chip & PIXEL_CHIP_LAYER1};
  }
}

static const pixel_route *route_of(const pixel_packer *packer, pixel_hit hit) {
  return &packer->routes[hit.module][hit.row >= PIXEL_ROC_ROWS][hit.col / PIXEL_ROC_COLS];
}

static uint32_t encode(const pixel_route *route, pixel_hit hit) {
  const bool upper = hit.row >= PIXEL_ROC_ROWS;
  const uint32_t row = upper ? PIXEL_ROWS - 1 - hit.row : hit.row;
  const uint32_t col = (upper ? hit.col : PIXEL_COLS - 1u - hit.col) % PIXEL_ROC_COLS;
  const uint32_t pixel = route->layer1 ? col << 15 | row << 8
                                       : col / 2 << 16 | (PIXEL_ROC_ROWS - row) << 9 | col % 2 << 8;
  return route->address | pixel | hit.adc;
}

/* Writes all of a fragment but its hits, and returns its words. */
static uint32_t put_frame(uint32_t *words, uint32_t fed, uint32_t event, uint32_t hits) {
  const uint32_t length = 2 + hits + hits % 2 + 2;
  words[0] = fed << 8;
  words[1] = (uint32_t)PIXEL_HEADER_MARKER << 28 | (event & 0xFFFFFF);
  words[length - 3] = words[length - 2] = 0;
  words[length - 1] = (uint32_t)PIXEL_TRAILER_MARKER << 28 | length / 2;
  return length;
}

void pixel_pack(const pixel_packer *packer, const pixel_hit *hits, uint32_t count, uint32_t event,
                pixel_packed *packed) {
  uint32_t sizes[PIXEL_FEDS] = {0}, next[PIXEL_FEDS], at = 0;
  for (uint32_t i = 0; i < count; i++) sizes[route_of(packer, hits[i])->fed]++;
  for (uint32_t fed = 0; fed < PIXEL_FEDS; fed++) {
    packed->start[fed] = at;
    next[fed] = at + 2;
    if (sizes[fed]) at += put_frame(packed->words + at, PIXEL_FIRST_FED + fed, event, sizes[fed]);
  }
  packed->start[PIXEL_FEDS] = at;
  for (uint32_t i = 0; i < count; i++) {
    const pixel_route *route = route_of(packer, hits[i]);
    packed->words[next[route->fed]++] = encode(route, hits[i]);
  }
}
