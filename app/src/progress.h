/* A service that keeps one line up to date on a terminal. The library prints nothing, so it lives
 * here. */
#ifndef WEFT_APP_PROGRESS_H
#define WEFT_APP_PROGRESS_H

#include <weft/module.h>

extern const weft_module_type progress_type;

/* Whether standard error is a terminal that can redraw a line. */
bool progress_can_show(void);

/* What to print before a message, to wipe the line. */
const char *progress_eraser(void);

#endif
