/* HDF5's usual file driver, but that a chunk's read can be put off until HDF5's lock is released.
 *
 * HDF5 can also be asked for a chunk's address, but finds it by going through all chunks before it.
 * Everything here is called within a scope. */
#ifndef WEFT_IO_DRIVER_H
#define WEFT_IO_DRIVER_H

#include "h5.h"

/* Sets it in the properties with which this file will be opened. They must name the driver sec2. */
void driver_choose(h5_scope *scope, hid_t access, const char *path);

/* Until driver_postponed(), a read into just this place does nothing. */
void driver_postpone(void *to);

/* Where in the file that read would have begun; HADDR_UNDEF if none was put off. */
haddr_t driver_postponed(void);

#endif
