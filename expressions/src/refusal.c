#include "refusal.h"

#include <stdarg.h>
#include <stdio.h>

weft_status workshop_run(workshop *self, void (*work)(void *data), void *data) {
  jmp_buf escape;
  self->escape = &escape;
  self->status = WEFT_OK;
  if (setjmp(escape) == 0) work(data);
  self->escape = NULL;
  return self->status;
}

static _Noreturn void leave(workshop *self, weft_status status) {
  self->status = status;
  longjmp(*self->escape, 1);
}

void require_ok(workshop *self, weft_status status) {
  if (status != WEFT_OK) leave(self, status);
}

#define FORMAT_INTO(text, format)                                                                  \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  vsnprintf(text, sizeof(text), format, arguments);                                                \
  va_end(arguments)

void refuse(workshop *self, const char *format, ...) {
  char cause[WEFT_MESSAGE_SIZE];
  FORMAT_INTO(cause, format);
  leave(self, weft_fail(WEFT_ERROR_CONFIG, "%s", cause));
}

void refuse_at(workshop *self, const source_text *in, size_t mark, const char *format, ...) {
  enum { BEFORE = 60, AFTER = 40 };
  char cause[1024], shown[BEFORE + AFTER + 1];
  FORMAT_INTO(cause, format);

  /* Of a long text, only what is around the mark; and on one line. */
  size_t first = mark > BEFORE ? mark - BEFORE : 0;
  while ((in->text[first] & 0xC0) == 0x80) first++;
  const size_t length = weft_text_fit(in->text + first, BEFORE + AFTER);
  int column = first ? 3 : 0;
  for (size_t i = 0; i < length; i++) {
    const char c = in->text[first + i];
    shown[i] = c == '\n' || c == '\t' || c == '\r' ? ' ' : c;
    column += first + i < mark && (c & 0xC0) != 0x80;
  }
  refuse(self, "%s\n  in '%s', at %s:\n    %s%.*s%s\n    %*s^", cause, in->key, in->location,
         first ? "..." : "", (int)length, shown, in->text[first + length] ? "..." : "", column, "");
}

void *allocate(workshop *self, size_t count, size_t size) {
  void *memory = arena_alloc(&self->memory, count, size);
  if (!memory) leave(self, weft_allocated(NULL));
  return memory;
}

const char *print(workshop *self, const char *format, ...) {
  char text[WEFT_MESSAGE_SIZE];
  FORMAT_INTO(text, format);
  return memcpy(allocate(self, strlen(text) + 1, 1), text, strlen(text) + 1);
}

/* The capacity is the next power of two. */
void *grown(workshop *self, void *items, size_t count, size_t size) {
  if (count & (count - 1)) return items;
  void *larger = allocate(self, count ? 2 * count : 1, size);
  return count ? memcpy(larger, items, count * size) : larger;
}
