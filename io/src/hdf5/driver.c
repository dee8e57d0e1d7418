#include "driver.h"

#if __has_include(<H5FDdevelop.h>)
#include <H5FDdevelop.h>
#endif

/* Under HDF5's lock. */
static H5FD_class_t usual;
static hid_t registered = H5I_INVALID_HID;
static void *postponed_to;
static haddr_t postponed_from;

static herr_t read_or_postpone(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, haddr_t from,
                               size_t size, void *to) {
  if (to != postponed_to) return usual.read(file, kind, transfer, from, size, to);
  postponed_from = from;
  return 0;
}

/* HDF5 calls it when the program closes the library, which ends all identifiers. */
static herr_t forget(void) {
  registered = H5I_INVALID_HID;
  return 0;
}

/* Only an open file shows its driver's functions. If it does not open, HDF5 will say why. */
void driver_choose(h5_scope *scope, hid_t access, const char *path) {
  if (registered == H5I_INVALID_HID) {
    H5FD_t *file = H5FDopen(path, H5F_ACC_RDONLY, access, HADDR_UNDEF);
    if (!file) return;
    H5FD_class_t own = usual = *file->cls;
    h5_ok(scope, H5FDclose(file));
    own.read = read_or_postpone;
    own.terminate = forget;
    h5_ok(scope, registered = H5FDregister(&own));
  }
  h5_ok(scope, H5Pset_driver(access, registered, NULL));
}

void driver_postpone(void *to) {
  postponed_to = to;
  postponed_from = HADDR_UNDEF;
}

haddr_t driver_postponed(void) {
  postponed_to = NULL;
  return postponed_from;
}
