#include <weft/hdf5_lock.h>

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void weft_hdf5_lock(void) {
  pthread_mutex_lock(&lock);
}

void weft_hdf5_unlock(void) {
  pthread_mutex_unlock(&lock);
}

/* The child's thread has a new id, so it cannot unlock what its parent locked. */
static void reset_in_child(void) {
  lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

/* A fork waits for the lock, so that the child gets HDF5 between two calls. */
__attribute__((constructor)) static void guard_forks(void) {
  pthread_atfork(weft_hdf5_lock, weft_hdf5_unlock, reset_in_child);
}
