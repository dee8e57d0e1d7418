/* A file's provenance. */
#ifndef WEFT_IO_RECORD_H
#define WEFT_IO_RECORD_H

#include "layout.h"

#define FINISHED_PATH "/provenance/finished"

/* The record of the job that an output is part of. This reads from every input file. */
weft_status record_of_job(const weft_context *ctx, arena *memory, weft_record *record);

/* Always writes it as unfinished. */
weft_status record_write(hid_t file, arena *memory, const weft_record *record);
weft_status record_read(hid_t file, arena *memory, weft_record *record);

/* Fails, saying what differs, unless both come from the same settings and inputs. `by_time` also
 * takes a new modification time as a change, in a file whose checksum is only of samples. */
weft_status record_match(const weft_record *was, const weft_record *is, bool by_time);

/* The job's `max_events`; UINT64_MAX if it had none. */
uint64_t record_max_events(const weft_record *record);

/* The record's history, and a line on its own job that begins with `what`. Null if memory is short.
 */
const char *record_history(arena *memory, const weft_record *record, const char *what);

#endif
