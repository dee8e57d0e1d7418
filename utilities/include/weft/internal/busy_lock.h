#ifndef WEFT_INTERNAL_BUSY_LOCK_H
#define WEFT_INTERNAL_BUSY_LOCK_H

#include <pthread.h>

/* A lock for short stretches that many threads want: it spins a little before it sleeps. */
static inline void busy_lock_init(pthread_mutex_t *mutex) {
  *mutex = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
}

#endif
