#include "scalars.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <weft/internal/basics.h>
#include <weft/internal/kinds.h>

#define refuse(...) weft_fail(WEFT_ERROR_CONFIG, __VA_ARGS__)

/* A long double holds every 64-bit integer, so one path reads them all, and 1e6 is one too. */
_Static_assert(LDBL_MANT_DIG >= 64, "integers are read through long double");

static const struct {
  weft_type type;
  long double lowest, highest;
} numbers[] = {
    [WEFT_FIELD_I32] = {WEFT_I32, INT32_MIN, INT32_MAX},
    [WEFT_FIELD_U32] = {WEFT_U32, 0, UINT32_MAX},
    [WEFT_FIELD_I64] = {WEFT_I64, INT64_MIN, INT64_MAX},
    [WEFT_FIELD_U64] = {WEFT_U64, 0, UINT64_MAX},
    [WEFT_FIELD_F32] = {WEFT_F32, -FLT_MAX, FLT_MAX},
    [WEFT_FIELD_F64] = {WEFT_F64, -DBL_MAX, DBL_MAX},
    [WEFT_FIELD_NUMBERS] = {WEFT_F64, -DBL_MAX, DBL_MAX},
    [WEFT_FIELD_INTEGERS] = {WEFT_I64, INT64_MIN, INT64_MAX},
    [WEFT_FIELD_BYTES] = {WEFT_U64, 0, UINT64_MAX},
};

bool choices_next(const char **choices, char name[SCALAR_TEXT]) {
  if (!**choices) return false;
  size_t length = strcspn(*choices, "|");
  snprintf(name, SCALAR_TEXT, "%.*s", (int)length, *choices);
  *choices += length + ((*choices)[length] == '|');
  return true;
}

int choices_find(const char *choices, const char *name) {
  char choice[SCALAR_TEXT];
  for (int index = 0; choices_next(&choices, choice); index++)
    if (strcmp(choice, name) == 0) return index;
  return -1;
}

static weft_status read_choice(const char *choices, const char *text, int *index) {
  if ((*index = choices_find(choices, text)) >= 0) return WEFT_OK;
  weft_nearest nearest = {.name = text};
  char choice[SCALAR_TEXT];
  for (const char *rest = choices; choices_next(&rest, choice);)
    weft_nearest_offer(&nearest, choice);
  return refuse("'%.200s' is not one of %s%s", text, choices, nearest.hint);
}

static weft_status read_flag(const char *text, bool *flag) {
  static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
  for (size_t i = 0; i < WEFT_COUNT_OF(words); i++) {
    *flag = i % 2;
    if (strcasecmp(text, words[i]) == 0) return WEFT_OK;
  }
  return refuse("'%.200s' is not true or false", text);
}

/* 0 if it is no unit. */
static long double unit_size(const char *unit) {
  static const char prefixes[] = "kmgt";
  unit += *unit == ' ';
  if (!*unit || strcasecmp(unit, "B") == 0) return 1;
  const char *prefix = strchr(prefixes, tolower((unsigned char)*unit));
  bool binary = strcasecmp(unit + 1, "iB") == 0;
  if (!prefix || !(binary || strcasecmp(unit + 1, "B") == 0)) return 0;
  long double size = 1;
  for (const char *step = prefixes; step <= prefix; step++) size *= binary ? 1024 : 1000;
  return size;
}

/* Drops the underscores of 100_000. False if the text is too long to be a number. */
static bool join_digits(const char *text, char digits[SCALAR_TEXT]) {
  if (strlen(text) >= SCALAR_TEXT) return false;
  for (const char *c = text; *c; c++)
    if (*c != '_' || c == text || !isdigit((unsigned char)c[-1]) || !isdigit((unsigned char)c[1]))
      *digits++ = *c;
  *digits = '\0';
  return true;
}

static weft_status parse_number(weft_field_kind kind, const char *text, long double *value) {
  char digits[SCALAR_TEXT], *end = digits;
  weft_type type = numbers[kind].type;
  /* Each width has its own call, as rounding twice can change the last bit. */
  if (join_digits(text, digits))
    *value = type == WEFT_F32   ? strtof(digits, &end)
             : type == WEFT_F64 ? strtod(digits, &end)
                                : strtold(digits, &end);
  bool found = end != digits && !isnan(*value);
  if (kind == WEFT_FIELD_BYTES) {
    if (!found || unit_size(end) == 0)
      return refuse("'%.200s' is not a size such as 4096, 500MB or 2GiB", text);
    if (unit_size(end) > 1) *value = roundl(*value * unit_size(end));
  } else if (!found || *end) {
    return refuse("'%.200s' is not a number", text);
  }
  if (!weft_type_is_float(type) && *value != truncl(*value))
    return refuse("'%s' is not a whole number", text);
  return WEFT_OK;
}

static weft_status check_range(const weft_field *field, const char *text, long double value) {
  /* As floats, so that 0.1 is within a limit of 0.1. */
  bool single = field->kind == WEFT_FIELD_F32;
  weft_range range = weft_field_range(field);
  long double min = single ? (float)range.min : range.min;
  long double max = single ? (float)range.max : range.max;
  long double lowest = WEFT_MAX(numbers[field->kind].lowest, min);
  long double highest = WEFT_MIN(numbers[field->kind].highest, max);
  int digits = single ? FLT_DIG : numbers[field->kind].type == WEFT_F64 ? DBL_DIG : 20;
  if (value < lowest) return refuse("%s is out of range; the least is %.*Lg", text, digits, lowest);
  if (value > highest)
    return refuse("%s is out of range; the most is %.*Lg", text, digits, highest);
  return WEFT_OK;
}

static weft_status read_number(const weft_field *field, const char *text, void *member) {
  long double value = 0;
  WEFT_TRY(parse_number(field->kind, text, &value));
  WEFT_TRY(check_range(field, text, value));
#define STORE(code, c_type, name)                                                                  \
  case code: *(c_type *)member = (c_type)value; break;
  switch (numbers[field->kind].type) { WEFT_TYPES(STORE) }
  return WEFT_OK;
}

weft_status scalar_read(const weft_field *field, const char *text, void *member,
                        char spelling[SCALAR_TEXT]) {
  if (field->kind == WEFT_FIELD_CHOICE) {
    snprintf(spelling, SCALAR_TEXT, "%s", text);
    return read_choice(field->choices, text, member);
  }
  if (field->kind == WEFT_FIELD_FLAG) {
    WEFT_TRY(read_flag(text, member));
    snprintf(spelling, SCALAR_TEXT, "%s", *(bool *)member ? "true" : "false");
    return WEFT_OK;
  }
  WEFT_TRY(read_number(field, text, member));
  weft_value_print(numbers[field->kind].type, member, 0, spelling);
  return WEFT_OK;
}
