/* The file formats, as functions over bytes. Their messages give only the cause: the caller knows
 * the file and the offset. docs/reference/raw-files.md has the layouts. */
#ifndef WEFT_RAW_FORMAT_H
#define WEFT_RAW_FORMAT_H

#include "view.h"

#include <weft/events.h>

enum { RAW_MAX_FED = 4095, RAW_MAX_FRAGMENTS = RAW_MAX_FED + 1, RAW_MAX_EVENT_BYTES = 256 << 20 };

/* What a file says of itself. */
typedef struct raw_header {
  uint64_t first_event; /* its offset */
  bool has_totals;
  uint64_t events, bytes;
} raw_header;

/* In 32-bit words from the start of the event. */
typedef struct raw_row {
  uint32_t start, length, fed;
} raw_row;

typedef struct raw_format {
  bool has_ids;
  bool read_ahead; /* `measure` looks all over an event */
  uint32_t spare;  /* bytes after an event that `index` may write to */

  weft_status (*start)(raw_view *view, raw_header *header);

  /* Finds the end of the event at `offset`. After a failure nothing more of the file can be read.
   */
  weft_status (*measure)(raw_view *view, uint64_t offset, uint32_t *bytes, weft_event_id *id);

  /* Lists an event's fragments, at most RAW_MAX_FRAGMENTS, or fails with WEFT_ERROR_DATA if it is
   * corrupt. It does not rely on `measure`, since the file may have changed in between. */
  weft_status (*index)(uint8_t *event, uint32_t bytes, raw_row *rows, uint32_t *count);
} raw_format;

extern const raw_format raw_patatrack, raw_frd, raw_dump;

enum { RAW_FRD_EVENT_HEADER = 24 };

/* A Patatrack event with no fragments. No other event of any format is so short. */
enum { RAW_EMPTY_EVENT_BYTES = 4 };

/* From the first and the last 64-bit word of a fragment. */
static inline uint32_t raw_header_fed(const uint8_t *header) {
  return raw_u32(header) >> 8 & 0xFFF;
}

static inline uint32_t raw_trailer_words(const uint8_t *trailer) {
  return raw_u32(trailer + 4) & 0xFFFFFF;
}

/* Where dump.bin's event begins. The cabling comes before it. */
enum { RAW_DUMP_CABLING_BYTES = 1440128 };

/* Tells a file's format from its contents, unless `*format` is set already. Either way it refuses
 * a file that is plainly something else. */
weft_status raw_identify(raw_view *view, const raw_format **format);

/* The format's `index`, with the rows in ascending order of FED and none twice. */
weft_status raw_index_event(const raw_format *format, uint8_t *event, uint32_t bytes, raw_row *rows,
                            uint32_t *count);

static inline weft_status raw_check_event_size(uint64_t bytes) {
  if (bytes <= RAW_MAX_EVENT_BYTES) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "the event claims %llu bytes or more, and the limit is %d MiB",
                   (unsigned long long)bytes, RAW_MAX_EVENT_BYTES >> 20);
}

#endif
