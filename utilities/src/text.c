#include <weft/internal/text.h>

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The bytes of the character that starts here, or 0 if none does. */
static size_t character_length(const unsigned char *text) {
  static const uint32_t lowest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  if (text[0] < 0x80) return 1;
  if (text[0] < 0xC0 || text[0] >= 0xF8) return 0;
  size_t length = text[0] < 0xE0 ? 2 : text[0] < 0xF0 ? 3 : 4;
  uint32_t code = text[0] & (0x7Fu >> length);
  for (size_t i = 1; i < length; i++) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    code = code << 6 | (text[i] & 0x3Fu);
  }
  if (code < lowest[length] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return 0;
  return length;
}

char *weft_text_as_utf8(const char *text) {
  char *copy = malloc(4 * strlen(text) + 1), *to = copy;
  if (!copy) return NULL;
  while (*text) {
    size_t length = character_length((const unsigned char *)text);
    if (length == 0) to += sprintf(to, "\\x%02X", (unsigned char)*text++);
    while (length--) *to++ = *text++;
  }
  *to = '\0';
  return copy;
}
