/* Declares a table once, as a list of X(type, name) or X(type, name, "unit"):
 *
 *   #define PULSE_COLUMNS(X) X(float, height, "mV") X(list(int16_t), samples)
 *   WEFT_TABLE(pulses, PULSE_COLUMNS);
 *
 * A type is one of these:
 *
 *   uint8_t to uint64_t, int8_t to int64_t, float, double, bool
 *   text(16)             a char[16], which ends at a zero byte if it is shorter
 *   row_of(hits)         an int32_t: the index of a row of `hits` within the event, or -1
 *   array(float, 5, 5)   a float[5][5]; of any type above, with up to 8 sizes
 *   list(float)          any number of values, of any type above
 *
 * That gives `pulses`, a read-only view; `pulses_out`, a writable one; `pulses_schema`; and
 * `pulses_port`, by which a module names such a product. A view has `events`, `capacity` and
 * `offsets` as a weft_table does, then a pointer per column, or for a list a struct like
 * weft_column_data. Views borrow their memory, and are passed to kernels by value. */
#ifndef WEFT_TABLE_H
#define WEFT_TABLE_H

#include <weft/table/columns.h>

/* An input or output of one module. The framework fills it in; an input left out stays null. */
typedef struct weft_port weft_port;

#define WEFT_TABLE(name, COLUMNS)                                                                  \
  COLUMNS(WEFT_CHECK_COLUMN_)                                                                      \
  typedef struct name {                                                                            \
    uint32_t events, capacity;                                                                     \
    const uint32_t *offsets;                                                                       \
    COLUMNS(WEFT_READ_MEMBER_)                                                                     \
  } name;                                                                                          \
  typedef struct name##_out {                                                                      \
    uint32_t events, capacity;                                                                     \
    uint32_t *offsets;                                                                             \
    COLUMNS(WEFT_WRITE_MEMBER_)                                                                    \
  } name##_out;                                                                                    \
  typedef union name##_port {                                                                      \
    weft_port *handle;                                                                             \
    name *view_; /* never set: these let the compiler check the type of a view */                  \
    name##_out *out_;                                                                              \
  } name##_port;                                                                                   \
  static const weft_column name##_columns_[] = {COLUMNS(WEFT_COLUMN_)};                            \
  WEFT_UNUSED static const weft_schema name##_schema = {                                           \
      #name, sizeof name##_columns_ / sizeof(weft_column), name##_columns_}

/* Lets the struct type `name` be an opaque product, with `name_schema` and `name_port`. */
#define WEFT_OPAQUE_TYPE(name)                                                                     \
  typedef union name##_port {                                                                      \
    weft_port *handle;                                                                             \
    name *object_;                                                                                 \
  } name##_port;                                                                                   \
  WEFT_UNUSED static const weft_schema name##_schema = {#name, 0, NULL}

#endif
