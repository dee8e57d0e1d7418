/* The number of an FRD event, from the fragment of CMS's trigger control system, TCDS. That has all
 * 64 bits, and the event's header only 32. An event that is corrupt has no such fragment here. */
#ifndef WEFT_RAW_TCDS_H
#define WEFT_RAW_TCDS_H

#include "format.h"

/* Looks through the file's event at `offset`, with up to two small reads for each fragment. If it
 * finds the fragment, that replaces `*number`, which is the header's. */
weft_status raw_tcds_find(raw_view *view, uint64_t offset, uint32_t bytes, uint64_t *number,
                          bool *found);

/* The same for an event in memory, whose rows are in order of FED. */
void raw_tcds_in_rows(const uint8_t *event, const raw_row *rows, uint32_t count, uint64_t *number);

/* Whether one of the first few events from `offset` on has the fragment. */
weft_status raw_tcds_probe(raw_view *view, uint64_t offset, bool *found);

/* The same for a file of any format. True if it cannot be read. */
bool raw_file_may_have_tcds(const char *path);

#endif
