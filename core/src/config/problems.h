/* Collects the mistakes of a configuration, so that one run reports them all. Starts zeroed. */
#ifndef WEFT_CORE_PROBLEMS_H
#define WEFT_CORE_PROBLEMS_H

#include <stddef.h>
#include <weft/status.h>

typedef struct problems {
  size_t count, shown, length;
  char text[WEFT_MESSAGE_SIZE - 64];
} problems;

/* Adds the line "location: text". */
void problems_add(problems *self, const char *location, const char *format, ...) WEFT_PRINTF(3);

/* WEFT_ERROR_CONFIG with all the lines that fit, or WEFT_OK if there are none. */
weft_status problems_raise(const problems *self);

#endif
