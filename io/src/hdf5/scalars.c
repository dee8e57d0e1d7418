/* Attributes and scalar datasets. */
#include "h5.h"

static void check_single(h5_scope *scope, hid_t space) {
  hssize_t count = H5Sget_simple_extent_npoints(space);
  if (h5_ok(scope, count) && count != 1)
    h5_try(scope, weft_fail(WEFT_ERROR_DATA, "it holds %lld values, not one", (long long)count));
}

static void write_attribute(h5_scope *scope, hid_t parent, const char *path, const char *name,
                            hid_t type, const void *value) {
  hid_t space = h5_own(scope, H5Screate(H5S_SCALAR));
  hid_t object = h5_own(scope, H5Oopen(parent, path, H5P_DEFAULT));
  hid_t attribute = h5_own(scope, H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
  h5_ok(scope, H5Awrite(attribute, type, value));
}

static hid_t open_attribute(h5_scope *scope, hid_t parent, const char *path, const char *name) {
  hid_t attribute = h5_own(scope, H5Aopen_by_name(parent, path, name, H5P_DEFAULT, H5P_DEFAULT));
  check_single(scope, h5_own(scope, H5Aget_space(attribute)));
  return attribute;
}

static hid_t create_scalar(h5_scope *scope, hid_t parent, const char *path, hid_t type,
                           const char *datatype) {
  hid_t space = h5_own(scope, H5Screate(H5S_SCALAR)), links = h5_link_options(scope);
  hid_t set = h5_own(scope, H5Dcreate2(parent, path, type, space, links, H5P_DEFAULT, H5P_DEFAULT));
  if (scope->status == WEFT_OK) h5_try(scope, h5_set_text(set, ".", "datatype", datatype));
  return set;
}

static hid_t open_scalar(h5_scope *scope, hid_t parent, const char *path) {
  hid_t set = h5_own(scope, H5Dopen2(parent, path, H5P_DEFAULT));
  check_single(scope, h5_own(scope, H5Dget_space(set)));
  return set;
}

/* Reads an attribute or a dataset, of fixed or variable length. */
static const char *read_text(h5_scope *scope, hid_t object, arena *memory) {
  if (scope->status != WEFT_OK) return NULL;
  bool attribute = H5Iget_type(object) == H5I_ATTR;
  hid_t type = h5_own(scope, attribute ? H5Aget_type(object) : H5Dget_type(object));
  bool variable = H5Tis_variable_str(type) > 0;
  char *text = NULL, *allocated = NULL;
  if (H5Tget_class(type) != H5T_STRING)
    h5_try(scope, weft_fail(WEFT_ERROR_DATA, "it is not text"));
  else if (!variable)
    h5_try(scope, ARENA_NEW(memory, text, H5Tget_size(type) + 1));
  if (scope->status != WEFT_OK) return NULL;
  void *target = variable ? (void *)&allocated : text;
  h5_ok(scope, attribute ? H5Aread(object, type, target)
                         : H5Dread(object, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, target));
  if (variable) text = arena_print(memory, "%s", allocated ? allocated : "");
  H5free_memory(allocated);
  h5_try(scope, weft_allocated(text));
  return text;
}

weft_status h5_set_text(hid_t parent, const char *path, const char *name, const char *text) {
  h5_scope scope;
  h5_enter(&scope);
  write_attribute(&scope, parent, path, name, h5_text_type(&scope, H5T_VARIABLE), &text);
  return h5_leave(&scope);
}

weft_status h5_get_text(hid_t parent, const char *path, const char *name, arena *memory,
                        const char **text) {
  h5_scope scope;
  h5_enter(&scope);
  *text = NULL;
  htri_t exists = H5Aexists_by_name(parent, path, name, H5P_DEFAULT);
  if (h5_ok(&scope, exists) && exists)
    *text = read_text(&scope, open_attribute(&scope, parent, path, name), memory);
  return weft_explain(h5_leave(&scope), "attribute '%s' of %s", name, path);
}

weft_status h5_set_number(hid_t parent, const char *path, const char *name, weft_type type,
                          const void *value) {
  h5_scope scope;
  h5_enter(&scope);
  write_attribute(&scope, parent, path, name, h5_type(type), value);
  return h5_leave(&scope);
}

weft_status h5_get_number(hid_t parent, const char *path, const char *name, weft_type type,
                          void *value) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t attribute = open_attribute(&scope, parent, path, name);
  if (scope.status == WEFT_OK) h5_ok(&scope, H5Aread(attribute, h5_type(type), value));
  return weft_explain(h5_leave(&scope), "attribute '%s' of %s", name, path);
}

weft_status h5_write_text(hid_t parent, const char *path, const char *text) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t type = h5_text_type(&scope, H5T_VARIABLE);
  hid_t set = create_scalar(&scope, parent, path, type, "string");
  h5_ok(&scope, H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, &text));
  return h5_leave(&scope);
}

weft_status h5_read_text(hid_t parent, const char *path, arena *memory, const char **text) {
  h5_scope scope;
  h5_enter(&scope);
  *text = read_text(&scope, open_scalar(&scope, parent, path), memory);
  return weft_explain(h5_leave(&scope), "%s", path);
}

weft_status h5_write_number(hid_t parent, const char *path, int64_t value) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t set = h5_exists(parent, path)
                  ? open_scalar(&scope, parent, path)
                  : create_scalar(&scope, parent, path, H5T_NATIVE_INT64, "real");
  h5_ok(&scope, H5Dwrite(set, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, &value));
  /* Closing it would write the value too, but could leave a handle behind if that failed. */
  h5_ok(&scope, H5Dflush(set));
  return h5_leave(&scope);
}

weft_status h5_read_number(hid_t parent, const char *path, int64_t *value) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t set = open_scalar(&scope, parent, path);
  if (scope.status == WEFT_OK)
    h5_ok(&scope, H5Dread(set, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, value));
  return weft_explain(h5_leave(&scope), "%s", path);
}
