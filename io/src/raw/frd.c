/* FRD, the format of the CMS data acquisition. */
#include "format.h"

#include <ctype.h>
#include <isa-l/crc.h>

enum { SIGNATURE_BYTES = 8, V1_BYTES = 24, V2_BYTES = 32 };
enum { RUN_AT = 4, LUMI_AT = 8, EVENT_AT = 12, PAYLOAD_AT = 16, CRC_AT = 20 };

static weft_status refuse_version(const uint8_t *signature) {
  char name[SIGNATURE_BYTES + 1] = {0};
  for (int i = 0; i < SIGNATURE_BYTES; i++)
    name[i] = signature[i] < 128 && isprint(signature[i]) ? (char)signature[i] : '?';
  return weft_fail(WEFT_ERROR_DATA,
                   "FRD file header %s is not supported, only RAW_0001 and RAW_0002", name);
}

static weft_status start(raw_view *view, raw_header *header) {
  const char *part = "the file header";
  const uint8_t *at;
  *header = (raw_header){0};
  WEFT_TRY(raw_view_peek(view, 0, 4, "the first header", &at));
  if (memcmp(at, "RAW_", 4) != 0) return WEFT_OK;

  WEFT_TRY(raw_view_peek(view, 0, SIGNATURE_BYTES, part, &at));
  bool v1 = memcmp(at, "RAW_0001", SIGNATURE_BYTES) == 0;
  if (!v1 && memcmp(at, "RAW_0002", SIGNATURE_BYTES) != 0) return refuse_version(at);

  unsigned least = v1 ? V1_BYTES : V2_BYTES;
  WEFT_TRY(raw_view_peek(view, 0, least, part, &at));
  unsigned stated = raw_u16(at + SIGNATURE_BYTES);
  if (stated < least)
    return weft_fail(WEFT_ERROR_DATA, "the file header gives its size as %u bytes, but needs %u",
                     stated, least);
  *header = (raw_header){.first_event = stated,
                         .has_totals = true,
                         .events = v1 ? raw_u16(at + 10) : raw_u32(at + 12),
                         .bytes = raw_u64(at + least - 8)};
  return raw_view_require(view, stated, part);
}

static weft_status measure(raw_view *view, uint64_t offset, uint32_t *bytes, weft_event_id *id) {
  const uint8_t *at;
  WEFT_TRY(raw_view_peek(view, offset, RAW_FRD_EVENT_HEADER, "an event header", &at));
  unsigned version = raw_u16(at);
  if (version != 5 && version != 6)
    return weft_fail(WEFT_ERROR_DATA, "FRD event version %u is not supported, only 5 and 6",
                     version);

  uint64_t size = RAW_FRD_EVENT_HEADER + (uint64_t)raw_u32(at + PAYLOAD_AT);
  WEFT_TRY(raw_check_event_size(size));
  WEFT_TRY(raw_view_require(view, offset + size, "an event's payload"));
  *id = (weft_event_id){raw_u32(at + RUN_AT), raw_u32(at + LUMI_AT), raw_u32(at + EVENT_AT)};
  *bytes = (uint32_t)size;
  return WEFT_OK;
}

/* Only a trailer gives a fragment's length, so the walk goes backwards. */
static weft_status walk(const uint8_t *event, uint32_t end, raw_row *rows, uint32_t *count) {
  uint32_t found = 0;
  while (end > RAW_FRD_EVENT_HEADER) {
    uint32_t words = raw_trailer_words(event + end - 8), left = (end - RAW_FRD_EVENT_HEADER) / 8;
    if (words < 2 || words > left)
      return weft_fail(WEFT_ERROR_DATA,
                       "the trailer at its byte %u gives a length of %u words, where %u remain "
                       "and 2 is the least",
                       end - 8, words, left);
    if (found == RAW_MAX_FRAGMENTS)
      return weft_fail(WEFT_ERROR_DATA, "it has more than the limit of %d fragments",
                       RAW_MAX_FRAGMENTS);
    end -= 8 * words;
    rows[found++] = (raw_row){end / 4, 2 * words, raw_header_fed(event + end)};
  }
  *count = found;
  return WEFT_OK;
}

static weft_status index_event(uint8_t *event, uint32_t bytes, raw_row *rows, uint32_t *count) {
  uint32_t payload = bytes - RAW_FRD_EVENT_HEADER, stated = raw_u32(event + CRC_AT);
  uint32_t crc = ~crc32_iscsi(event + RAW_FRD_EVENT_HEADER, (int)payload, ~0u);
  if (crc != stated)
    return weft_fail(WEFT_ERROR_DATA, "its CRC-32C is 0x%08x, but its header says 0x%08x", crc,
                     stated);
  if (payload % 8)
    return weft_fail(WEFT_ERROR_DATA, "its payload has %u bytes, which is no multiple of 8",
                     payload);
  WEFT_TRY(walk(event, bytes, rows, count));

  /* The file's own order is mostly ascending, which spares a sort. */
  for (uint32_t front = 0, back = *count; front + 1 < back; front++, back--) {
    raw_row row = rows[front];
    rows[front] = rows[back - 1];
    rows[back - 1] = row;
  }
  return WEFT_OK;
}

const raw_format raw_frd = {
    .has_ids = true, .start = start, .measure = measure, .index = index_event};
