/* Sorting a file's columns into blocks. */
#include "survey.h"

static weft_status add_block(survey *self, const char *path, uint64_t rows, block **added) {
  WEFT_TRY(ARENA_NEW(&self->contents.file.memory, *added, 1));
  **added = (block){path, rows, .end = &(*added)->first, .events = rows, .next = self->blocks};
  (*added)->table.path = path;
  self->blocks = *added;
  return WEFT_OK;
}

static void add_leaf(block *to, leaf *added) {
  const field *items = column_items(&added->stored);
  to->bytes += (double)items->rows * (double)weft_value_size(&items->value);
  added->block = to;
  *to->end = added;
  to->end = &added->next;
}

/* The outermost LH5 table that a column lies in, or else its record, or else its group. */
static weft_status find_owner(hdf5_file *file, const leaf *of, const char **path, bool *is_table) {
  const char *dataset = of->stored.levels->in->path;
  *is_table = strlen(dataset) < strlen(of->reference);
  *path = *is_table ? dataset : "/";
  for (const char *slash = of->reference; !*is_table && (slash = strchr(slash + 1, '/'));) {
    const char *datatype;
    WEFT_TRY(weft_allocated(*path = arena_print(&file->memory, "%.*s", (int)(slash - of->reference),
                                                of->reference)));
    WEFT_TRY(object_attribute(file, *path, "datatype", &datatype));
    *is_table = datatype && strncmp(datatype, "table{", 6) == 0;
  }
  return WEFT_OK;
}

/* Lists of lists need a table of rows, so they go only with those that have the same rows. */
static bool belongs_to(const leaf *column, const char *path, const block *candidate) {
  const field *ends = column->stored.levels;
  if (ends->rows != candidate->rows || strcmp(path, candidate->path) != 0 ||
      candidate->table.lh5_rows != (column->stored.lists > 1))
    return false;
  return column->stored.lists <= 1 || field_check_same_ends(ends, candidate->first->stored.levels,
                                                            (span){0, ends->rows}) == WEFT_OK;
}

static weft_status place(survey *self, const char *reference) {
  hdf5_file *file = &self->contents.file;
  leaf *column;
  WEFT_TRY(ARENA_NEW(&file->memory, column, 1));
  *column = (leaf){reference, strrchr(reference, '/') + 1};
  weft_status status = column_open(file, reference, 0, &column->stored);
  if (status != WEFT_OK || column->stored.lists > 2)
    return status == WEFT_ERROR_DATA ? WEFT_OK : status;
  WEFT_TRY(dataset_prepare(column_items(&column->stored)->in));

  const char *path, *class;
  bool is_table;
  WEFT_TRY(find_owner(file, column, &path, &is_table));
  block *home = self->blocks;
  while (home && !belongs_to(column, path, home)) home = home->next;
  if (!home) {
    WEFT_TRY(add_block(self, path, column->stored.levels->rows, &home));
    WEFT_TRY(object_attribute(file, path, "NX_class", &class));
    home->is_nexus = class && strcmp(class, "NXevent_data") == 0;
    home->is_table = is_table || home->is_nexus;
    home->table.lh5_rows = column->stored.lists > 1;
  }
  add_leaf(home, column);
  return WEFT_OK;
}

static bool lies_within(const char *inner, const char *outer) {
  const size_t length = strlen(outer);
  return length == 1 ||
         (strncmp(inner, outer, length) == 0 && (inner[length] == '/' || !inner[length]));
}

static bool comes_before(const block *a, const block *b) {
  return a->is_table != b->is_table ? a->is_table : a->bytes >= b->bytes;
}

weft_status find_blocks(survey *self) {
  reference_list all = {0};
  WEFT_TRY(columns_within(&self->contents.file, "/", &all));
  for (uint32_t i = 0; i < all.count; i++) WEFT_TRY(place(self, all.items[i]));

  FOR_EACH_BLOCK(it, self) {
    it->is_all = !it->table.lh5_rows;
    FOR_EACH_BLOCK(other, self)
    it->is_all &= other == it || !lies_within(other->path, it->path) ||
                  (other->table.lh5_rows && other->rows == it->rows);
  }

  /* The list is in the reverse of the file's order, which this restores among equals. */
  block *unsorted = self->blocks;
  for (self->blocks = NULL; unsorted;) {
    block *moved = unsorted, **link = &self->blocks;
    unsorted = moved->next;
    while (*link && !comes_before(moved, *link)) link = &(*link)->next;
    moved->next = *link;
    *link = moved;
  }
  return WEFT_OK;
}
