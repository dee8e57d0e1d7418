/* Conditions are loaded before the first event, one product for each range of runs. A device gets
 * its copy on first use. These calls are thread-safe, and take the store's lock. */
#ifndef WEFT_CORE_CONDITIONS_H
#define WEFT_CORE_CONDITIONS_H

#include "store/store.h"

/* The range, among `first` and those after it, that covers the run. */
weft_status conditions_for_run(const product *first, uint32_t run, const product **range);

/* The range's table on the stream's device, ordered before the stream's later work. It is kept at
 * least until `user` is cleared. */
weft_status conditions_on_device(store *self, const product *range, weft_stream *stream,
                                 scope *user, const weft_table **table);

/* Frees the device copies of all ranges but `kept`, unless a batch uses them. `kept` may be null.
 */
void conditions_drop_others(store *self, const product *first, const product *kept);

#endif
