/* Scopes, files, types and arrays. */
#include "h5.h"

#include "driver.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/hdf5_lock.h>

/* HDF5 also answers "no" when it could not read the answer, so failures of the system are counted
 * apart from what its calls return. */
static _Thread_local unsigned system_errors;
static _Thread_local char system_error[128];

static void count_system_error(const char *text) {
  snprintf(system_error, sizeof system_error, "%.*s", (int)strcspn(text, "'"), text);
  system_errors++;
}

unsigned h5_system_errors(void) {
  return system_errors;
}

const char *h5_last_system_error(void) {
  return system_error;
}

/* An error from the system has strerror's text in a long line. */
static const char *system_text(const H5E_error2_t *error) {
  static const char marker[] = "error message = '";
  const char *found = error->desc ? strstr(error->desc, marker) : NULL;
  return found ? found + strlen(marker) : NULL;
}

static herr_t count_if_of_system(unsigned depth, const H5E_error2_t *error, void *data) {
  (void)depth;
  (void)data;
  if (system_text(error)) count_system_error(system_text(error));
  return 0;
}

static herr_t on_failure(hid_t stack, void *data) {
  return H5Ewalk2(stack, H5E_WALK_UPWARD, count_if_of_system, data);
}

void h5_enter(h5_scope *scope) {
  weft_hdf5_lock();
  *scope = (h5_scope){.system_errors = system_errors};
  H5dont_atexit(); /* its exit handler crashes on a file that could not be flushed */
  H5Eget_auto2(H5E_DEFAULT, &scope->printer, &scope->printer_data);
  H5Eset_auto2(H5E_DEFAULT, on_failure, NULL);
}

weft_status h5_leave(h5_scope *scope) {
  while (scope->count) h5_ok(scope, H5Idec_ref(scope->handles[--scope->count]));
  H5Eclear2(H5E_DEFAULT); /* a thread that ends with errors on its stack leaks them */
  H5Eset_auto2(H5E_DEFAULT, scope->printer, scope->printer_data);
  weft_hdf5_unlock();
  if (system_errors != scope->system_errors &&
      (scope->status == WEFT_OK || scope->status == WEFT_ERROR_DATA))
    scope->status = weft_fail(WEFT_ERROR_IO, "%s", system_error);
  return scope->status;
}

/* The cause is the system's error if there is one, and otherwise the innermost. */
static herr_t keep_cause(unsigned depth, const H5E_error2_t *error, void *data) {
  weft_status *status = data;
  const char *system = system_text(error);
  if (system && *status != WEFT_ERROR_IO) {
    *status = weft_fail(WEFT_ERROR_IO, "%.*s", (int)strcspn(system, "'"), system);
  } else if (depth == 0 && error->desc) {
    bool memory = error->min_num == H5E_NOSPACE || error->min_num == H5E_CANTALLOC;
    *status = memory ? WEFT_ERROR_MEMORY : WEFT_ERROR_DATA;
    weft_message_set("%.*s", (int)strcspn(error->desc, "\n"), error->desc);
  }
  return 0;
}

bool h5_ok(h5_scope *scope, int64_t result) {
  if (result < 0 && scope->status == WEFT_OK) {
    scope->status = weft_fail(WEFT_ERROR_DATA, "HDF5 failed");
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_cause, &scope->status);
  }
  return scope->status == WEFT_OK;
}

bool h5_try(h5_scope *scope, weft_status status) {
  if (scope->status == WEFT_OK) scope->status = status;
  return scope->status == WEFT_OK;
}

hid_t h5_own(h5_scope *scope, hid_t handle) {
  h5_ok(scope, handle);
  if (handle < 0) return handle;
  if (scope->count == WEFT_COUNT_OF(scope->handles))
    h5_try(scope, weft_fail(WEFT_ERROR_MISUSE, "a scope has too many HDF5 handles"));
  else
    scope->handles[scope->count++] = handle;
  return handle;
}

void h5_close(hid_t *handle) {
  if (*handle > 0) H5Idec_ref(*handle);
  *handle = 0;
}

static hid_t file_access(h5_scope *scope) {
  hid_t access = h5_own(scope, H5Pcreate(H5P_FILE_ACCESS));
  h5_ok(scope, H5Pset_fapl_sec2(access));
  /* Writers are kept apart by output_lock.h. HDF5's own locks would let a reader stop a writer. */
  h5_ok(scope, H5Pset_file_locking(access, false, true));
  /* Index blocks are used once each, and would fill a cache that may grow. */
  H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
  h5_ok(scope, H5Pget_mdc_config(access, &cache));
  cache.set_initial_size = true;
  cache.initial_size = cache.min_size = cache.max_size = 1 << 20;
  h5_ok(scope, H5Pset_mdc_config(access, &cache));
  return access;
}

static hid_t write_access(h5_scope *scope) {
  hid_t access = file_access(scope);
  h5_ok(scope, H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  return access;
}

hid_t h5_create_file(h5_scope *scope, const char *path) {
  /* A kill can tear a write between pages, so small index blocks must lie within one. */
  hid_t creation = h5_own(scope, H5Pcreate(H5P_FILE_CREATE));
  h5_ok(scope, H5Pset_file_space_strategy(creation, H5F_FSPACE_STRATEGY_PAGE, false, 1));
  h5_ok(scope, H5Pset_file_space_page_size(creation, H5_PAGE));
  /* The root's links stay in one block of its header, so that a change to them is a single write.
   */
  enum { ROOT_LINKS = 16, ROOT_NAME_BYTES = 16 };
  h5_ok(scope, H5Pset_link_phase_change(creation, ROOT_LINKS, ROOT_LINKS));
  h5_ok(scope, H5Pset_est_link_info(creation, ROOT_LINKS, ROOT_NAME_BYTES));
  hid_t file = H5Fcreate(path, H5F_ACC_EXCL, creation, write_access(scope));
  h5_ok(scope, file);
  return file;
}

static weft_status check_readable(const char *path) {
  struct stat facts;
  char part[PATH_MAX];
  snprintf(part, sizeof part, "%s.part", path);
  if (access(path, F_OK) != 0 && access(part, F_OK) == 0)
    return weft_fail(WEFT_ERROR_IO, "its job has not finished; so far there is only %s", part);
  if (stat(path, &facts) != 0) return weft_fail_errno(WEFT_ERROR_IO, "it cannot be read");
  if (!S_ISREG(facts.st_mode)) return weft_fail(WEFT_ERROR_IO, "it is not a regular file");
  return WEFT_OK;
}

enum { OPEN_TO_WRITE = 1, OPEN_FOR_SWMR = 4 };

/* HDF5 1.14 would also open a truncated file as a SWMR reader, and read zeros beyond its end. So
 * this looks for a writer's flags in the superblock, which has them from version 3 on. */
static unsigned writer_flags(const char *path) {
  enum { VERSION_AT = 8, FLAGS_AT = 11 };
  unsigned char start[FLAGS_AT + 1];
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  ssize_t got = descriptor < 0 ? -1 : read(descriptor, start, sizeof start);
  if (got < 0) count_system_error(strerror(errno));
  if (descriptor >= 0) close(descriptor);
  bool has_flags =
      got == sizeof start && memcmp(start, "\x89HDF", 4) == 0 && start[VERSION_AT] >= 3;
  return has_flags ? start[FLAGS_AT] : 0;
}

hid_t h5_open_to_read(h5_scope *scope, const char *path, bool *unclosed) {
  if (!h5_try(scope, check_readable(path))) return H5I_INVALID_HID;
  hid_t access = file_access(scope);
  driver_choose(scope, access, path);
  hid_t file = H5Fopen(path, H5F_ACC_RDONLY, access);
  /* If this process is writing the file, only the same driver lets HDF5 see that. */
  if (file < 0 && h5_ok(scope, H5Pset_fapl_sec2(access)))
    file = H5Fopen(path, H5F_ACC_RDONLY, access);
  unsigned flags = file < 0 ? writer_flags(path) : 0;
  if (flags == OPEN_TO_WRITE) {
    h5_try(scope, weft_fail(WEFT_ERROR_DATA,
                            "another program has it open for writing, or died while it had"));
    return file;
  }
  if (flags & OPEN_FOR_SWMR) {
    /* Each attempt waits twice as long, so the default of 100 never ends on a torn block. */
    h5_ok(scope, H5Pset_metadata_read_attempts(access, 24));
    file = H5Fopen(path, H5F_ACC_RDONLY | H5F_ACC_SWMR_READ, access);
  } else if (file < 0) {
    file = H5Fopen(path, H5F_ACC_RDONLY, access); /* its writer may have just closed it */
  }
  if (!h5_ok(scope, file)) weft_explain(scope->status, "it cannot be read as HDF5");
  /* A file that this process has open already keeps the mode that it needed then. */
  unsigned mode = 0;
  h5_ok(scope, H5Fget_intent(file, &mode));
  *unclosed = mode != H5F_ACC_RDONLY;
  return file;
}

hid_t h5_open_to_append(h5_scope *scope, const char *path) {
  hid_t file = H5Fopen(path, H5F_ACC_RDWR | H5F_ACC_SWMR_WRITE, write_access(scope));
  h5_ok(scope, file);
  return file;
}

int h5_descriptor(h5_scope *scope, hid_t file) {
  void *handle = NULL;
  h5_ok(scope, H5Fget_vfd_handle(file, H5P_DEFAULT, &handle));
  return handle ? *(int *)handle : -1;
}

/* Closing a file on a full disk would mark it as whole, although its tail was never written. */
static void cut_off(int descriptor) {
  int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
  if (nowhere < 0) return;
  dup3(nowhere, descriptor, O_CLOEXEC);
  close(nowhere);
}

void h5_end_append(h5_scope *scope, hid_t file, hid_t *datasets, size_t count) {
  if (file <= 0) return;
  int descriptor = h5_descriptor(scope, file);
  if (scope->status != WEFT_OK || !h5_ok(scope, H5Fflush(file, H5F_SCOPE_LOCAL))) {
    cut_off(descriptor);
    /* A failed H5Dflush() leaves HDF5 2.x in a state in which closing crashes. This resets it. */
    H5Fflush(file, H5F_SCOPE_LOCAL);
  }
  for (size_t i = 0; i < count; i++) h5_close(&datasets[i]);
  h5_ok(scope, H5Fclose(file));
}

hid_t h5_type(weft_type type) {
  const hid_t types[] = {
      [WEFT_U8] = H5T_NATIVE_UINT8,   [WEFT_U16] = H5T_NATIVE_UINT16,
      [WEFT_U32] = H5T_NATIVE_UINT32, [WEFT_U64] = H5T_NATIVE_UINT64,
      [WEFT_I8] = H5T_NATIVE_INT8,    [WEFT_I16] = H5T_NATIVE_INT16,
      [WEFT_I32] = H5T_NATIVE_INT32,  [WEFT_I64] = H5T_NATIVE_INT64,
      [WEFT_F32] = H5T_NATIVE_FLOAT,  [WEFT_F64] = H5T_NATIVE_DOUBLE,
  };
  return types[type];
}

hid_t h5_text_type(h5_scope *scope, size_t size) {
  hid_t type = h5_own(scope, H5Tcopy(H5T_C_S1));
  h5_ok(scope, H5Tset_size(type, size));
  h5_ok(scope, H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

hid_t h5_link_options(h5_scope *scope) {
  hid_t options = h5_own(scope, H5Pcreate(H5P_LINK_CREATE));
  h5_ok(scope, H5Pset_create_intermediate_group(options, 1));
  h5_ok(scope, H5Pset_char_encoding(options, H5T_CSET_UTF8));
  return options;
}

hid_t h5_group_options(h5_scope *scope) {
  hid_t options = h5_own(scope, H5Pcreate(H5P_GROUP_CREATE));
  h5_ok(scope, H5Pset_link_phase_change(options, 0, 0));
  return options;
}

hid_t h5_create_dataset(h5_scope *scope, hid_t parent, const char *path, hid_t type, int rank,
                        const hsize_t *chunk, unsigned level, const char *datatype) {
  hsize_t now[H5S_MAX_RANK] = {0}, most[H5S_MAX_RANK] = {H5S_UNLIMITED};
  for (int d = 1; d < rank; d++) now[d] = most[d] = chunk[d];
  hid_t space = h5_own(scope, H5Screate_simple(rank, now, most));
  hid_t creation = h5_own(scope, H5Pcreate(H5P_DATASET_CREATE));
  h5_ok(scope, H5Pset_chunk(creation, rank, chunk));
  if (level > 0) {
    h5_ok(scope, H5Pset_shuffle(creation));
    h5_ok(scope, H5Pset_deflate(creation, level));
  }
  hid_t links = h5_link_options(scope);
  hid_t array = h5_own(scope, H5Dcreate2(parent, path, type, space, links, creation, H5P_DEFAULT));
  if (scope->status == WEFT_OK) h5_try(scope, h5_set_text(array, ".", "datatype", datatype));
  return array;
}

hid_t h5_create_array(h5_scope *scope, hid_t parent, const char *path, hid_t type,
                      uint32_t chunk_rows, bool compress) {
  const char *datatype = H5Tget_class(type) == H5T_STRING ? "array<1>{string}" : "array<1>{real}";
  return h5_create_dataset(scope, parent, path, type, 1, &(hsize_t){chunk_rows}, compress,
                           datatype);
}

uint64_t h5_length(h5_scope *scope, hid_t dataset) {
  hid_t space = h5_own(scope, H5Dget_space(dataset));
  int rank = H5Sget_simple_extent_ndims(space);
  if (!h5_ok(scope, rank)) return 0;
  hsize_t length = 0;
  if (rank == 1)
    h5_ok(scope, H5Sget_simple_extent_dims(space, &length, NULL));
  else
    h5_try(scope, weft_fail(WEFT_ERROR_DATA, "it has %d dimensions, not 1", rank));
  return length;
}

bool h5_exists(hid_t parent, const char *path) {
  h5_scope scope;
  h5_enter(&scope);
  bool exists = H5Lexists(parent, path, H5P_DEFAULT) > 0;
  h5_leave(&scope);
  return exists;
}

typedef struct {
  arena *memory;
  const char **items;
  uint32_t count, capacity;
} name_list;

static herr_t keep_name(hid_t group WEFT_UNUSED, const char *name,
                        const H5L_info_t *info WEFT_UNUSED, void *data) {
  name_list *list = data;
  const char *copy = list->count < list->capacity ? arena_print(list->memory, "%s", name) : NULL;
  if (copy) list->items[list->count++] = copy;
  return copy ? 0 : -1;
}

/* Sorted here, since HDF5 1.10 crashes if a group that it is to sort is damaged. */
weft_status h5_list_group(hid_t file, const char *path, arena *memory, weft_texts *names) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t group = h5_own(&scope, H5Gopen2(file, path, H5P_DEFAULT));
  H5G_info_t info = {0};
  h5_ok(&scope, H5Gget_info(group, &info));
  name_list list = {memory, .capacity = (uint32_t)info.nlinks};
  if (scope.status == WEFT_OK && h5_try(&scope, ARENA_NEW(memory, list.items, list.capacity))) {
    herr_t result = H5Literate(group, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, keep_name, &list);
    if (h5_try(&scope, weft_allocated(!memory->starved)) && h5_ok(&scope, result))
      texts_sort((weft_texts){list.count, list.items});
  }
  *names = (weft_texts){list.count, list.items};
  return weft_explain(h5_leave(&scope), "%s", path);
}

void check_self_contained(h5_scope *scope, hid_t creation) {
  if (scope->status == WEFT_OK &&
      (H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0))
    h5_try(scope, weft_fail(WEFT_ERROR_DATA, "its values lie in other files"));
}
