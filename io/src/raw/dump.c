/* pixel-standalone's dump.bin: the cabling, u32 n, n payload words, and for each pair of words a
 * byte that names its FED. That is one event, with no frames. */
#include "format.h"

#include <weft/internal/basics.h>

enum { COUNT_BYTES = 4, FIRST_FED = 1200, FEDS = 256, FRAME_BYTES = 16 };

static uint64_t event_bytes(uint32_t words) {
  return COUNT_BYTES + 4 * (uint64_t)words + words / 2;
}

static weft_status start(raw_view *view, raw_header *header) {
  *header = (raw_header){.first_event = RAW_DUMP_CABLING_BYTES};
  return raw_view_require(view, RAW_DUMP_CABLING_BYTES + 1, "the cabling before the event");
}

static weft_status measure(raw_view *view, uint64_t offset, uint32_t *bytes, weft_event_id *id) {
  (void)id;
  if (offset != RAW_DUMP_CABLING_BYTES)
    return weft_fail(WEFT_ERROR_DATA, "more bytes follow the one event of a dump");
  const uint8_t *at;
  WEFT_TRY(raw_view_peek(view, offset, COUNT_BYTES, "the count of words", &at));
  uint64_t size = event_bytes(raw_u32(at));
  WEFT_TRY(raw_check_event_size(size));
  *bytes = (uint32_t)size;
  return raw_view_require(view, offset + size, "the event");
}

static void put_word(uint8_t *event, uint32_t index, uint64_t word) {
  memcpy(event + 8 * (size_t)index, &word, sizeof word);
}

/* Writes a fragment for each FED that has words. Offsets and lengths are in 64-bit words. */
static uint32_t frame(const uint8_t *pairs, uint32_t count, uint8_t *event, raw_row *rows) {
  const uint8_t *owners = pairs + 8 * (size_t)count;
  uint32_t sizes[FEDS] = {0}, next[FEDS] = {0}, index = 0, found = 0;
  for (uint32_t i = 0; i < count; i++) sizes[owners[i]]++;
  for (uint32_t owner = 0; owner < FEDS; owner++) {
    if (!sizes[owner]) continue;
    uint32_t fed = FIRST_FED + owner, length = sizes[owner] + 2;
    put_word(event, index, UINT64_C(0x5) << 60 | UINT64_C(1) << 32 | fed << 8);
    put_word(event, index + length - 1, UINT64_C(0xA) << 60 | (uint64_t)(length & 0xFFFFFF) << 32);
    rows[found++] = (raw_row){2 * index, 2 * length, fed};
    next[owner] = index + 1;
    index += length;
  }
  for (uint32_t i = 0; i < count; i++)
    put_word(event, next[owners[i]]++, raw_u64(pairs + 8 * (size_t)i));
  return found;
}

static weft_status index_event(uint8_t *event, uint32_t bytes, raw_row *rows, uint32_t *count) {
  uint32_t words = raw_u32(event);
  if (event_bytes(words) != bytes)
    return weft_fail(WEFT_ERROR_DATA, "it changed while it was being read");
  if (words % 2) return weft_fail(WEFT_ERROR_DATA, "the last of its %u words has no FED", words);

  uint8_t *copy;
  WEFT_TRY(WEFT_NEW(copy, bytes));
  memcpy(copy, event, bytes);
  *count = frame(copy + COUNT_BYTES, words / 2, event, rows);
  free(copy);
  return WEFT_OK;
}

const raw_format raw_dump = {
    .spare = FEDS * FRAME_BYTES, .start = start, .measure = measure, .index = index_event};
