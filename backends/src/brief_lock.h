/* A lock for a few instructions that threads seldom contend for. Releasing it is a plain store,
 * where a mutex takes a second atomic operation; a task takes eight of these. Starts zeroed. */
#ifndef WEFT_BRIEF_LOCK_H
#define WEFT_BRIEF_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

typedef atomic_bool brief_lock;

/* The holder may have lost its core, or be stuck in a driver, so a long wait naps. */
static inline void brief_lock_take(brief_lock *self) {
  while (atomic_exchange_explicit(self, true, memory_order_acquire))
    for (unsigned looks = 0; atomic_load_explicit(self, memory_order_relaxed); looks++)
      if (looks > 10000) nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
}

static inline void brief_lock_release(brief_lock *self) {
  atomic_store_explicit(self, false, memory_order_release);
}

#endif
