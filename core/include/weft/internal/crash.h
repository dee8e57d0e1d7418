/* For a program's handler of fatal signals. The library installs none. */
#ifndef WEFT_INTERNAL_CRASH_H
#define WEFT_INTERNAL_CRASH_H

#include <stddef.h>
#include <weft/export.h>

/* Writes what the calling thread is running, such as "module 'x', events 1:1:1 to 1:1:9", and
 * returns its length; 0 if that is no hook or spawned work. Async-signal-safe. */
WEFT_API size_t weft_describe_running_hook(char *text, size_t size);

#endif
