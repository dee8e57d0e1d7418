/* A module's inputs as other libraries want them: with only the events that passed, with their true
 * numbers of rows, and valid for as long as anyone holds them. Their values are not copied, but for
 * tables with one row per event when some events did not pass. */
#ifndef WEFT_INTERNAL_KEPT_BATCH_H
#define WEFT_INTERNAL_KEPT_BATCH_H

#include <stdatomic.h>
#include <weft/internal/arena.h>
#include <weft/ports.h>

/* Has a count of its owners, and may be released on any thread. */
typedef struct weft_kept_table {
  const char *name;
  weft_table table;
  int gpu; /* CUDA's number; -1 if the host can read the table */
  atomic_bool
      is_used_on_device; /* by work that Weft does not wait for; then the last release does */
  atomic_uint owners;
  weft_device *device;
  weft_kept *blocks;
  arena memory;
} weft_kept_table;

WEFT_API void weft_kept_table_retain(weft_kept_table *self);
WEFT_API void weft_kept_table_release(weft_kept_table *self);

/* The batch owns it, and one count of each of its tables. */
typedef struct weft_kept_batch {
  uint32_t events; /* that passed */
  uint32_t table_count;
  weft_kept_table **tables; /* the first has the ids: run, lumi and event */
  /* In the module's memory, and null if all passed: for each of the batch's events and its end, how
   * many before it passed. */
  const uint32_t *passed_before;
  uint32_t *rows; /* of each table, once the module's stream is done */
} weft_kept_batch;

/* Queues what it needs on the module's stream. Without `ids`, that table has no columns. */
WEFT_API weft_status weft_kept_batch_begin(weft_context *ctx, weft_products inputs, bool ids,
                                           weft_kept_batch **batch);

/* In a later hook. Until then a table's capacity is only a bound on its rows. */
WEFT_API void weft_kept_batch_finish(weft_kept_batch *self);

extern const weft_schema weft_ids_schema;

/* Entry i of the result is entry min(index[i], last) of the source, or entry i if `index` is null.
 */
typedef struct weft_gather {
  const uint32_t *index;
  uint32_t count, last;
  size_t width, stride; /* the bytes of an entry, and from one to the next in the source */
  uint32_t word;        /* what those and both addresses are multiples of: 1, 2, 4 or 8 */
} weft_gather;

WEFT_API weft_status weft_gather_entries(weft_stream *stream, void *to, const void *from,
                                         const weft_gather *gather);

#endif
