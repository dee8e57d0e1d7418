/* Single values, as people write them. Call these in the C locale. */
#ifndef WEFT_CORE_SCALARS_H
#define WEFT_CORE_SCALARS_H

#include <weft/fields.h>
#include <weft/internal/tables.h>

/* Reads a flag, number, size or choice into `member`, and gives its usual spelling. */
enum { SCALAR_TEXT = 256 };
weft_status scalar_read(const weft_field *field, const char *text, void *member,
                        char spelling[SCALAR_TEXT]);

/* Takes the next name off a list like "deflate|none". False after the last. */
bool choices_next(const char **choices, char name[SCALAR_TEXT]);

/* The index of `name` among the choices, or -1. */
int choices_find(const char *choices, const char *name);

#endif
