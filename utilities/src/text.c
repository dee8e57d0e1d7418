#include <weft/internal/text.h>

#include <stdint.h>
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

size_t weft_text_control_length(const char *text) {
  const unsigned char *bytes = (const unsigned char *)text;
  if (bytes[0] < 0x20 || bytes[0] == 0x7F) return 1;
  return bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] < 0xA0 ? 2 : 0;
}

static void print_escaped(FILE *to, const char *text, const char *kept) {
  const char *unwritten = text;
  while (*text) {
    const unsigned char *character = (const unsigned char *)text;
    size_t length = character_length(character);
    if (length && (!weft_text_control_length(text) || strchr(kept, *text))) {
      text += length;
      continue;
    }
    fwrite(unwritten, 1, (size_t)(text - unwritten), to);
    fprintf(to, "\\x%02X", character[0]);
    unwritten = ++text;
  }
  fputs(unwritten, to);
}

void weft_text_print(FILE *to, const char *text) {
  print_escaped(to, text, "");
}

void weft_text_print_lines(FILE *to, const char *text) {
  print_escaped(to, text, "\n\t");
}
