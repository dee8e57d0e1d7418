#ifndef WEFT_APP_CRASH_H
#define WEFT_APP_CRASH_H

/* From now on a crash in a module, or its call of exit(), prints the module's label and events.
 * The process then ends as it would have, but never with status 0. For the main thread. */
void crash_catch(void);

#endif
