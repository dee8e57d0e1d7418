/* Which fields of Arrow's records make which tables. Constant once the job is created. */
#ifndef WEFT_EXCHANGE_MAPPING_H
#define WEFT_EXCHANGE_MAPPING_H

#include <weft/internal/arrow_reader.h>
#include <weft/internal/tables.h>

typedef struct arrow_type {
  weft_column value;
  enum { AS_IS, BITS, STRINGS, LARGE_STRINGS, STRING_VIEWS } layout; /* of its items */
  const char *unsupported; /* or else the name of a type that Weft cannot hold */
} arrow_type;

/* The type of a column whose values have this schema. */
weft_status arrow_type_of(arena *memory, const struct ArrowSchema *values, uint32_t max_text,
                          arrow_type *type);

/* The bytes of a list's offset; 0 if it is no list. */
static inline int list_width(const struct ArrowSchema *node) {
  return strcmp(node->format, "+l") == 0 ? 4 : strcmp(node->format, "+L") == 0 ? 8 : 0;
}

static inline bool is_record(const struct ArrowSchema *node) {
  return strcmp(node->format, "+s") == 0;
}

typedef struct arrow_column {
  weft_arrow_path path;
  const char *title; /* such as "Jet_pt" or "Jet.pt" */
  arrow_type stored;
  weft_column value; /* as its readers get it */
  bool is_converted; /* to the type that a reader has declared */
} arrow_column;

typedef struct arrow_table {
  const char *name;
  weft_extent extent;
  uint32_t column_count;
  arrow_column *columns;
  arrow_column anchor; /* tells its rows, even if no column is read */
  weft_port *port;
} arrow_table;

enum { ID_RUN, ID_LUMI, ID_EVENT, ID_COUNT };

typedef struct arrow_mapping {
  arena memory;
  uint32_t max_text;
  uint32_t table_count;
  arrow_table *tables;
  arrow_column ids[ID_COUNT]; /* with a null title if there is none */
} arrow_mapping;

weft_status arrow_mapping_fill(arrow_mapping *self, const struct ArrowSchema *events,
                               const weft_arrow_reader *settings);

/* Fails, naming the column, if Weft cannot hold its type. */
weft_status arrow_column_check(const char *title, const arrow_type *type);

#endif
