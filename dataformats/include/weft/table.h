/* Declares a table once, as a list of X(type, name) or X(type, name, "unit"):
 *
 *   #define PULSE_COLUMNS(X) X(float, height, "mV") X(list(int16_t), samples)
 *   WEFT_TABLE(pulses, PULSE_COLUMNS);
 *
 * That gives `pulses`, a read-only view; `pulses_out`, a writable one; `pulses_schema`; and
 * `pulses_port`, by which a module names such a product. A view has `events`, `capacity` and
 * `offsets` as a weft_table does, then a pointer per column, or for a list a struct like
 * weft_column_data. Views borrow their memory, and are passed to kernels by value. */
#ifndef WEFT_TABLE_H
#define WEFT_TABLE_H

#include <weft/schema.h>

/* An input or output of one module. The framework fills it in; an input left out stays null. */
typedef struct weft_port weft_port;

#define WEFT_TABLE(name, COLUMNS)                                                                  \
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

/* The rest is how the macros above work. */

#define WEFT_READ_MEMBER_(type, ...) WEFT_MEMBER_OF_(const, WEFT_IS_##type, __VA_ARGS__, )
#define WEFT_WRITE_MEMBER_(type, ...) WEFT_MEMBER_OF_(, WEFT_IS_##type, __VA_ARGS__, )
#define WEFT_MEMBER_OF_(...) WEFT_MEMBER_AS_(__VA_ARGS__)
#define WEFT_MEMBER_AS_(qualifier, shape, c_type, code, name, ...)                                 \
  shape##MEMBER_(qualifier, c_type) name;
#define WEFT_ONE_MEMBER_(qualifier, c_type) qualifier c_type *
#define WEFT_MANY_MEMBER_(qualifier, c_type)                                                       \
  struct {                                                                                         \
    qualifier c_type *values;                                                                      \
    qualifier uint32_t *start, *length;                                                            \
    uint32_t capacity;                                                                             \
  }

#define WEFT_COLUMN_(type, ...) WEFT_COLUMN_OF_(WEFT_IS_##type, __VA_ARGS__, NULL, )
#define WEFT_COLUMN_OF_(...) WEFT_COLUMN_AS_(__VA_ARGS__)
#define WEFT_COLUMN_AS_(shape, c_type, code, name, unit, ...)                                      \
  {#name, code, shape##IS_LIST_, unit, {0}},
#define WEFT_ONE_IS_LIST_ false
#define WEFT_MANY_IS_LIST_ true

#define WEFT_IS_list(type) WEFT_AS_LIST_(WEFT_IS_##type)
#define WEFT_AS_LIST_(...) WEFT_LIST_OF_(__VA_ARGS__)
#define WEFT_LIST_OF_(shape, c_type, code) WEFT_MANY_, c_type, code
#define WEFT_IS_uint8_t WEFT_ONE_, uint8_t, WEFT_U8
#define WEFT_IS_uint16_t WEFT_ONE_, uint16_t, WEFT_U16
#define WEFT_IS_uint32_t WEFT_ONE_, uint32_t, WEFT_U32
#define WEFT_IS_uint64_t WEFT_ONE_, uint64_t, WEFT_U64
#define WEFT_IS_int8_t WEFT_ONE_, int8_t, WEFT_I8
#define WEFT_IS_int16_t WEFT_ONE_, int16_t, WEFT_I16
#define WEFT_IS_int32_t WEFT_ONE_, int32_t, WEFT_I32
#define WEFT_IS_int64_t WEFT_ONE_, int64_t, WEFT_I64
#define WEFT_IS_float WEFT_ONE_, float, WEFT_F32
#define WEFT_IS_double WEFT_ONE_, double, WEFT_F64

#endif
