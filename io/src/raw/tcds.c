#include "tcds.h"

#include <sys/stat.h>
#include <unistd.h>
#include <weft/internal/basics.h>

/* The fragment's header and the record's eight sizes come first. The number is the last word of the
 * 88 bytes after those, and follows the count of triggers. */
enum { TCDS_FED = 1024, NUMBER_AT = 8 + 8 + 80, LEAST_BYTES = NUMBER_AT + 8 + 8 };

enum { PROBED_EVENTS = 4 };

weft_status raw_tcds_find(raw_view *view, uint64_t offset, uint32_t bytes, uint64_t *number,
                          bool *found) {
  const char *part = "an event's payload";
  const uint64_t payload = offset + RAW_FRD_EVENT_HEADER;
  const uint8_t *at;
  *found = false;
  if (bytes < RAW_FRD_EVENT_HEADER + LEAST_BYTES) return WEFT_OK;

  /* Where the fragment comes first, one read will do. Its length is not known from this end, so
   * the number must also agree with the header's, in the 24 bits of a level-1 id. */
  WEFT_TRY(raw_view_peek(view, payload, LEAST_BYTES, part, &at));
  *found = raw_header_fed(at) == TCDS_FED && ((raw_u64(at + NUMBER_AT) ^ *number) & 0xFFFFFF) == 0;

  uint64_t end = offset + bytes;
  for (int i = 0; !*found && i < RAW_MAX_FRAGMENTS && end - payload >= LEAST_BYTES; i++) {
    WEFT_TRY(raw_view_peek(view, end - 8, 8, part, &at));
    uint64_t length = 8 * (uint64_t)raw_trailer_words(at);
    if (length < 16 || length > end - payload) break;
    end -= length;
    if (length < LEAST_BYTES) continue;
    WEFT_TRY(raw_view_peek(view, end, LEAST_BYTES, part, &at));
    *found = raw_header_fed(at) == TCDS_FED;
  }
  if (*found) *number = raw_u64(at + NUMBER_AT);
  return WEFT_OK;
}

static int by_fed(const void *fed, const void *row) {
  return *(const int *)fed - (int)((const raw_row *)row)->fed;
}

void raw_tcds_in_rows(const uint8_t *event, const raw_row *rows, uint32_t count, uint64_t *number) {
  const raw_row *row = bsearch(&(int){TCDS_FED}, rows, count, sizeof *rows, by_fed);
  if (row && row->length >= LEAST_BYTES / 4)
    *number = raw_u64(event + 4 * (size_t)row->start + NUMBER_AT);
}

weft_status raw_tcds_probe(raw_view *view, uint64_t offset, bool *found) {
  *found = false;
  for (int i = 0; i < PROBED_EVENTS && !*found && offset < view->size; i++) {
    uint32_t bytes;
    weft_event_id id;
    weft_status status = raw_frd.measure(view, offset, &bytes, &id);
    /* Damage is reported when the job gets to it. */
    if (status != WEFT_OK) return status == WEFT_ERROR_DATA ? WEFT_OK : status;
    WEFT_TRY(raw_tcds_find(view, offset, bytes, &id.event, found));
    offset += bytes;
  }
  return WEFT_OK;
}

bool raw_file_may_have_tcds(const char *path) {
  struct stat facts;
  raw_view view = {0};
  if (stat(path, &facts) != 0 || raw_open(path, &view.descriptor) != WEFT_OK) return true;
  view.size = (uint64_t)facts.st_size;
  const raw_format *format = NULL;
  raw_header header;
  bool found = false;
  weft_status status = WEFT_NEW(view.window, RAW_WINDOW_BYTES);
  if (status == WEFT_OK) status = raw_identify(&view, &format);
  if (status == WEFT_OK) status = format->start(&view, &header);
  if (status == WEFT_OK && format == &raw_frd)
    status = raw_tcds_probe(&view, header.first_event, &found);
  free(view.window);
  close(view.descriptor);
  return found || (status != WEFT_OK && status != WEFT_ERROR_DATA);
}
