/* An accumulator is the sum of its table on the host and of its parts: one on each device of its
 * analyzer, or one for each slot if that is unordered and runs on the host. All are made before the
 * first batch, so finding one needs no lock. */
#ifndef WEFT_CORE_ACCUMULATORS_H
#define WEFT_CORE_ACCUMULATORS_H

#include "store/store.h"

/* Makes its tables, filled with zeros. */
weft_status accumulator_begin(store *self, const product *of);

/* The table that a batch in this slot adds to. */
weft_table *accumulator_part(const store *self, const product *of, uint32_t slot);

/* See weft_restore(). Of several saved sums, the latest stays. */
weft_status accumulator_restore(store *self, const product *of, const weft_table *saved,
                                weft_progress progress);

/* Adds a part that is in host memory, or has been copied there. */
void accumulator_add(store *self, const product *of, weft_table *sum, const weft_table *part);

/* Both wait for copies from the devices, and need all work on the parts to have finished. */

/* The sum so far, in a new table. */
weft_status accumulator_snapshot(store *self, const product *of, const scoped_allocator *host,
                                 table_buffer **sum);

/* Once, after the last batch: adds the parts to the host's table. */
weft_status accumulator_reduce(store *self, const product *of);

#endif
