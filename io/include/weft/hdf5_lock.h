/* The lock that Weft holds around each of its calls to HDF5.
 *
 * Many builds of HDF5, such as Fedora's and EPEL's, are not thread-safe. A plugin, or a program
 * that runs jobs, must hold this lock around its own calls to HDF5. The thread that holds it may
 * take it again. While it is held every output waits, so wait for nothing else under it. */
#ifndef WEFT_HDF5_LOCK_H
#define WEFT_HDF5_LOCK_H

#include <weft/export.h>

WEFT_API void weft_hdf5_lock(void);
WEFT_API void weft_hdf5_unlock(void);

#endif
