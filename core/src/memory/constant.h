/* Tables that outlive batches: conditions, accumulators and summaries. */
#ifndef WEFT_CORE_CONSTANT_H
#define WEFT_CORE_CONSTANT_H

#include <weft/token.h>

#include "memory/holding.h"

typedef struct device_copy {
  weft_job *job;
  weft_device *device;
  scope memory;
  stored *table;
  weft_token *uploaded;
  uint32_t users;
  bool arrived; /* so a new user need not wait for the upload */
  struct device_copy *next;
} device_copy;

typedef struct constant {
  holding holding; /* the table on the host */
  device_copy *copies;
  uint32_t rows;       /* of an accumulator */
  weft_progress until; /* what a restored accumulator has counted */
} constant;

static inline const weft_table *constant_table(const product *of) {
  const stored *table = of->constant->holding.in[PLACE_HOST];
  return table ? &table->table : NULL;
}

/* Frees the copies on devices that no batch is using. */
void constant_drop_unused(constant *self);

/* The range of `first` that covers the run. */
weft_status conditions_for_run(product *first, uint32_t run, product **range);

/* Frees the device copies of all other ranges that no batch is using. `range` may be null.
 * Thread-safe. */
void conditions_drop_others(weft_job *job, product *first, const product *range);

/* The range's table on the stream's device, ordered before the stream's later work. It is uploaded
 * if this is its first use there, and kept at least until `user` is cleared. Thread-safe. */
weft_status conditions_on_device(product *range, weft_stream *stream, scope *user,
                                 const weft_table **table);

/* Makes an accumulator's zeroed tables, on the host and on each of its module's devices. */
weft_status accumulator_begin(weft_job *job, product *self);

/* The table that work on this device adds to. */
weft_table *accumulator_on(const product *self, const weft_device *device);

/* Adds the devices' tables to the host's. */
weft_status accumulator_reduce(weft_job *job, product *self);

#endif
