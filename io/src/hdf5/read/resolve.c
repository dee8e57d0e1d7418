/* Finding the columns of a mapping's tables in a file. */
#include "resolve.h"

#include <search.h>

static weft_status note_problem(arena *memory, weft_status status, candidate *self) {
  if (status != WEFT_ERROR_DATA) return status;
  self->column.value = (weft_column){self->column.value.name};
  return weft_allocated(self->column.problem = arena_print(memory, "%s", weft_message()));
}

weft_status column_in_table(const mapped_table *table, const char *reference,
                            const stored_column *stored, weft_column *value) {
  if (stored->lists < table->lh5_rows)
    return weft_fail(
        WEFT_ERROR_DATA,
        "%s: it is no vector of vectors, as the columns of a table with `extent: rows` are",
        reference);
  if (stored->lists > 1u + table->lh5_rows)
    return weft_fail(WEFT_ERROR_DATA,
                     "%s: it holds lists of lists, which need a table with `extent: rows`",
                     reference);
  const char *name = value->name;
  *value = stored->value;
  value->name = name;
  value->list = stored->lists > table->lh5_rows;
  return WEFT_OK;
}

/* The mapping outlasts the file. */
static weft_status describe(mapping *self, hdf5_file *file, const mapped_table *table,
                            candidate *found) {
  weft_column *value = &found->column.value;
  stored_column stored;
  uint32_t *shape;
  const weft_status opened = column_open(file, found->column.reference, self->max_text, &stored);
  found->unreadable = opened != WEFT_OK;
  if (stored.levels && stored.levels->reference) {
    found->outermost = stored.levels;
    found->rows = stored.levels->rows;
  }
  WEFT_TRY(opened);
  WEFT_TRY(column_in_table(table, found->column.reference, &stored, value));
  WEFT_TRY(ARENA_NEW(&self->memory, shape, value->rank));
  if (value->rank) value->shape = memcpy(shape, value->shape, value->rank * sizeof *shape);
  if (value->unit) value->unit = arena_print(&self->memory, "%s", value->unit);
  if (value->row_of) value->row_of = arena_print(&self->memory, "%s", value->row_of);
  return weft_allocated(!self->memory.starved);
}

static bool ties_rows(const mapping *self, const char *reference) {
  for (uint32_t t = 0; !self->of_weft && t < self->table_count; t++) {
    const mapped_table *table = &self->tables[t];
    const char *ties[] = {table->starts, table->ends, table->counts, table->offsets};
    for (size_t i = 0; i < WEFT_COUNT_OF(ties); i++)
      if (ties[i] && strcmp(ties[i], reference) == 0) return true;
  }
  return false;
}

static int by_name(const void *a, const void *b) {
  return strcmp(((const candidate *)a)->column.value.name,
                ((const candidate *)b)->column.value.name);
}

static weft_status add_candidate(mapping *self, hdf5_file *file, candidates *list,
                                 const char *reference, const char *name, bool named) {
  candidate *added;
  WEFT_TRY(ARENA_NEW(&file->memory, added, 1));
  *added = (candidate){{arena_print(&self->memory, "%s", reference), {name}}, named};
  WEFT_TRY(weft_allocated(name && added->column.reference));
  candidate **known = tsearch(added, &list->by_name, by_name);
  WEFT_TRY(weft_allocated(known));
  const char *other = (*known)->column.reference;
  if (*known != added && named)
    return weft_fail(WEFT_ERROR_CONFIG, "%s and %s would both be its column '%s'", other, reference,
                     name);
  if (*known != added && strcmp(other, reference) == 0) return WEFT_OK;
  *list->end = added;
  list->end = &added->next;

  weft_status status = !named && ties_rows(self, reference)
                           ? weft_fail(WEFT_ERROR_DATA, "%s: it ties rows to events", reference)
                           : describe(self, file, list->table, added);
  if (status == WEFT_OK && *known != added) {
    added->unreadable = true;
    status = weft_fail(WEFT_ERROR_DATA, "%s: %s has the name '%s' already", reference, other, name);
  }
  return note_problem(&self->memory, status, added);
}

/* A column, or all those within a group or record. Their names go on from `name`, which is null for
 * the table's own path. */
static weft_status add_candidates(mapping *self, hdf5_file *file, candidates *list,
                                  const char *reference, const char *name) {
  reference_list found = {0};
  const mapped_table *table = list->table;
  /* A vector of vectors whose own offsets the mapping names is just a group. */
  if (!name && (table->starts || table->ends || table->counts || table->offsets) &&
      is_vector_of_vectors(file, reference)) {
    const char *values = reference_join(&self->memory, reference, "flattened_data");
    const char *ends = reference_join(&self->memory, reference, "cumulative_length");
    WEFT_TRY(weft_allocated(values && ends));
    if (ties_rows(self, ends))
      return add_candidate(self, file, list, values, "flattened_data", true);
  }
  WEFT_TRY(columns_within(file, reference, &found));
  for (uint32_t i = 0; i < found.count; i++) {
    const char *rest = found.items[i] + strlen(reference);
    const char *own = *rest  ? arena_print(&file->memory, "%s%s", name ? name : "", rest)
                      : name ? name
                             : "values";
    WEFT_TRY(weft_allocated(own));
    WEFT_TRY(
        add_candidate(self, file, list, found.items[i], column_name(&self->memory, own), !*rest));
  }
  return WEFT_OK;
}

/* The column of a plain dataset is called `values`, which stands for the dataset itself. */
static void read_values_as(const char *path, const char **reference) {
  const size_t length = strlen(path);
  if (*reference && strncmp(*reference, path, length) == 0 &&
      strcmp(*reference + length, "/values") == 0)
    *reference = path;
}

static weft_status gather(mapping *self, hdf5_file *file, candidates *list) {
  mapped_table *table = list->table;
  h5_object found;
  weft_texts members = {0};
  WEFT_TRY(object_find(file, table->path, &found));
  if (found.in) WEFT_TRY(object_list(file, table->path, &members));
  const bool is_plain = found.in ? members.count == 0 : is_vector_of_vectors(file, table->path);
  if (is_plain) read_values_as(table->path, &table->group_by);
  for (uint32_t c = 0; c < table->column_count; c++) {
    mapped_column *column = &table->columns[c];
    if (is_plain) read_values_as(table->path, &column->reference);
    WEFT_TRY(add_candidates(self, file, list, column->reference, column->value.name));
  }
  return table->takes_others ? add_candidates(self, file, list, table->path, NULL) : WEFT_OK;
}

static weft_status keep_fitting(mapping *self, const candidates *list,
                                const resolve_listener *listener) {
  mapped_table *table = list->table;
  uint32_t count = 0;
  for (const candidate *it = list->first; it; it = it->next) count++;
  WEFT_TRY(ARENA_NEW(&self->memory, table->columns, count));
  const char **considered, **anchors, **losses;
  WEFT_TRY(ARENA_NEW(&self->memory, considered, count));
  WEFT_TRY(ARENA_NEW(&self->memory, anchors, count));
  WEFT_TRY(ARENA_NEW(&self->memory, losses, count));
  table->considered = (weft_texts){0, considered};
  table->anchors = (weft_texts){0, anchors};
  table->losses = (weft_texts){0, losses};
  table->column_count = 0;
  table->is_whole = table->takes_others;
  for (const candidate *it = list->first; it; it = it->next) {
    considered[table->considered.count++] = it->column.reference;
    if (it->named || !it->column.problem)
      table->columns[table->column_count++] = it->column;
    else if (listener)
      listener->passed_over(listener->data, table, it->column.problem, it->doubtful);
    if (!it->column.problem) anchors[table->anchors.count++] = it->column.reference;
    if (it->lost) losses[table->losses.count++] = it->column.problem;
  }
  texts_sort(table->considered);
  if (table->column_count > 0) return WEFT_OK;
  if (!list->first) return weft_fail(WEFT_ERROR_DATA, "%s: it has no columns", table->path);
  return weft_fail(WEFT_ERROR_DATA, "%s: it has no column that fits; %s", table->path,
                   list->first->column.problem);
}

/* In a file, a link names a table under /events, which the mapping may call otherwise. */
static void rename_link(const mapping *self, weft_column *value) {
  const char *stored = value->row_of;
  value->row_of = NULL;
  for (uint32_t t = 0; stored && t < self->table_count; t++) {
    const mapped_table *table = &self->tables[t];
    if (table->lh5_rows && strncmp(table->path, "/events/", 8) == 0 &&
        strcmp(table->path + 8, stored) == 0)
      value->row_of = table->name;
  }
}

static weft_status resolve(mapping *self, hdf5_file *file, candidates *lists,
                           const resolve_listener *listener) {
  for (uint32_t t = 0; t < self->table_count; t++) {
    lists[t] = (candidates){&self->tables[t], .end = &lists[t].first};
    WEFT_TRY(weft_explain(gather(self, file, &lists[t]), "table '%s'", self->tables[t].name));
  }
  WEFT_TRY(pass_over_other_lengths(self, file, lists));
  for (uint32_t t = 0; t < self->table_count; t++) {
    mapped_table *table = &self->tables[t];
    WEFT_TRY(keep_fitting(self, &lists[t], listener));
    for (uint32_t c = 0; !self->of_weft && c < table->column_count; c++)
      rename_link(self, &table->columns[c].value);
  }
  return WEFT_OK;
}

static void keep(void *node WEFT_UNUSED) {}

weft_status mapping_resolve(mapping *self, hdf5_file *file, const resolve_listener *listener) {
  candidates *lists;
  WEFT_TRY(ARENA_NEW(&file->memory, lists, self->table_count));
  h5_scope scope; /* so that a read error cannot pass for a column that does not fit */
  h5_enter(&scope);
  h5_try(&scope, resolve(self, file, lists, listener));
  for (uint32_t t = 0; t < self->table_count; t++) tdestroy(lists[t].by_name, keep);
  return h5_leave(&scope);
}
