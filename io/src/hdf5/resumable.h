/* Whether a job may go on from a file that an earlier run left. */
#ifndef WEFT_IO_RESUMABLE_H
#define WEFT_IO_RESUMABLE_H

#include "store.h"

/* Fails, saying what differs, if going on from `old` could give a wrong file or one with a hole.
 * Otherwise records the warnings of `old`, and any of its own, as the job's. `*complete` says that
 * `old` already has all that the job asks for. `old` must have provenance. */
weft_status check_resumable(weft_context *ctx, weft_store *old, const weft_record *job,
                            bool *complete);

#endif
