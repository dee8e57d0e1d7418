/* Reads the input as a file of the format FORMAT. Every row that comes out must lie inside its
 * event, and every failure must be one of the data. */
#include "fuzz.h"
#include "raw/tcds.h"

#include <isa-l/crc.h>

/* No fuzzer would guess a checksum, so odd-numbered FRD events get the right one. */
static void mend_checksum(uint8_t *event, uint32_t bytes) {
  enum { NUMBER_AT = 12, CRC_AT = 20, HEADER = 24 };
  uint32_t crc = ~crc32_iscsi(event + HEADER, (int)(bytes - HEADER), ~0u);
  if (event[NUMBER_AT] % 2) memcpy(event + CRC_AT, &crc, sizeof crc);
}

static void check_event(const raw_format *format, const uint8_t *data, uint32_t bytes) {
  static raw_row rows[RAW_MAX_FRAGMENTS];
  size_t room = (size_t)bytes + format->spare;
  uint8_t *event = malloc(room); /* of its exact size, so that ASan sees any overrun */
  REQUIRE(event);
  memcpy(event, data, bytes);
  if (format == &raw_frd) mend_checksum(event, bytes);

  uint32_t count;
  weft_status status = raw_index_event(format, event, bytes, rows, &count);
  REQUIRE(status == WEFT_OK || status == WEFT_ERROR_DATA);
  for (uint32_t r = 0; status == WEFT_OK && r < count; r++) {
    REQUIRE(4 * ((size_t)rows[r].start + rows[r].length) <= room && rows[r].length % 2 == 0);
    REQUIRE(rows[r].fed <= RAW_MAX_FED && (r == 0 || rows[r].fed > rows[r - 1].fed));
  }
  free(event);
}

static weft_status read_file(raw_view *view, const raw_format *format) {
  raw_header header;
  WEFT_TRY(raw_identify(view, &format));
  WEFT_TRY(format->start(view, &header));
  for (uint64_t offset = header.first_event; offset < view->size;) {
    uint32_t bytes;
    weft_event_id id;
    WEFT_TRY(format->measure(view, offset, &bytes, &id));
    REQUIRE(bytes > 0 && offset + bytes <= view->size);
    if (format == &raw_frd) WEFT_TRY(raw_tcds_find(view, offset, bytes, &id.event, &(bool){0}));
    check_event(format, view->data + offset, bytes);
    offset += bytes;
  }
  return WEFT_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  enum { MOST_DUMP_BYTES = 1 << 16 };
  static uint8_t dump[RAW_DUMP_CABLING_BYTES + MOST_DUMP_BYTES] = {0x0F,
                                                                   0x27}; /* 9999: not cabled */
  const raw_format *format = &FORMAT;
  if (format == &raw_dump) { /* the input is what follows the cabling */
    if (size > MOST_DUMP_BYTES) return 0;
    memcpy(dump + RAW_DUMP_CABLING_BYTES, data, size);
    data = dump;
    size += RAW_DUMP_CABLING_BYTES;
  }
  raw_view view = {.size = size, .data = data, .count = size};
  weft_status named = read_file(&view, format), detected = read_file(&view, NULL);
  REQUIRE(named == WEFT_OK || named == WEFT_ERROR_DATA);
  REQUIRE(detected == WEFT_OK || detected == WEFT_ERROR_DATA);
  return 0;
}
