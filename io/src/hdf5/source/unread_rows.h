/* Recorded warnings of rows that belong to no event. */
#ifndef WEFT_IO_UNREAD_ROWS_H
#define WEFT_IO_UNREAD_ROWS_H

#include "../read/event_file.h"

#include <weft/module.h>

/* For each table that is read. Where `counts` alone ends shows only at the file's last event, so
 * that is left to the caller. Damage is left for the job to report when it gets there. */
void warn_of_unread_rows(weft_context *ctx, const event_file *file);

/* Warns if only that many of a dataset's rows are used, and says whether it did. */
bool warn_of_surplus(weft_context *ctx, const char *path, const field *of, uint64_t used,
                     const char *beyond);

#endif
