#include "environment/lock.h"

#include <assert.h>
#include <weft/internal/busy_lock.h>

#ifndef NDEBUG
static _Thread_local unsigned held; /* a bit for each rank */

bool lock_is_held(const lock *self) {
  return held >> self->rank & 1;
}

bool lock_none_held(void) {
  return held == 0;
}
#endif

void lock_init(lock *self, lock_rank rank) {
  /* Every batch takes the order's lock several times, so it spins a little before it sleeps. */
  if (rank == LOCK_ORDER)
    busy_lock_init(&self->mutex);
  else
    pthread_mutex_init(&self->mutex, NULL);
  self->rank = rank;
}

void lock_destroy(lock *self) {
  pthread_mutex_destroy(&self->mutex);
}

void lock_acquire(lock *self) {
#ifndef NDEBUG
  assert(held >> self->rank == 0 && "locks are taken in the order of their ranks");
  held |= 1u << self->rank;
#endif
  pthread_mutex_lock(&self->mutex);
}

void lock_release(lock *self) {
#ifndef NDEBUG
  assert(lock_is_held(self));
  held &= ~(1u << self->rank);
#endif
  pthread_mutex_unlock(&self->mutex);
}
