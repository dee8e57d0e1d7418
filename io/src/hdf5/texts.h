/* Sorted lists of texts. */
#ifndef WEFT_IO_TEXTS_H
#define WEFT_IO_TEXTS_H

#include <stdlib.h>
#include <string.h>
#include <weft/fields.h>

/* Also of structs that begin with a text. */
static inline int texts_compare(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* In place, so the caller must own the list. */
static inline void texts_sort(weft_texts texts) {
  qsort((void *)texts.items, texts.count, sizeof *texts.items, texts_compare);
}

/* The index, or -1. */
static inline int64_t texts_find(weft_texts sorted, const char *text) {
  const char *const *found = bsearch(&text, sorted.items, sorted.count, sizeof text, texts_compare);
  return found ? found - sorted.items : -1;
}

#endif
