/* A table of a batch whose chunks go to a device as they are stored, and are inflated there. Its
 * memory is the batch's. */
#ifndef WEFT_IO_COMPRESSED_TABLE_H
#define WEFT_IO_COMPRESSED_TABLE_H

#include "../read/load.h"

#include <weft/context.h>

typedef struct compressed_table compressed_table;

/* In `load`. `*read` is null if the table is left to the host: because it has less than a chunk, or
 * needs more than inflating, or has a fault, which the host will name. */
weft_status compressed_table_read(weft_context *ctx, const located *at, span events,
                                  compressed_table **read);

/* In `produce`, whose events begin at this one of the batch: puts the table. */
weft_status compressed_table_put(compressed_table *self, weft_context *ctx, weft_port *port,
                                 uint32_t first_event);

/* Once that work is done: fails if a chunk was damaged. The message does not name the file. */
weft_status compressed_table_check(const compressed_table *self);

#endif
