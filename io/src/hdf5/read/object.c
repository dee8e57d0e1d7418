#include "object.h"

weft_status object_attribute(hdf5_file *file, const char *path, const char *name,
                             const char **text) {
  weft_status status = h5_get_text(file->handle, path, name, &file->memory, text);
  if (status != WEFT_ERROR_DATA) return status;
  *text = NULL;
  return WEFT_OK;
}

bool object_descend(const hdf5_file *file, const char *group, ancestor *self) {
  enum { DEEPEST_GROUP = 32 };
  h5_scope scope;
  h5_enter(&scope);
  H5Rcreate(&self->address, file->handle, group, H5R_OBJECT, -1);
  h5_leave(&scope);
  unsigned depth = 0;
  for (const ancestor *it = self->above; it; it = it->above)
    if (it->address == self->address || ++depth == DEEPEST_GROUP) return false;
  return true;
}

static weft_status list_members(arena *memory, hid_t type, weft_texts *names) {
  const int count = H5Tget_class(type) == H5T_COMPOUND ? H5Tget_nmembers(type) : 0;
  const char **items;
  WEFT_TRY(ARENA_NEW(memory, items, WEFT_MAX(count, 0)));
  for (*names = (weft_texts){0, items}; (int)names->count < count; names->count++) {
    char *name = H5Tget_member_name(type, names->count);
    items[names->count] = name ? arena_print(memory, "%s", name) : NULL;
    H5free_memory(name);
    WEFT_TRY(weft_allocated(items[names->count]));
  }
  return WEFT_OK;
}

/* `rest` begins with the name that is not among them. */
static weft_status not_found(const char *rest, weft_texts names, const char *kind) {
  char name[256] = "";
  strncat(name, rest, WEFT_MIN(strcspn(rest, "/"), sizeof name - 1));
  weft_nearest nearest = {.name = name};
  for (uint32_t i = 0; i < names.count; i++) weft_nearest_offer(&nearest, names.items[i]);
  return weft_fail(WEFT_ERROR_DATA, "there is no %s '%s'%s", kind, name, nearest.hint);
}

hid_t object_type(h5_scope *scope, h5_object of, member_path *path) {
  hid_t type = of.in->type;
  arena *memory = &of.in->file->memory;
  *path = (member_path){0};
  for (const char *rest = of.member; *rest && scope->status == WEFT_OK; path->depth++) {
    const bool compound = H5Tget_class(type) == H5T_COMPOUND;
    /* A member's own name may have a slash. */
    const size_t length =
        compound && H5Tget_member_index(type, rest) >= 0 ? strlen(rest) : strcspn(rest, "/");
    const char *name = arena_print(memory, "%.*s", (int)length, rest);
    if (!h5_try(scope, weft_allocated(name))) break;
    const int index = compound ? H5Tget_member_index(type, name) : -1;
    weft_texts names = {0};
    if (index < 0 && h5_try(scope, list_members(memory, type, &names)))
      h5_try(scope, not_found(rest, names, "field"));
    else if (path->depth == DEEPEST_MEMBER)
      h5_try(scope, weft_fail(WEFT_ERROR_DATA, "its fields are nested too deeply"));
    if (scope->status != WEFT_OK) break;
    path->names[path->depth] = name;
    path->offset += H5Tget_member_offset(type, (unsigned)index);
    type = h5_own(scope, H5Tget_member_type(type, (unsigned)index));
    rest += length + (rest[length] == '/');
  }
  return type;
}

/* Goes up from a reference that is no object, to the dataset that it may be a member of. */
static weft_status find_member(hdf5_file *file, const char *reference, h5_object *found) {
  weft_error first = {0};
  weft_error_keep(&first, WEFT_ERROR_DATA);
  char *path = arena_print(&file->memory, "%s", reference);
  WEFT_TRY(weft_allocated(path));
  weft_status status = WEFT_ERROR_DATA;
  for (char *slash; status == WEFT_ERROR_DATA && (slash = strrchr(path, '/'));) {
    *slash = '\0';
    found->member = reference + (slash - path) + 1;
    status = dataset_open(file, *path ? path : "/", &found->in);
  }
  if (status != WEFT_OK || found->in) return status;

  weft_texts names;
  WEFT_TRY(h5_list_group(file->handle, *path ? path : "/", &file->memory, &names));
  const size_t length = strcspn(found->member, "/");
  for (uint32_t i = 0; i < names.count; i++)
    if (strlen(names.items[i]) == length && strncmp(names.items[i], found->member, length) == 0)
      return weft_error_raise(&first); /* it is there, and cannot be opened */
  return not_found(found->member, names, "dataset or group");
}

weft_status object_find(hdf5_file *file, const char *reference, h5_object *found) {
  found->member = "";
  weft_status status = dataset_open(file, reference, &found->in);
  if (status == WEFT_ERROR_DATA) status = find_member(file, reference, found);
  return weft_explain(status, "%s", reference);
}

weft_status object_list(hdf5_file *file, const char *reference, weft_texts *names) {
  h5_object found;
  WEFT_TRY(object_find(file, reference, &found));
  if (!found.in) return h5_list_group(file->handle, reference, &file->memory, names);
  h5_scope scope;
  h5_enter(&scope);
  member_path path;
  hid_t type = object_type(&scope, found, &path);
  if (scope.status == WEFT_OK) h5_try(&scope, list_members(&file->memory, type, names));
  return weft_explain(h5_leave(&scope), "%s", reference);
}
