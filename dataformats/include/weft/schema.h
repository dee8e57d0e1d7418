/* Tables as they are known at run time. <weft/table.h> gives typed views of them. */
#ifndef WEFT_SCHEMA_H
#define WEFT_SCHEMA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <weft/export.h>

#define WEFT_TYPES(X)                                                                              \
  X(WEFT_U8, uint8_t, "u8")                                                                        \
  X(WEFT_U16, uint16_t, "u16")                                                                     \
  X(WEFT_U32, uint32_t, "u32")                                                                     \
  X(WEFT_U64, uint64_t, "u64")                                                                     \
  X(WEFT_I8, int8_t, "i8")                                                                         \
  X(WEFT_I16, int16_t, "i16")                                                                      \
  X(WEFT_I32, int32_t, "i32")                                                                      \
  X(WEFT_I64, int64_t, "i64")                                                                      \
  X(WEFT_F32, float, "f32")                                                                        \
  X(WEFT_F64, double, "f64")

#define WEFT_TYPE_CODE_(code, c_type, name) code,
typedef enum weft_type { WEFT_TYPES(WEFT_TYPE_CODE_) } weft_type;

WEFT_API size_t weft_type_size(weft_type type);
WEFT_API const char *weft_type_name(weft_type type);

/* A column has one value per row, or a list of them. A value is a number, a bool, a text or a link,
 * or a fixed array of one of these. For numbers, leave all that follows `unit` zero. */
typedef struct weft_column {
  const char *name;
  weft_type type;   /* WEFT_U8 for bools and texts, WEFT_I32 for links */
  bool list;        /* a list of values per row, not one value */
  const char *unit; /* null or empty if there is none */
  bool boolean;
  uint8_t rank;          /* of an array */
  uint32_t text;         /* the bytes of a text, which ends at a zero byte if it is shorter */
  const uint32_t *shape; /* an array's `rank` sizes; the last index runs fastest, as in C */
  /* A link is the index of a row within its event, or -1. This names the table of that row among
   * the producer's inputs and outputs, by the name of its port or of its schema. */
  const char *row_of;
  void *reserved_[1];
} weft_column;

/* HDF5 has 32 dimensions, and the rows take one. */
enum { WEFT_MAX_RANK = 31 };

/* The bytes of one of a column's values. */
WEFT_API size_t weft_value_size(const weft_column *column);

/* A table fits a schema if it has all of its columns, by name and type, in any order. */
typedef struct weft_schema {
  const char *name;
  uint32_t column_count;
  const weft_column *columns;
} weft_schema;

/* The index of the column, or -1. */
WEFT_API int weft_schema_find(const weft_schema *schema, const char *column);

/* How a product relates to the events of a batch. */
typedef enum weft_extent {
  WEFT_ROWS,      /* any number of rows per event */
  WEFT_PER_EVENT, /* exactly one row per event */
  WEFT_NO_EVENTS, /* conditions and results of the job */
  WEFT_OPAQUE     /* no table: a struct that is only passed on */
} weft_extent;

/* The most rows of a table, and the most values of a list column, in one batch. */
#define WEFT_MAX_ROWS 0x7FFFFFFFu

/* Row r of a list column is values[start[r]] to values[start[r] + length[r] - 1]. Lists may lie in
 * any order, with gaps. Other columns have only `values`, one per row. */
typedef struct weft_column_data {
  void *values;
  uint32_t *start, *length;
  uint32_t capacity; /* of a list's values */
} weft_column_data;

/* Event e has the rows offsets[e] to offsets[e + 1] - 1, and offsets[0] is 0. */
typedef struct weft_table {
  const weft_schema *schema;
  weft_extent extent;
  uint32_t events;
  uint32_t capacity; /* the rows of an input on the host; on a device, only a bound on them */
  uint32_t *offsets; /* null unless the extent is WEFT_ROWS */
  weft_column_data *columns; /* in the schema's order; this array is in host memory */
} weft_table;

/* The rows of a table or view. Use it where the table's memory can be read. */
#define weft_rows(table) ((table).offsets ? (table).offsets[(table).events] : (table).capacity)

#endif
