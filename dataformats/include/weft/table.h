/* Declaring the tables that modules pass to each other.
 *
 * Since: 0.1. */
#ifndef WEFT_TABLE_H
#define WEFT_TABLE_H

#include <weft/table/columns.h>

/* An input or output of one module. Weft fills it in and owns it. An optional input that was left
 * out stays null. */
typedef struct weft_port weft_port;

/* Declares a table from a list of `X(type, name)` or `X(type, name, "unit")`:
 *
 *   #define PULSE_COLUMNS(X) X(float, height, "mV") X(list(int16_t), samples)
 *   WEFT_TABLE(pulses, PULSE_COLUMNS);
 *
 * That gives `pulses`, a read-only view; `pulses_out`, a writable one; `pulses_schema`; and
 * `pulses_port`, the type of a module's member for such a product, whose `handle` is the weft_port.
 * A view has `events`, `capacity` and `offsets` as a weft_table does, so no column may have those
 * names. Then it has a pointer for each column, or for a list a struct like weft_column_data. Views
 * borrow their memory, and are passed to kernels by value.
 *
 * A type is one of these, and any other is a compile error that says what to write:
 *
 * - `uint8_t` to `uint64_t`, `int8_t` to `int64_t`, `float`, `double` or `bool`.
 * - `text(16)`: a `char[16]`. A shorter text ends at a zero byte, and what follows does not count.
 * - `row_of(hits)`: a link, the `int32_t` index of a row of `hits` within the event, or -1.
 * - `array(float, 5, 5)`: a `float[5][5]`, of any type above and with up to 8 sizes.
 * - `list(float)`: any number of values, of any type above.
 *
 * In a link, `hits` is the module's port of that name, or else its only table that is called so. A
 * module that just passes links on need not read their target. Tables with no events have no links.
 *
 * - A job is refused if a module reads links and their target, but gets another table or one that a
 *   filter has thinned.
 * - On `sim`, a link that is neither -1 nor a row of its target stops the job.
 * - The job warns if an output stores links without their target, if `row_of` names none of the
 *   producer's tables, and if a module reads plain numbers as links into one of its inputs. */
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

/* Lets the struct type `name` pass between modules as a product of WEFT_OPAQUE, and declares
 * `NAME_schema` and `NAME_port` for it. See weft_put_opaque(). Weft never copies, stores or filters
 * such a struct, so pointers in it suit only readers on the same backend. */
#define WEFT_OPAQUE_TYPE(name)                                                                     \
  typedef union name##_port {                                                                      \
    weft_port *handle;                                                                             \
    name *object_;                                                                                 \
  } name##_port;                                                                                   \
  WEFT_UNUSED static const weft_schema name##_schema = {#name, 0, NULL}

#endif
