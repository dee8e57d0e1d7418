/* The right to write one file, and the names that it has on its way:
 *
 *   NAME.part.new   while it is not yet whole enough to be recovered
 *   NAME.part       while a job appends to it
 *   NAME            when it is complete
 *
 * The lock is on NAME.lock, so that it neither shuts out readers nor moves with a rename. */
#ifndef WEFT_IO_CLAIM_H
#define WEFT_IO_CLAIM_H

#include <stdbool.h>
#include <weft/internal/arena.h>

/* Starts zeroed. */
typedef struct claim {
  const char *name, *part, *scratch, *lock, *folder;
  bool held;
  int descriptor;
} claim;

/* Fails if a file of this name could not be made. Makes nothing. */
weft_status claim_check(const char *name);

/* Fails if a running job, in any process, holds `name`. */
weft_status claim_take(claim *self, arena *memory, const char *name);

/* Fails if NAME exists, unless `force` lets it be replaced. */
weft_status claim_check_free(const claim *self, bool force);

/* Removes the scratch file and the lock. Accepts a claim that is not held. */
void claim_release(claim *self);

/* Renames `from` to NAME, such that a power cut leaves either that whole file or the one before. */
weft_status claim_publish(const claim *self, const char *from);

/* Makes the scratch file NAME.part. If `durable`, as safely as claim_publish(). */
weft_status claim_begin_part(const claim *self, bool durable);

bool file_exists(const char *path);
bool same_file(const char *a, const char *b);

#endif
