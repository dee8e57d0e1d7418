/* Tables as they are known at run time. <weft/table.h> gives typed views of them.
 *
 * Hooks: any, or outside a job.
 * Threads: any.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_SCHEMA_H
#define WEFT_SCHEMA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <weft/export.h>

/* Applies `X(code, C type, name)` to each type of number. */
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

/* The types of number that a column can hold. */
typedef enum weft_type { WEFT_TYPES(WEFT_TYPE_CODE_) } weft_type;

/* Gives the bytes of one number of this type. */
WEFT_API size_t weft_type_size(weft_type type);

/* Gives the type's short name, such as "u8" or "f64".
 * Pointers: the text is static. */
WEFT_API const char *weft_type_name(weft_type type);

/* Describes a column. It has one value in each row, or a list of them. A value is a number, a bool,
 * a text or a link, or a fixed array of one of these, and has at most 256 MiB. For numbers, leave
 * all that follows `unit` zero. */
typedef struct weft_column {
  const char *name; /* unique in its table */
  weft_type type;   /* WEFT_U8 for bools and texts, WEFT_I32 for links */
  bool list;        /* a list of values per row, not one value */
  const char *unit; /* null or empty if there is none */
  bool boolean;     /* it holds bools. Since: 0.2. */
  uint8_t rank;     /* the dimensions of an array; else 0. Since: 0.2. */
  /* The bytes of a text, which ends at a zero byte if it is shorter. Since: 0.2. */
  uint32_t text;
  /* An array's `rank` sizes; the last index runs fastest, as in C. Since: 0.2. */
  const uint32_t *shape;
  /* Makes it a link: the index of a row within its event, or -1. This names the table of that row
   * among the producer's inputs and outputs, by the name of its port or else of its schema.
   * Since: 0.2. */
  const char *row_of;
  void *reserved_[1];
} weft_column;

/* The most dimensions of an array. HDF5 has 32, and the rows take one. Since: 0.2. */
enum { WEFT_MAX_RANK = 31 };

/* Gives the bytes of one of a column's values, such as a whole array or text. Since: 0.2. */
WEFT_API size_t weft_value_size(const weft_column *column);

/* The columns of a table. A table fits a schema if it has all of these, by name and type, in any
 * order. */
typedef struct weft_schema {
  const char *name;           /* such as "pixel_digis" */
  uint32_t column_count;      /* how many `columns` there are */
  const weft_column *columns; /* in their order */
} weft_schema;

/* Gives the index of the column with this name, or -1. Since: 0.2. */
WEFT_API int weft_schema_find(const weft_schema *schema, const char *column);

/* How a product relates to the events of a batch. */
typedef enum weft_extent {
  WEFT_ROWS,      /* any number of rows per event */
  WEFT_PER_EVENT, /* exactly one row per event, so event e has row e */
  WEFT_NO_EVENTS, /* `capacity` rows that belong to no event: conditions and results */
  WEFT_OPAQUE     /* no table, but a struct; see WEFT_OPAQUE_TYPE */
} weft_extent;

/* The most rows of a table, and the most values of a list column, in one batch. */
#define WEFT_MAX_ROWS 0x7FFFFFFFu

/* The arrays of one column. Row r of a list column is values[start[r]] to values[start[r] +
 * length[r] - 1]. Lists may lie in any order, with gaps. */
typedef struct weft_column_data {
  void *values;             /* one for each row, or the values of all lists */
  uint32_t *start, *length; /* for a list column only: one of each for each row */
  uint32_t capacity;        /* for a list column only: the room in `values` */
} weft_column_data;

/* A table whose columns are only known at run time. Event e has the rows offsets[e] to
 * offsets[e + 1] - 1, and offsets[0] is 0. */
typedef struct weft_table {
  const weft_schema *schema; /* its columns */
  weft_extent extent;        /* how its rows relate to events */
  uint32_t events;           /* how many it has */
  uint32_t capacity; /* the rows of an input on the host; on a device, only a bound on them */
  uint32_t *offsets; /* `events + 1` of them; null unless the extent is WEFT_ROWS */
  weft_column_data *columns; /* in the schema's order; this array is in host memory */
} weft_table;

/* Gives the rows in use of a weft_table or a view. It reads the offsets, so a device implementation
 * must call it inside a kernel. */
#define weft_rows(table) ((table).offsets ? (table).offsets[(table).events] : (table).capacity)

#endif
