#include "column.h"

enum { MOST_COLUMNS = 100000, MOST_LISTS = 2 };

const char *reference_join(arena *memory, const char *path, const char *reference) {
  char *joined = arena_print(memory, "/%s/%s/", *reference == '/' ? "" : path, reference);
  if (!joined) return NULL;
  char *to = joined;
  for (const char *at = joined; at[1];) {
    const size_t length = strcspn(at + 1, "/") + 1;
    if (length > 1 && strncmp(at, "/./", 3) != 0) to = (char *)memmove(to, at, length) + length;
    at += length;
  }
  to[to == joined] = '\0';
  return joined;
}

bool is_vector_of_vectors(const hdf5_file *file, const char *reference) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t group = H5Oopen(file->handle, reference, file->link_options);
  const bool is = group >= 0 && H5Iget_type(group) == H5I_GROUP &&
                  h5_exists(group, "cumulative_length") && h5_exists(group, "flattened_data");
  h5_close(&group);
  h5_leave(&scope);
  return is;
}

/* The sizes in the attribute `weft_shape`, which says that a column's innermost lists are arrays.
 */
static weft_status read_shape(hdf5_file *file, const char *reference, hsize_t *sizes,
                              unsigned *rank) {
  const char *text;
  WEFT_TRY(object_attribute(file, reference, "weft_shape", &text));
  for (const char *at = text; at;) {
    char *end;
    unsigned long long size = strtoull(at, &end, 10);
    if (*rank == WEFT_MAX_RANK || end == at || (*end && *end != ','))
      return weft_fail(WEFT_ERROR_DATA, "%s: its weft_shape is '%s', not sizes such as 5,5",
                       reference, text);
    sizes[(*rank)++] = size;
    at = *end ? end + 1 : NULL;
  }
  return WEFT_OK;
}

/* `outermost` is the reference of the whole column, and the items may be that too. */
static weft_status read_attributes(hdf5_file *file, const char *outermost, stored_column *self) {
  const field *items = column_items(self);
  weft_column *value = &self->value;
  const char *datatype = NULL;
  if (strcmp(items->reference, items->in->path) != 0) return WEFT_OK; /* a member has none */
  WEFT_TRY(object_attribute(file, outermost, "units", &value->unit));
  if (!value->unit && items != self->levels)
    WEFT_TRY(object_attribute(file, items->reference, "units", &value->unit));
  if (value->type == WEFT_I32)
    WEFT_TRY(object_attribute(file, outermost, "weft_row_of", &value->row_of));
  if (value->row_of && !*value->row_of) value->row_of = NULL;
  if (value->type == WEFT_U8 && !value->text)
    WEFT_TRY(object_attribute(file, items->reference, "datatype", &datatype));
  value->boolean |= datatype && strstr(datatype, "{bool}");
  return WEFT_OK;
}

weft_status column_open(hdf5_file *file, const char *reference, uint32_t max_text,
                        stored_column *self) {
  *self = (stored_column){0};
  h5_object found;
  hsize_t sizes[WEFT_MAX_RANK];
  WEFT_TRY(object_find(file, reference, &found));
  if (!found.in) WEFT_TRY(read_shape(file, reference, sizes, &self->array_levels));
  const unsigned most = found.in ? 0 : MOST_LISTS + self->array_levels;
  WEFT_TRY(ARENA_NEW(&file->memory, self->levels, most + 1));

  unsigned depth = 0;
  const char *inner = reference;
  for (; !found.in; depth++) {
    if (depth == most)
      return weft_fail(WEFT_ERROR_DATA, "%s: its lists are nested too deeply", reference);
    const char *ends = reference_join(&file->memory, inner, "cumulative_length");
    WEFT_TRY(weft_allocated(ends));
    WEFT_TRY(field_open_integers(file, ends, &self->levels[depth]));
    WEFT_TRY(weft_allocated(inner = reference_join(&file->memory, inner, "flattened_data")));
    WEFT_TRY(object_find(file, inner, &found));
  }
  WEFT_TRY(field_open(file, inner, max_text, &self->levels[depth]));
  self->value = self->levels[depth].value;
  if (self->array_levels > 0 && (depth <= self->array_levels || self->value.rank > 0))
    return weft_fail(WEFT_ERROR_DATA, "%s: its lists do not have the depth of its weft_shape",
                     reference);
  self->lists = depth - self->array_levels;
  if (self->array_levels > 0)
    WEFT_TRY(weft_explain(
        values_describe_shape(sizes, (int)self->array_levels, &file->memory, &self->value), "%s",
        reference));
  return read_attributes(file, reference, self);
}

weft_status lh5_members(hdf5_file *file, const char *group, weft_texts *names) {
  const char *datatype, **items;
  *names = (weft_texts){0};
  WEFT_TRY(object_attribute(file, group, "datatype", &datatype));
  if (!datatype || (strncmp(datatype, "table{", 6) != 0 && strncmp(datatype, "struct{", 7) != 0))
    return WEFT_OK;
  const char *list = strchr(datatype, '{') + 1;
  char *rest = arena_print(&file->memory, "%.*s", (int)strcspn(list, "}"), list);
  WEFT_TRY(weft_allocated(rest));
  size_t most = 1;
  for (const char *c = rest; *c; c++) most += *c == ',';
  WEFT_TRY(ARENA_NEW(&file->memory, items, most));
  for (names->items = items; rest && *rest;) items[names->count++] = strsep(&rest, ",");
  return WEFT_OK;
}

static weft_status add_reference(arena *memory, reference_list *list, const char *reference) {
  if (list->count == MOST_COLUMNS)
    return weft_fail(WEFT_ERROR_CONFIG, "%s: a table cannot have more than %d columns", reference,
                     MOST_COLUMNS);
  if (list->count == list->capacity) {
    const char **larger;
    WEFT_TRY(ARENA_NEW(memory, larger, list->capacity = 2 * list->count + 16));
    if (list->count) memcpy(larger, list->items, list->count * sizeof *larger);
    list->items = larger;
  }
  list->items[list->count++] = reference;
  return WEFT_OK;
}

/* The names within a group or compound type; none within a column. */
static weft_status list_parts(hdf5_file *file, const char *reference, weft_texts *listed,
                              weft_texts *all, bool *is_group) {
  h5_object found;
  WEFT_TRY(object_find(file, reference, &found));
  *is_group = !found.in && !is_vector_of_vectors(file, reference);
  if (*is_group) WEFT_TRY(lh5_members(file, reference, listed));
  return *is_group || (found.in && found.in->rank > 0) ? object_list(file, reference, all)
                                                       : WEFT_OK;
}

static weft_status add_within(hdf5_file *file, const char *reference, const ancestor *above,
                              reference_list *found) {
  WEFT_TRY(weft_allocated(reference));
  weft_texts listed = {0}, all = {0};
  bool is_group = false, *taken;
  /* What cannot be listed is added, so that opening it as a column says why. */
  weft_status status = list_parts(file, reference, &listed, &all, &is_group);
  if (status != WEFT_ERROR_DATA) WEFT_TRY(status);
  if (status != WEFT_OK || (!is_group && all.count == 0))
    return add_reference(&file->memory, found, reference);

  ancestor self = {above};
  if (is_group && !object_descend(file, reference, &self)) return WEFT_OK;
  WEFT_TRY(ARENA_NEW(&file->memory, taken, all.count));
  for (uint32_t i = 0; i < listed.count; i++) {
    const int64_t there = texts_find(all, listed.items[i]);
    if (there >= 0 && taken[there]) continue;
    if (there >= 0) taken[there] = true;
    WEFT_TRY(
        add_within(file, reference_join(&file->memory, reference, listed.items[i]), &self, found));
  }
  /* PyTables keeps its search indexes in groups named _i_TABLE. */
  for (uint32_t i = 0; i < all.count; i++)
    if (!taken[i] && !(is_group && strncmp(all.items[i], "_i_", 3) == 0))
      WEFT_TRY(
          add_within(file, reference_join(&file->memory, reference, all.items[i]), &self, found));
  return WEFT_OK;
}

weft_status columns_within(hdf5_file *file, const char *reference, reference_list *found) {
  return add_within(file, reference, NULL, found);
}
