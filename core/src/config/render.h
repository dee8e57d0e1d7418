/* A resolved configuration as text, which the arena owns. */
#ifndef WEFT_CORE_RENDER_H
#define WEFT_CORE_RENDER_H

#include "node.h"

weft_status render_configuration(arena *memory, const node *root, const char **text);

/* A line of "path: value" for each node that decides. */
weft_status render_settings(arena *memory, const node *root, const char **text);

#endif
