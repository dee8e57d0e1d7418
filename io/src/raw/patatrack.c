/* Patatrack's raw.bin: u32 fragments, then for each u32 fed, u32 bytes and the bytes. */
#include "format.h"

enum { COUNT_BYTES = 4, PREFIX_BYTES = 8 };

static weft_status start(raw_view *view, raw_header *header) {
  (void)view;
  *header = (raw_header){0};
  return WEFT_OK;
}

static weft_status measure(raw_view *view, uint64_t offset, uint32_t *bytes, weft_event_id *id) {
  (void)id;
  const uint8_t *at;
  WEFT_TRY(raw_view_peek(view, offset, COUNT_BYTES, "an event's count of fragments", &at));
  uint32_t fragments = raw_u32(at);
  if (fragments > RAW_MAX_FRAGMENTS)
    return weft_fail(WEFT_ERROR_DATA, "the event claims %u fragments, and the limit is %d",
                     fragments, RAW_MAX_FRAGMENTS);

  uint64_t end = offset + COUNT_BYTES;
  for (uint32_t i = 0; i < fragments; i++) {
    WEFT_TRY(raw_view_peek(view, end, PREFIX_BYTES, "a fragment's FED id and size", &at));
    end += PREFIX_BYTES + (uint64_t)raw_u32(at + 4);
    WEFT_TRY(raw_check_event_size(end - offset));
    WEFT_TRY(raw_view_require(view, end, "a fragment"));
  }
  *bytes = (uint32_t)(end - offset);
  return WEFT_OK;
}

static weft_status index_event(uint8_t *event, uint32_t bytes, raw_row *rows, uint32_t *count) {
  uint32_t fragments = raw_u32(event), found = 0;
  uint64_t end = COUNT_BYTES;
  while (found < RAW_MAX_FRAGMENTS && end + PREFIX_BYTES <= bytes) {
    uint32_t fed = raw_u32(event + end), size = raw_u32(event + end + 4);
    if (fed > RAW_MAX_FED)
      return weft_fail(WEFT_ERROR_DATA, "FED id %u is above %d", fed, RAW_MAX_FED);
    if (size % 8)
      return weft_fail(WEFT_ERROR_DATA, "FED %u has %u bytes, which is no multiple of 8", fed,
                       size);
    rows[found++] = (raw_row){(uint32_t)(end + PREFIX_BYTES) / 4, size / 4, fed};
    end += PREFIX_BYTES + (uint64_t)size;
  }
  if (found != fragments || end != bytes)
    return weft_fail(WEFT_ERROR_DATA, "it changed while it was being read");
  *count = found;
  return WEFT_OK;
}

const raw_format raw_patatrack = {
    .read_ahead = true, .start = start, .measure = measure, .index = index_event};
