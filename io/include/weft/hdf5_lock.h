/* The lock that Weft holds around each of its calls to HDF5.
 *
 * Many builds of HDF5, such as Fedora's and EPEL's, are not thread-safe. So a plugin, or a program
 * that runs jobs, must hold this lock around its own calls to HDF5.
 *
 * Hooks: any, or outside a job.
 * Pointers: none.
 * Since: 0.2. */
#ifndef WEFT_HDF5_LOCK_H
#define WEFT_HDF5_LOCK_H

#include <weft/export.h>

/* Waits for the lock and takes it. The thread that holds it may take it again. Every output waits
 * while it is held, so wait for nothing else under it.
 * Threads: any. */
WEFT_API void weft_hdf5_lock(void);

/* Undoes one weft_hdf5_lock().
 * Threads: the one that holds the lock. */
WEFT_API void weft_hdf5_unlock(void);

#endif
