#include "problems.h"

#include <stdarg.h>
#include <stdio.h>

void problems_add(problems *self, const char *location, const char *format, ...) {
  char line[WEFT_MESSAGE_SIZE / 2];
  va_list args;
  va_start(args, format);
  vsnprintf(line, sizeof line, format, args);
  va_end(args);

  size_t room = sizeof self->text - self->length;
  size_t length = (size_t)snprintf(self->text + self->length, room, "%s%.1024s: %s",
                                   self->shown ? "\n" : "", location, line);
  self->count++;
  if (length >= room) {
    self->text[self->length] = '\0';
    return;
  }
  self->shown++;
  self->length += length;
}

weft_status problems_raise(const problems *self) {
  if (self->count == 0) return WEFT_OK;
  if (self->count == self->shown) return weft_fail(WEFT_ERROR_CONFIG, "%s", self->text);
  return weft_fail(WEFT_ERROR_CONFIG, "%s\nand %zu more", self->text, self->count - self->shown);
}
