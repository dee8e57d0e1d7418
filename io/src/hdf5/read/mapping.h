/* A mapping says which datasets of a file are which table's columns, and how their rows are tied to
 * events. It comes from the configuration, or from what Weft's own files say about themselves. It
 * is resolved against one file, and then serves for all that are like it.
 * docs/reference/hdf5-input.md has the rules. All references in it are absolute. */
#ifndef WEFT_IO_MAPPING_H
#define WEFT_IO_MAPPING_H

#include "column.h"

#include <weft/fields.h>

typedef struct mapped_column {
  const char *reference;
  weft_column value;   /* its name; once resolved, all of it as it is offered */
  const char *problem; /* why it cannot be read, which matters only if it is; or null */
  bool converted;      /* a reader has declared its type, so each file's is converted to that */
  const char *unit;    /* the first that a file has given */
} mapped_column;

typedef struct mapped_table {
  const char *name, *path;

  /* With none of these it has one row per event. */
  const char *starts, *ends, *counts, *offsets, *group_by;
  bool lh5_rows; /* its columns' outer `cumulative_length` gives the rows */

  uint32_t column_count;
  mapped_column *columns;
  bool takes_others; /* resolving adds all else under `path` that fits */

  /* From resolving. */
  weft_texts anchors;    /* the columns that can tell its length, even if none is read */
  weft_texts losses;     /* why each was passed over that looks like one of its columns */
  weft_texts considered; /* the references of its columns and of all that was passed over; sorted */
  bool unread;           /* not even its rows are needed */
  bool is_whole;         /* no column is left out, so a file that has more would lose them */
} mapped_table;

enum { ID_RUN, ID_LUMI, ID_EVENT, ID_COUNT };

typedef struct mapping {
  arena memory;
  uint32_t table_count;
  mapped_table *tables;
  const char *ids[ID_COUNT]; /* references, or null */
  uint32_t max_text;         /* as for field_open() */
  bool of_weft;              /* it was made from a file of Weft's own layout */
  bool has_all_tables;       /* of the first file, so a file that has more would lose them */
} mapping;

static inline bool mapped_has_rows(const mapped_table *table) {
  return table->starts || table->ends || table->counts || table->offsets || table->group_by ||
         table->lh5_rows;
}

static inline weft_extent mapped_extent(const mapped_table *table) {
  return mapped_has_rows(table) ? WEFT_ROWS : WEFT_PER_EVENT;
}

/* Whether no table has an entry for each event, so that the values of `group_by` make the events.
 */
bool mapping_groups_all(const mapping *self);

/* Null if there is none of that name. */
mapped_table *mapping_table(const mapping *self, const char *name);

/* A reference with `_` for all that a name cannot have. Null if memory is short. */
const char *column_name(arena *memory, const char *reference);

/* mapping.c: from the source's parameters. Mistakes are WEFT_ERROR_CONFIG, with their place. */

weft_status mapping_read_tables(mapping *self, const weft_tree *tables);

/* After resolving, since `ids` names columns. It may be null. */
weft_status mapping_read_ids(mapping *self, const weft_tree *ids);

/* own_mapping.c */

/* Whether it is Weft's output, or a copy of such a file's /events. */
bool has_own_layout(hdf5_file *file);

/* The same, as a status that says what to do. */
weft_status check_own_layout(hdf5_file *file);

/* Checks the format of such a file, and gives its whole events; UINT64_MAX if it does not say. */
weft_status read_own_header(hid_t file, int32_t *format, uint64_t *events);

/* The names of its tables. */
weft_status list_own_tables(hdf5_file *file, weft_texts *names);

/* Maps these tables of such a file, or all if `only` is null. */
weft_status mapping_of_own(mapping *self, hdf5_file *file, const weft_texts *only);

/* resolve.c */

/* Is told of each dataset that is passed over. `doubtful` says that it may have been meant. */
typedef struct resolve_listener {
  void (*passed_over)(void *data, const mapped_table *table, const char *why, bool doubtful);
  void *data;
} resolve_listener;

/* What a stored column is within that table, under the name that `value` has. Fails if its lists
 * are too deep for the table, or not deep enough. */
weft_status column_in_table(const mapped_table *table, const char *reference,
                            const stored_column *stored, weft_column *value);

/* Finds each table's columns, and what they hold. `listener` may be null. */
weft_status mapping_resolve(mapping *self, hdf5_file *file, const resolve_listener *listener);

#endif
