/* The store holds the products that have no events: conditions, accumulators and summaries. The job
 * owns it. Its entries' tables on the host are put while no batch runs. Batches add and drop
 * payloads, and copies of conditions on devices; the lock guards those. */
#ifndef WEFT_CORE_STORE_H
#define WEFT_CORE_STORE_H

#include <weft/token.h>

#include "environment/environment.h"
#include "memory/table_buffer.h"

/* A copy of conditions on a device, or the part of an accumulator that is added to there. */
typedef struct device_table {
  struct store *store;
  weft_device *device;
  scope memory;
  table_buffer *buffer;
  struct device_table *next;

  /* Of conditions. */
  weft_token *uploaded;
  bool arrived; /* so a new user need not wait for the upload */
  uint32_t users;
} device_table;

typedef struct store_entry {
  table_buffer *host; /* null until it is put; in its module's memory */
  device_table *on_devices;

  /* Of an accumulator. */
  table_buffer **of_slots;       /* its parts if it is filled on the host in no order; else null */
  struct batch_sums *of_batches; /* by slot, in place of those, if it is kept per run or lumi */
  weft_progress restored;        /* what the host's table had counted in an earlier run */
  struct weft_histogram_out *histogram; /* if it is one: its view on the host, but for the bins */
} store_entry;

typedef struct store {
  environment *env;
  lock lock;
  store_entry *entries;      /* by product index */
  struct payload *payloads;  /* all that are loaded */
  struct payload **in_force; /* for the batch that was read last; only the reader changes them */
  scope of_run;              /* uses those that `begin_run` has seen */
} store;

/* Once the graph is built. Destroying accepts a store that is still zeroed. */
weft_status store_init(store *self, environment *env);
void store_destroy(store *self);

static inline store_entry *store_entry_of(const store *self, const product *of) {
  return &self->entries[of->index];
}

/* The table on the host, or null if there is none yet. */
static inline weft_table *store_table(const store *self, const product *of) {
  table_buffer *buffer = store_entry_of(self, of)->host;
  return buffer ? &buffer->table : NULL;
}

/* For conditions.c, accumulators.c and histograms.c */

/* Null if the device has none. */
device_table *store_find_on(const store_entry *entry, const weft_device *device);

/* Adds a table on the stream's device, which `fill` allocates and queues the filling of. */
typedef weft_status store_filler(const store_entry *entry, device_table *table,
                                 const scoped_allocator *in, weft_stream *stream);
weft_status store_add_on(store *self, store_entry *entry, const product *of, weft_stream *stream,
                         store_filler *fill);

/* Frees the entry's tables on devices that no batch is using. */
void store_drop_unused(store_entry *entry);

#endif
