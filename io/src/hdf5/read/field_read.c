/* Reading the values of fields, and offsets. */
#include "field.h"

#include <inttypes.h>

static void swap_bytes(void *values, size_t count, size_t size) {
  uint16_t *halves = values;
  uint32_t *words = values;
  uint64_t *doubles = values;
  for (size_t i = 0; size == 2 && i < count; i++) halves[i] = __builtin_bswap16(halves[i]);
  for (size_t i = 0; size == 4 && i < count; i++) words[i] = __builtin_bswap32(words[i]);
  for (size_t i = 0; size == 8 && i < count; i++) doubles[i] = __builtin_bswap64(doubles[i]);
}

static bool resizes_texts(const field *self) {
  return self->stored_text != self->value.text;
}

static weft_status read_resized_texts(field_request request) {
  const field *self = request.from;
  const size_t count = request.rows.count * weft_value_items(&self->value);
  const size_t from = self->stored_text, to = self->value.text;
  char *stored;
  WEFT_TRY(WEFT_NEW(stored, count * from));
  weft_status status =
      dataset_read(self->in, request.rows, &(element_part){self->offset, self->size, stored}, 1);
  for (size_t i = 0; i < count && status == WEFT_OK; i++)
    if (!text_copy((char *)request.to + i * to, to, stored + i * from, from))
      status =
          weft_fail(WEFT_ERROR_DATA,
                    "%s: it needs a larger `max_text`: the text '%.*s' has more than %zu bytes",
                    self->reference, (int)WEFT_MIN(to + 1, 40), stored + i * from, to);
  free(stored);
  return status;
}

static bool shares_pass(const field_request *a, const field_request *b) {
  return a->from->in == b->from->in && a->rows.first == b->rows.first &&
         a->rows.count == b->rows.count && !resizes_texts(b->from);
}

weft_status fields_read(const field_request *requests, size_t count) {
  element_part parts[64];
  for (const field_request *first = requests, *end; first < requests + count; first = end) {
    end = first + 1;
    if (resizes_texts(first->from)) {
      WEFT_TRY(read_resized_texts(*first));
      continue;
    }
    while (end < requests + count && end < first + WEFT_COUNT_OF(parts) && shares_pass(first, end))
      end++;
    for (const field_request *it = first; it < end; it++)
      parts[it - first] = (element_part){it->from->offset, it->from->size, it->to};
    WEFT_TRY(dataset_read(first->from->in, first->rows, parts, (size_t)(end - first)));
    for (const field_request *it = first; it < end; it++) {
      const weft_column *value = &it->from->value;
      if (it->from->swapped)
        swap_bytes(it->to, it->rows.count * weft_value_items(value), weft_item_size(value));
    }
  }
  return WEFT_OK;
}

#define WIDEN(code, c_type, name)                                                                  \
  for (size_t i = 0; type == (code) && i < count; i++) to[i] = (int64_t)((const c_type *)from)[i];

// NOLINTNEXTLINE(bugprone-signed-char-misuse): these are numbers
static void widen(weft_type type, const void *from, size_t count, int64_t *to){WEFT_TYPES(WIDEN)}

weft_status field_read_integers(const field *self, span rows, int64_t *to) {
  const size_t size = weft_type_size(self->value.type);
  if (size == sizeof *to) return field_read(self, rows, to);
  uint8_t *narrow;
  WEFT_TRY(WEFT_NEW(narrow, rows.count * size));
  weft_status status = field_read(self, rows, narrow);
  if (status == WEFT_OK) widen(self->value.type, narrow, rows.count, to);
  free(narrow);
  return status;
}

weft_status offsets_fall(const field *offsets, int64_t from, int64_t to) {
  return weft_fail(WEFT_ERROR_DATA, "%s: the offsets fall from %" PRId64 " to %" PRId64,
                   offsets->reference, from, to);
}

weft_status offsets_overrun(const field *offsets, uint64_t offset, const field *target) {
  return weft_fail(
      WEFT_ERROR_DATA, "%s: the offset %" PRIu64 " overruns the %" PRIu64 " row%s of %s",
      offsets->reference, offset, target->rows, plural(target->rows), target->reference);
}

weft_status field_read_ends(const field *self, span rows, uint64_t before, const field *target,
                            int64_t *ends) {
  WEFT_TRY(field_read_integers(self, rows, ends));
  if (rows.count == 0) return WEFT_OK;
  /* A fault sets the sign of an offset or of a difference. Unlike a search, this vectorises. */
  const uint64_t *read = (const uint64_t *)ends;
  uint64_t signs = read[0] | (read[0] - before) | (target->rows - read[rows.count - 1]);
  for (uint64_t i = 1; i < rows.count; i++) signs |= read[i] | (read[i] - read[i - 1]);
  for (uint64_t i = 0; signs > INT64_MAX && i < rows.count; before = (uint64_t)ends[i++]) {
    const uint64_t end = (uint64_t)ends[i];
    if (end >= before && end <= target->rows) continue;
    if (end < before || (ends[i] < 0 && self->value.type != WEFT_U64))
      return offsets_fall(self, (int64_t)before, ends[i]);
    return offsets_overrun(self, end, target);
  }
  return WEFT_OK;
}

weft_status field_follow(const field *self, span rows, const field *target, span *covered) {
  int64_t first = 0;
  if (rows.first > 0) WEFT_TRY(field_read_ends(self, (span){rows.first - 1, 1}, 0, target, &first));
  int64_t end = first;
  if (rows.count > 0)
    WEFT_TRY(field_read_ends(self, (span){rows.first + rows.count - 1, 1}, (uint64_t)first, target,
                             &end));
  *covered = (span){(uint64_t)first, (uint64_t)(end - first)};
  return WEFT_OK;
}

weft_status field_check_same_ends(const field *self, const field *other, span rows) {
  enum { STEP = 1024 };
  if (self->in->address == other->in->address) return WEFT_OK;
  for (span step = {rows.first}; step.first < rows.first + rows.count; step.first += STEP) {
    int64_t own[STEP] = {0}, theirs[STEP] = {0};
    step.count = WEFT_MIN(rows.first + rows.count - step.first, STEP);
    WEFT_TRY(field_read_integers(self, step, own));
    WEFT_TRY(field_read_integers(other, step, theirs));
    for (uint64_t i = 0; i < step.count; i++)
      if (own[i] != theirs[i])
        return weft_fail(WEFT_ERROR_DATA,
                         "%s: its entry %" PRIu64 " is %" PRId64 ", but that of %s is %" PRId64
                         ", so the columns do not share their rows",
                         self->reference, step.first + i, own[i], other->reference, theirs[i]);
  }
  return WEFT_OK;
}
