/* An accumulator that is kept per run or lumi is filled in a part that belongs to one slot. After
 * each batch that part is read out: the outputs get it, and it is added to the job's total. So the
 * end of a block is only a matter for the outputs, and no batch waits for it. The slot's worker
 * calls these. */
#ifndef WEFT_CORE_BATCH_SUMS_H
#define WEFT_CORE_BATCH_SUMS_H

#include "store/store.h"

typedef struct batch_sums {
  table_buffer *sums;      /* on the host */
  device_table *on_device; /* the part, unless `sums` is that */
  table_buffer *fetched;   /* a copy of it */
} batch_sums;

/* Before and after the analyzer's hooks, on its stream. */
weft_status batch_sums_clear(const store *self, const product *of, uint32_t slot,
                             weft_stream *stream);
weft_status batch_sums_fetch(const store *self, const product *of, uint32_t slot,
                             weft_stream *stream);

/* Once that stream is done. The total may have these events from before the job was resumed. */
table_buffer *batch_sums_collect(store *self, const product *of, uint32_t slot, bool add_to_total);

#endif
