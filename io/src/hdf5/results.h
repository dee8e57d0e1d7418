/* Tables with no events: those under /job, and those that users write. */
#ifndef WEFT_IO_RESULTS_H
#define WEFT_IO_RESULTS_H

#include "layout.h"

#define ROLE_ACCUMULATOR "accumulator"
#define ROLE_SUMMARY "summary"
#define ROLE_CONDITIONS "conditions"

/* Makes /job, empty. */
weft_status results_create(hid_t file);

/* Fills the empty /job of a file. After a kill each table is there whole, or not at all. */
weft_status results_write(hid_t file, weft_results results, bool compress);

/* The same for a closed file, which it may also mark as finished. */
weft_status results_append(const char *path, weft_results results, bool compress, bool finished);

weft_status results_read(hid_t file, arena *memory, weft_results *results);

bool result_is(const weft_result *result, const char *role);

/* Null if there is none of that name. */
weft_result *results_find(weft_results results, const char *name);

/* The table at `path`: a group of columns of equal length, or a dataset of a compound type.
 * `max_text` is as for field_open(). */
weft_status plain_table_read(hid_t file, const char *path, uint32_t max_text, arena *memory,
                             weft_table *table);

#endif
