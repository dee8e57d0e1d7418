/* Where everything lies in a file. All that grows is a dataset with a value for each
 * commit, failure, event or block, or for each row that another dataset of offsets counts. Writing,
 * copying and checking a file go through its datasets and need not know about tables. */
#ifndef WEFT_IO_LAYOUT_H
#define WEFT_IO_LAYOUT_H

#include "values.h"

#include <weft/internal/stored.h>

/* The datasets that every file has. */
enum {
  DATASET_COMMITS = 0, /* five, as in weft_commit */
  DATASET_FAILED = 5,  /* run, lumi and event */
  DATASET_CAUSE = 8,
  DATASET_IDS = 9, /* run, lumi and event */
  DATASET_OF_TABLES = 12
};

enum { COMMIT_COLUMNS = 5, CAUSE_BYTES = 256 };

/* Parents that are no datasets. */
enum { PER_EVENT = -1, PER_FAILURE = -2, PER_COMMIT = -3, PER_BLOCK = -4 };

typedef struct dataset_spec {
  const char *path;
  weft_column value;
  enum { OF_VALUES, OF_OFFSETS, OF_CAUSES } holds;
  int parent; /* the offsets that count its rows, which come before it; or one of the above */
} dataset_spec;

/* Indices of datasets. `lists` is -1 unless the column has them, as is `rows` for one per event.
 *
 * lh5 cannot read a dataset of several dimensions that lies inside `flattened_data`. So there an
 * array is nested lists of equal length. The datasets from `arrays` up to `items` are then the
 * offsets of its dimensions. Otherwise the two are the same. Either way `arrays` has an entry for
 * each of the column's values. */
typedef struct column_layout {
  int lists, arrays, items;
} column_layout;

typedef struct table_layout {
  int rows;
  int first, end;
  column_layout *columns;
} table_layout;

typedef struct layout {
  uint32_t table_count;
  const weft_stored_table *tables;
  table_layout *table_layouts; /* of each table */
  const weft_stored_table **by_name;
  int dataset_count;
  dataset_spec *datasets;

  /* The datasets from `first_of_blocks` on are the columns of these; see blocks/blocks.h. */
  uint32_t block_table_count;
  const weft_stored_blocks *block_tables;
  int first_of_blocks;
} layout;

/* The level that a dataset's filter names, so that merging and recovering can keep it. */
typedef enum deflate_level { NOT_DEFLATED, DEFLATE_QUICK, DEFLATE_SMALLEST } deflate_level;

/* How a file stores its datasets. */
typedef struct storage {
  deflate_level level;
  uint32_t chunk_rows;
} storage;

#define DEFAULT_CHUNK_ROWS 131072

/* `tables` is borrowed, and the rest comes from `memory`. */
weft_status layout_create(arena *memory, const weft_stored_table *tables, uint32_t count,
                          layout *self);

/* The index of a table, or -1. */
int layout_find(const layout *self, const char *name);

/* Fails, saying how, unless `b` has the same tables and columns as `a`, in the same order. */
weft_status layout_match(const layout *a, const layout *b);

/* Gives columns with no unit those of another file that matches, so that a third must match both.
 * `self` is a store's, and so is `memory`. */
weft_status layout_learn_units(arena *memory, layout *self, const layout *other);

/* Refuses a name of a table or column that the `datatype` attributes could not hold. */
weft_status layout_check_name(const char *name);

/* The text of a `datatype` attribute, such as "table{a,b}"; null if memory is short. */
const char *table_datatype(arena *memory, const weft_schema *schema);

/* Sets the attributes of a column whose datasets are there. Its values lie within `depth` groups.
 * `nested` says that they are arrays, stored as lists. */
weft_status column_describe(hid_t parent, arena *memory, const char *path,
                            const weft_column *column, unsigned depth, bool nested);

size_t dataset_value_size(const dataset_spec *self);
uint32_t dataset_chunk_rows(const dataset_spec *self, storage options);

/* Makes it, empty. */
weft_status dataset_create(hid_t file, const dataset_spec *self, storage options);

#endif
