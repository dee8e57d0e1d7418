/* Paths, arguments and files may hold any bytes. JSON, YAML and Graphviz take only UTF-8, and a
 * terminal obeys control characters. Each function here spells a byte that does not fit like \xE9.
 */
#ifndef WEFT_INTERNAL_TEXT_H
#define WEFT_INTERNAL_TEXT_H

#include <stdio.h>

/* A copy that is valid UTF-8, to be given to free(). Null if memory is short. */
char *weft_text_as_utf8(const char *text);

/* The bytes of the control character that starts here (U+0000 to U+001F, U+007F to U+009F), or 0.
 * Its last byte is its code. */
size_t weft_text_control_length(const char *text);

/* Prints text for a terminal: as valid UTF-8 with no control character. Allocates nothing. */
void weft_text_print(FILE *to, const char *text);

/* The same for text of several lines, whose newlines and tabs are kept. */
void weft_text_print_lines(FILE *to, const char *text);

#endif
