/* The right to write one file, and the names that it has on its way:
 *
 *   NAME.part.new   while it is not yet whole enough to be recovered
 *   NAME.part       while a job appends to it
 *   NAME            when it is complete
 *
 * The lock is on NAME.lock, so that it neither shuts out readers nor moves with a rename. */
#ifndef WEFT_IO_OUTPUT_LOCK_H
#define WEFT_IO_OUTPUT_LOCK_H

#include <stdbool.h>
#include <weft/internal/arena.h>

/* Starts zeroed. */
typedef struct output_lock {
  const char *name, *part, *scratch, *lock_file, *folder;
  bool held;
  int descriptor;
} output_lock;

/* Fails if a file of this name could not be made. Makes nothing. */
weft_status output_lock_check(const char *name);

/* Fails if a running job, in any process, holds `name`. */
weft_status output_lock_take(output_lock *self, arena *memory, const char *name);

/* Fails if NAME exists, unless `force` lets it be replaced. */
weft_status output_lock_check_free(const output_lock *self, bool force);

/* Removes the scratch file and the lock. Accepts a lock that is not held. */
void output_lock_release(output_lock *self);

/* Renames `from` to NAME, such that a power cut leaves either that whole file or the one before. */
weft_status output_lock_publish(const output_lock *self, const char *from);

/* Makes the scratch file NAME.part. If `durable`, as safely as output_lock_publish(). */
weft_status output_lock_begin_part(const output_lock *self, bool durable);

bool file_exists(const char *path);
bool same_file(const char *a, const char *b);

#endif
