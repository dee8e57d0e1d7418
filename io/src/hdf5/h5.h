/* Calling HDF5. Every call is made within a scope, which holds the process-wide lock, keeps the
 * first failure and closes the handles it was given. Calls on a handle that failed just fail, so a
 * run of them needs one check at its end. Scopes may nest. */
#ifndef WEFT_IO_H5_H
#define WEFT_IO_H5_H

#include "texts.h"

#include <hdf5.h>
#include <weft/internal/arena.h>
#include <weft/schema.h>

enum { H5_PAGE = 4096 };

typedef struct h5_scope {
  weft_status status;
  unsigned count;
  unsigned system_errors; /* before it began */
  hid_t handles[24];
  H5E_auto2_t printer; /* the program's own, which is put back */
  void *printer_data;
} h5_scope;

void h5_enter(h5_scope *scope);

/* WEFT_ERROR_IO means that the system failed within the scope, even if the call that met the
 * failure went on. A file's bad contents are WEFT_ERROR_DATA. */
weft_status h5_leave(h5_scope *scope);

/* How often the system has failed under HDF5, on this thread, and how it did last. */
unsigned h5_system_errors(void);
const char *h5_last_system_error(void);

/* Each takes what an HDF5 call has just returned. h5_ok() says whether all is well so far. */
bool h5_ok(h5_scope *scope, int64_t result);
hid_t h5_own(h5_scope *scope, hid_t handle);

/* Like h5_ok(), for a status of ours. Call nothing else that may fail once the scope has. */
bool h5_try(h5_scope *scope, weft_status status);

/* Accepts 0 and failed handles, and leaves 0. Within a scope. */
void h5_close(hid_t *handle);

/* Files, which the caller owns. A file that is being written, or was when its writer died, can only
 * be opened as a SWMR reader; `*unclosed` tells. */
hid_t h5_create_file(h5_scope *scope, const char *path);
hid_t h5_open_to_read(h5_scope *scope, const char *path, bool *unclosed);
hid_t h5_open_to_append(h5_scope *scope, const char *path);
int h5_descriptor(h5_scope *scope, hid_t file);

/* Closes a file that was open to append, with all its handles. If the scope has failed, nothing
 * more reaches the disk, so the file is left as a kill would leave it. */
void h5_end_append(h5_scope *scope, hid_t file, hid_t *datasets, size_t count);

hid_t h5_type(weft_type type);
hid_t h5_text_type(h5_scope *scope, size_t size);

/* Makes the groups on the way, and names things in UTF-8. */
hid_t h5_link_options(h5_scope *scope);

/* A group moves its links out of its header when it gets a ninth, and in SWMR mode HDF5 1.10 may
 * then fail to flush the file. Groups with these options never have them there. */
hid_t h5_group_options(h5_scope *scope);

/* An empty dataset that grows in its first dimension, and has the sizes of `chunk` in the others.
 * It is shuffled and deflated unless `level` is 0. The scope owns it. */
hid_t h5_create_dataset(h5_scope *scope, hid_t parent, const char *path, hid_t type, int rank,
                        const hsize_t *chunk, unsigned level, const char *datatype);

/* The same in one dimension, of numbers or texts. */
hid_t h5_create_array(h5_scope *scope, hid_t parent, const char *path, hid_t type,
                      uint32_t chunk_rows, bool compress);

/* The rows of a 1-D dataset. Any other shape fails the scope. */
uint64_t h5_length(h5_scope *scope, hid_t dataset);

bool h5_exists(hid_t parent, const char *path);

/* The names in a group, sorted. */
weft_status h5_list_group(hid_t file, const char *path, arena *memory, weft_texts *names);

/* Refuses a dataset whose values lie in other files, since HDF5 reads a missing one as zeros. */
void check_self_contained(h5_scope *scope, hid_t creation);

/* Attributes of the object at `path`. A missing text reads as null. */
weft_status h5_set_text(hid_t parent, const char *path, const char *name, const char *text);
weft_status h5_get_text(hid_t parent, const char *path, const char *name, arena *memory,
                        const char **text);
weft_status h5_set_number(hid_t parent, const char *path, const char *name, weft_type type,
                          const void *value);
weft_status h5_get_number(hid_t parent, const char *path, const char *name, weft_type type,
                          void *value);

/* Scalar datasets. Writing a number makes its dataset if there is none. */
weft_status h5_write_text(hid_t parent, const char *path, const char *text);
weft_status h5_read_text(hid_t parent, const char *path, arena *memory, const char **text);
weft_status h5_write_number(hid_t parent, const char *path, int64_t value);
weft_status h5_read_number(hid_t parent, const char *path, int64_t *value);

#endif
