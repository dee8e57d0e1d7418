/* Copying commits from one file to another, to recover, resume, merge or compact it. */
#ifndef WEFT_IO_COPY_H
#define WEFT_IO_COPY_H

#include "appender.h"
#include "blocks/blocks.h"
#include "output_lock.h"
#include "store.h"

/* A copy keeps at most so many rows of a file's /commits, evenly spaced and with the last. */
enum { MOST_COPIED_COMMITS = 10000 };

/* Appends the commits of `from`, with their events, and commits them. `*total` is the last commit
 * of `to`, before and after. Fails only if `from` cannot be read or does not match its checksums,
 * and then `to` is of no more use. */
weft_status copy_commits(weft_store *from, appender *to, block_writer *blocks, weft_commit *total);

/* A file to be made, under the scratch name of its lock. */
typedef struct new_file {
  const output_lock *lock;
  const char *name; /* for messages */
  const layout *plan;
  storage options;
  const weft_record *record;
  int64_t id;          /* see checksums.h */
  block_writer blocks; /* goes with the appender; it needs block_writer_clear() */
} new_file;

weft_status new_file_open(new_file *file, appender **out);

/* Closes a file that has got only copied commits. If it is `finished`, its last blocks have ended.
 */
weft_status new_file_close(new_file *file, appender *out, bool finished);

/* Opens a new file with all the commits of `from` that read whole and match their checksums.
 * Only damage ends the copy early; a read error fails it. */
weft_status copy_verified(weft_store *from, new_file *file, appender **out,
                          weft_recovery *recovery);

/* The provenance of a file, which must have one. */
weft_status required_record(weft_store *store, const weft_record **record);

#endif
