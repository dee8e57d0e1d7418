/* A resolved configuration as text, which the arena owns. */
#ifndef WEFT_CORE_RENDER_H
#define WEFT_CORE_RENDER_H

#include "entry.h"

weft_status render_configuration(arena *memory, const entry *root, const char **text);

/* A line of "path: value" for each entry that decides. */
weft_status render_settings(arena *memory, const entry *root, const char **text);

#endif
