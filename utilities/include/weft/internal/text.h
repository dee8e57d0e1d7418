/* Paths and arguments may hold any bytes, but JSON, YAML and Graphviz take only UTF-8. */
#ifndef WEFT_INTERNAL_TEXT_H
#define WEFT_INTERNAL_TEXT_H

/* A copy, to be given to free(), in which each byte that is not UTF-8 is spelled out like \xE9.
 * Null if memory is short. */
char *weft_text_as_utf8(const char *text);

#endif
