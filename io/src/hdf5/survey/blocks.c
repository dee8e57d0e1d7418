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
static bool belongs_to(const leaf *column, const char *path, bool of_pulses,
                       const block *candidate) {
  const field *ends = column->stored.levels;
  if (ends->rows != candidate->rows || strcmp(path, candidate->path) != 0 ||
      candidate->of_pulses != of_pulses || candidate->table.lh5_rows != (column->stored.lists > 1))
    return false;
  return column->stored.lists <= 1 || field_check_same_ends(ends, candidate->first->stored.levels,
                                                            (span){0, ends->rows}) == WEFT_OK;
}

/* NXevent_data may have as many neutrons as pulses, so the names that it defines come first. */
static weft_status is_of_pulses(hdf5_file *file, const char *path, const leaf *column, bool *is) {
  const char *reference = reference_join(&file->memory, path, "event_index");
  WEFT_TRY(weft_allocated(reference));
  field index;
  *is = !has_word(column->name, "event_id|pixel_id|time_offset|time_of_flight|pulse_height") &&
        field_open(file, reference, 0, &index) == WEFT_OK &&
        index.rows == column->stored.levels->rows;
  return WEFT_OK;
}

/* Nobody takes a single value for a column, so it needs no mention. */
static weft_status set_aside(survey *self, leaf *column) {
  hdf5_file *file = &self->contents.file;
  WEFT_TRY(weft_allocated(column->problem = arena_print(&file->memory, "%s", weft_message())));
  h5_object found;
  if (object_find(file, column->reference, &found) == WEFT_OK && found.in && found.in->rank == 0)
    return WEFT_OK;
  column->next = self->unreadable;
  self->unreadable = column;
  return WEFT_OK;
}

static weft_status place(survey *self, const char *reference) {
  hdf5_file *file = &self->contents.file;
  leaf *column;
  WEFT_TRY(ARENA_NEW(&file->memory, column, 1));
  *column = (leaf){reference, strrchr(reference, '/') + 1};
  weft_status status = leaf_open(file, column);
  if (status != WEFT_OK) return status == WEFT_ERROR_DATA ? set_aside(self, column) : status;
  if (column->stored.lists > 2) return WEFT_OK;

  const char *path, *class;
  bool is_table, of_pulses = false;
  WEFT_TRY(find_owner(file, column, &path, &is_table));
  WEFT_TRY(object_attribute(file, path, "NX_class", &class));
  const bool is_nexus = class && strcmp(class, "NXevent_data") == 0;
  if (is_nexus) WEFT_TRY(is_of_pulses(file, path, column, &of_pulses));
  block *home = self->blocks;
  while (home && !belongs_to(column, path, of_pulses, home)) home = home->next;
  if (!home) {
    WEFT_TRY(add_block(self, path, column->stored.levels->rows, &home));
    home->is_nexus = is_nexus;
    home->of_pulses = of_pulses;
    home->is_table = is_table || is_nexus;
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
    for (const leaf *column = self->unreadable; column; column = column->next)
      it->is_all &= !lies_within(column->reference, it->path);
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
