/* How WEFT_TABLE reads its columns. Nothing here is for use elsewhere.
 *
 * WEFT_PARSE_(WEFT_IS_##type) gives these facts about a type:
 *
 *   valid, count, c_type, brackets, code, boolean, rank, text, shape, row_of
 *
 * `count` is WEFT_ONE_, or WEFT_MANY_ for a list. A value is a `c_type brackets`, such as
 * `float [5][5]`. From `code` on they are members of weft_column. */
#ifndef WEFT_TABLE_COLUMNS_H
#define WEFT_TABLE_COLUMNS_H

#include <weft/schema.h>

/* clang-format off */

/* A known type becomes three arguments, of which the last is whatever was written after it. An
 * unknown one stays one argument, so that the invalid facts take the second place. */
#define WEFT_FACTS_(...) ~, (__VA_ARGS__),
#define WEFT_PARSE_(...)                                                                           \
  WEFT_PICK_(__VA_ARGS__, (0, WEFT_ONE_, char, , WEFT_U8, false, 0, 0, NULL, NULL), , )
#define WEFT_PICK_(skipped, facts, after, ...) sizeof #after == 1 && WEFT_SPREAD_ facts
#define WEFT_SPREAD_(...) __VA_ARGS__

#define WEFT_NUMBER_(c_type, code, boolean)                                                        \
  WEFT_FACTS_(1, WEFT_ONE_, c_type, , code, boolean, 0, 0, NULL, NULL)
#define WEFT_IS_uint8_t WEFT_NUMBER_(uint8_t, WEFT_U8, false)
#define WEFT_IS_uint16_t WEFT_NUMBER_(uint16_t, WEFT_U16, false)
#define WEFT_IS_uint32_t WEFT_NUMBER_(uint32_t, WEFT_U32, false)
#define WEFT_IS_uint64_t WEFT_NUMBER_(uint64_t, WEFT_U64, false)
#define WEFT_IS_int8_t WEFT_NUMBER_(int8_t, WEFT_I8, false)
#define WEFT_IS_int16_t WEFT_NUMBER_(int16_t, WEFT_I16, false)
#define WEFT_IS_int32_t WEFT_NUMBER_(int32_t, WEFT_I32, false)
#define WEFT_IS_int64_t WEFT_NUMBER_(int64_t, WEFT_I64, false)
#define WEFT_IS_float WEFT_NUMBER_(float, WEFT_F32, false)
#define WEFT_IS_double WEFT_NUMBER_(double, WEFT_F64, false)
#define WEFT_IS_bool WEFT_NUMBER_(bool, WEFT_U8, true)
#define WEFT_IS__Bool WEFT_IS_bool
#define WEFT_IS_weft_decision_ WEFT_NUMBER_(uint8_t, WEFT_U8, true)

#define WEFT_IS_text(bytes)                                                                        \
  WEFT_FACTS_(1, WEFT_ONE_, char, [bytes], WEFT_U8, false, 0, bytes, NULL, NULL)
#define WEFT_IS_row_of(table)                                                                      \
  WEFT_FACTS_(1, WEFT_ONE_, int32_t, , WEFT_I32, false, 0, 0, NULL, #table)

#define WEFT_IS_list(type) WEFT_AS_LIST_(WEFT_PARSE_(WEFT_IS_##type))
#define WEFT_AS_LIST_(...) WEFT_LIST_OF_(__VA_ARGS__)
#define WEFT_LIST_OF_(valid, count, ...) WEFT_FACTS_(valid, WEFT_MANY_, __VA_ARGS__)
#define WEFT_ONE_IS_LIST_ false
#define WEFT_MANY_IS_LIST_ true

#define WEFT_IS_array(type, ...)                                                                   \
  WEFT_AS_ARRAY_(WEFT_PARSE_(WEFT_IS_##type), WEFT_RANK_(__VA_ARGS__, 8, 7, 6, 5, 4, 3, 2, 1, ),   \
                 __VA_ARGS__)
#define WEFT_RANK_(a, b, c, d, e, f, g, h, rank, ...) rank
#define WEFT_AS_ARRAY_(...) WEFT_ARRAY_OF_(__VA_ARGS__)
#define WEFT_ARRAY_OF_(valid, count, c_type, brackets, code, boolean, no_rank, text, no_shape,     \
                       row_of, rank, ...)                                                          \
  WEFT_FACTS_(valid && !count##IS_LIST_, count, c_type,                                            \
              WEFT_BRACKETS_##rank##_(__VA_ARGS__) brackets, code, boolean, rank, text,            \
              WEFT_SHAPE_(__VA_ARGS__), row_of)
#define WEFT_BRACKETS_1_(n) [n]
#define WEFT_BRACKETS_2_(n, ...) [n] WEFT_BRACKETS_1_(__VA_ARGS__)
#define WEFT_BRACKETS_3_(n, ...) [n] WEFT_BRACKETS_2_(__VA_ARGS__)
#define WEFT_BRACKETS_4_(n, ...) [n] WEFT_BRACKETS_3_(__VA_ARGS__)
#define WEFT_BRACKETS_5_(n, ...) [n] WEFT_BRACKETS_4_(__VA_ARGS__)
#define WEFT_BRACKETS_6_(n, ...) [n] WEFT_BRACKETS_5_(__VA_ARGS__)
#define WEFT_BRACKETS_7_(n, ...) [n] WEFT_BRACKETS_6_(__VA_ARGS__)
#define WEFT_BRACKETS_8_(n, ...) [n] WEFT_BRACKETS_7_(__VA_ARGS__)

/* WEFT_IS_PLAIN_ tells `cov` from `cov[3]` and `*cov`, which make a parameter a pointer. */
#ifdef __cplusplus
extern "C++" {
template <uint32_t... sizes> struct weft_shape_ { static const uint32_t of[sizeof...(sizes)]; };
template <uint32_t... sizes> const uint32_t weft_shape_<sizes...>::of[sizeof...(sizes)] = {sizes...};
template <class function> struct weft_plain_ { static const bool is = false; };
template <> struct weft_plain_<void(char)> { static const bool is = true; };
}
#define WEFT_SHAPE_(...) (weft_shape_<__VA_ARGS__>::of)
#define WEFT_IS_PLAIN_(name) weft_plain_<void(char name)>::is
#define WEFT_TABLE_ASSERT_ static_assert
#else
#define WEFT_SHAPE_(...) ((const uint32_t[]){__VA_ARGS__})
#define WEFT_IS_PLAIN_(name) _Generic((void (*)(char name))0, void (*)(char): 1, default: 0)
#define WEFT_TABLE_ASSERT_ _Static_assert
#endif

/* What WEFT_TABLE makes of each X(type, name, unit). */

#define WEFT_APPLY_(macro, ...) macro(__VA_ARGS__)

#define WEFT_CHECK_COLUMN_(type, ...)                                                              \
  WEFT_APPLY_(WEFT_CHECK_AS_, #type, WEFT_PARSE_(WEFT_IS_##type), __VA_ARGS__, )
#define WEFT_CHECK_AS_(type, valid, count, c_type, brackets, code, boolean, rank, text, shape,     \
                       row_of, name, ...)                                                          \
  WEFT_TABLE_ASSERT_(WEFT_IS_PLAIN_(name),                                                         \
                     "the column " #name " needs a plain name. For a fixed array, write "          \
                     "X(array(float, 3), name); for any length, X(list(float), name)");            \
  WEFT_TABLE_ASSERT_(valid && sizeof(c_type brackets) > 0,                                         \
                     "the column " #name " cannot be " type ". Write uint8_t to uint64_t, int8_t " \
                     "to int64_t, float, double, bool, text(16) or row_of(table); or "             \
                     "array(TYPE, 5, 5) of one of these; or list(TYPE) of any of them");

#define WEFT_READ_MEMBER_(type, ...)                                                               \
  WEFT_APPLY_(WEFT_MEMBER_AS_, const, WEFT_PARSE_(WEFT_IS_##type), __VA_ARGS__, )
#define WEFT_WRITE_MEMBER_(type, ...)                                                              \
  WEFT_APPLY_(WEFT_MEMBER_AS_, , WEFT_PARSE_(WEFT_IS_##type), __VA_ARGS__, )
#define WEFT_MEMBER_AS_(qualifier, valid, count, c_type, brackets, code, boolean, rank, text,      \
                        shape, row_of, name, ...)                                                  \
  count##MEMBER_(qualifier, __typeof__(qualifier c_type brackets)) name;
#define WEFT_ONE_MEMBER_(qualifier, value) value *
#define WEFT_MANY_MEMBER_(qualifier, value)                                                        \
  struct {                                                                                         \
    value *values;                                                                                 \
    qualifier uint32_t *start, *length;                                                            \
    uint32_t capacity;                                                                             \
  }

#define WEFT_COLUMN_(type, ...)                                                                    \
  WEFT_APPLY_(WEFT_COLUMN_AS_, WEFT_PARSE_(WEFT_IS_##type), __VA_ARGS__, NULL, )
#define WEFT_COLUMN_AS_(valid, count, c_type, brackets, code, boolean, rank, text, shape, row_of,  \
                        name, unit, ...)                                                           \
  {#name, code, count##IS_LIST_, unit, boolean, rank, text, shape, row_of, {0}},

/* clang-format on */

#endif
