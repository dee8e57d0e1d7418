/* The core's locks. Each has a rank, and a thread may take only one that ranks after all that it
 * holds. Builds with assertions check that, and that no hook is called under a lock. */
#ifndef WEFT_CORE_LOCK_H
#define WEFT_CORE_LOCK_H

#include <pthread.h>
#include <stdbool.h>

typedef enum lock_rank { LOCK_ORDER, LOCK_STORE, LOCK_MAILBOX, LOCK_LIMITS, LOCK_LOG } lock_rank;

typedef struct lock {
  pthread_mutex_t mutex;
  lock_rank rank;
} lock;

void lock_init(lock *self, lock_rank rank);
void lock_destroy(lock *self);
void lock_acquire(lock *self);
void lock_release(lock *self);

/* For assertions, about the calling thread. */
bool lock_is_held(const lock *self);
bool lock_none_held(void);

#endif
