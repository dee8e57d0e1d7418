/* The right to write one file, and the names that go with it:
 *
 *   NAME.part.new   while it is not yet whole enough to be recovered
 *   NAME.part       while a job appends to it
 *   NAME            when it is complete
 *   NAME.part.acc   the accumulators of NAME.part, which are written as NAME.acc.new
 *   NAME.lock       carries the lock, which so neither shuts out readers nor moves with a rename
 *
 * If the name given is a symbolic link, NAME is where it points. */
#ifndef WEFT_IO_OUTPUT_LOCK_H
#define WEFT_IO_OUTPUT_LOCK_H

#include <stdbool.h>
#include <weft/context.h>
#include <weft/internal/arena.h>

/* Starts zeroed. Belongs to whoever writes the file. */
typedef struct output_lock {
  const char *name, *part, *scratch, *checkpoint, *checkpoint_scratch, *lock_file, *folder;
  bool held;
  int descriptor;
} output_lock;

/* Fails if a file of this name could not be made. Makes nothing. */
weft_status output_lock_check(const char *name);

/* Tells the job of all the names above. */
weft_status output_lock_will_write(weft_context *ctx, const char *name);

/* Fails if `input` is the file under one of the names that are replaced or removed without asking.
 * Call it before taking the lock, since releasing that removes files. */
weft_status output_lock_check_scratch(const char *name, const char *input);

/* Fails if a running job, in any process, holds `name`. */
weft_status output_lock_take(output_lock *self, arena *memory, const char *name);

/* Fails if NAME exists, unless `force` lets it be replaced. */
weft_status output_lock_check_free(const output_lock *self, bool force);

/* Removes the scratch files and the lock. Accepts a lock that is not held. */
void output_lock_release(output_lock *self);

/* Renames `from` to NAME, such that a power cut leaves either that whole file or the one before. */
weft_status output_lock_publish(const output_lock *self, const char *from);

/* Also true if the system cannot tell, since a file taken for absent would be replaced. */
bool file_exists(const char *path);

bool same_file(const char *a, const char *b);
weft_status sync_file(const char *path);
weft_status rename_file(const char *from, const char *to);

#endif
