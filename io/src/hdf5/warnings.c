#include "warnings.h"

#include <stdarg.h>
#include <stdio.h>

#define WARNINGS_PATH "/provenance/warnings"

/* Texts of fixed size, since SWMR cannot append others. Each is a chunk of its own, so that adding
 * one rewrites none. */
enum { WARNING_BYTES = 1024 };

static bool contains(weft_texts texts, const char *text) {
  for (uint32_t i = 0; i < texts.count; i++)
    if (strcmp(texts.items[i], text) == 0) return true;
  return false;
}

weft_status warning_add(warning_list *list, const char *format, ...) {
  char text[WEFT_MESSAGE_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  if (list->count == MOST_WARNINGS || contains((weft_texts){list->count, list->items}, text))
    return WEFT_OK;
  bool last = list->count + 1 == MOST_WARNINGS;
  const char *kept = arena_print(list->memory, "%s", last ? "there were more warnings" : text);
  WEFT_TRY(weft_allocated(kept));
  list->items[list->count++] = kept;
  return WEFT_OK;
}

weft_status warnings_create(hid_t file) {
  h5_scope scope;
  h5_enter(&scope);
  h5_create_array(&scope, file, WARNINGS_PATH, h5_text_type(&scope, WARNING_BYTES), 1, false);
  return h5_leave(&scope);
}

static weft_status append_one(hid_t file, const char text[WARNING_BYTES]) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t array = h5_own(&scope, H5Dopen2(file, WARNINGS_PATH, H5P_DEFAULT));
  hsize_t row = h5_length(&scope, array);
  if (scope.status == WEFT_OK && h5_ok(&scope, H5Dset_extent(array, &(hsize_t){row + 1})) &&
      h5_ok(&scope, H5Dwrite_chunk(array, H5P_DEFAULT, 0, &row, WARNING_BYTES, text)))
    h5_ok(&scope, H5Dflush(array));
  return h5_leave(&scope);
}

weft_status warnings_append(hid_t file, weft_texts warnings) {
  if (warnings.count == 0) return WEFT_OK;
  arena memory = {0};
  weft_texts stored;
  weft_status status = warnings_read(file, &memory, &stored);
  for (uint32_t i = 0; i < warnings.count && status == WEFT_OK; i++) {
    char text[WARNING_BYTES] = {0};
    memcpy(text, warnings.items[i], weft_text_fit(warnings.items[i], WARNING_BYTES - 1));
    if (!contains(stored, text)) status = append_one(file, text);
  }
  arena_clear(&memory);
  return status;
}

weft_status warnings_read(hid_t file, arena *memory, weft_texts *warnings) {
  *warnings = (weft_texts){0};
  if (!h5_exists(file, WARNINGS_PATH)) return WEFT_OK;
  h5_scope scope;
  h5_enter(&scope);
  hid_t array = h5_own(&scope, H5Dopen2(file, WARNINGS_PATH, H5P_DEFAULT));
  hid_t type = h5_text_type(&scope, WARNING_BYTES + 1);
  uint64_t rows = h5_length(&scope, array);
  if (rows > 1 << 16) h5_try(&scope, weft_fail(WEFT_ERROR_DATA, "it has the wrong length"));
  char(*texts)[WARNING_BYTES + 1] = NULL;
  const char **items = NULL;
  if (scope.status == WEFT_OK && h5_try(&scope, ARENA_NEW(memory, texts, rows)) &&
      h5_try(&scope, ARENA_NEW(memory, items, rows)))
    h5_ok(&scope, H5Dread(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, texts));
  /* A kill can leave a row that was never written. */
  for (uint64_t i = 0; texts && items && i < rows; i++)
    if (texts[i][0]) items[warnings->count++] = texts[i];
  warnings->items = items;
  return weft_explain(h5_leave(&scope), WARNINGS_PATH);
}
