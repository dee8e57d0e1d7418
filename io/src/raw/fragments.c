/* An event's fragments in order of FED, whatever its format. */
#include "format.h"

#include <stdlib.h>

static int by_fed(const void *a, const void *b) {
  return (int)((const raw_row *)a)->fed - (int)((const raw_row *)b)->fed;
}

static const raw_row *first_out_of_order(const raw_row *rows, uint32_t count) {
  for (uint32_t i = 1; i < count; i++)
    if (rows[i].fed <= rows[i - 1].fed) return &rows[i];
  return NULL;
}

weft_status raw_index_event(const raw_format *format, uint8_t *event, uint32_t bytes, raw_row *rows,
                            uint32_t *count) {
  WEFT_TRY(format->index(event, bytes, rows, count));
  if (!first_out_of_order(rows, *count)) return WEFT_OK;
  qsort(rows, *count, sizeof *rows, by_fed);
  const raw_row *again = first_out_of_order(rows, *count);
  return again ? weft_fail(WEFT_ERROR_DATA, "FED %u appears twice", again->fed) : WEFT_OK;
}
