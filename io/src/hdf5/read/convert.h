/* Giving a column the type that its reader declares. */
#ifndef WEFT_IO_CONVERT_H
#define WEFT_IO_CONVERT_H

#include <weft/internal/tables.h>

/* Whether the two differ at most in their kind of number, or in the length of their texts. An array
 * with one size may also become a list. */
bool column_converts(const weft_column *stored, const weft_column *wanted);

/* `stored`, with the type of `wanted`. It keeps its name and unit. */
weft_column column_converted(const weft_column *stored, const weft_column *wanted);

/* Whether the items must change, or be checked. */
bool items_differ(const weft_column *stored, const weft_column *wanted);

/* Converts the items from `first` to before `end`, and returns `end`. At one that does not fit, it
 * stores zeros, sets the message, and returns that item's index. */
size_t items_convert(const weft_column *stored, const void *from, const weft_column *wanted,
                     void *to, size_t first, size_t end);

#endif
