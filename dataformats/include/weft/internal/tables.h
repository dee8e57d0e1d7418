/* What can be done with any table in host memory, from its schema alone. */
#ifndef WEFT_INTERNAL_TABLES_H
#define WEFT_INTERNAL_TABLES_H

#include <weft/schema.h>
#include <weft/status.h>

/* The index of the column, or -1. */
WEFT_API int weft_schema_find(const weft_schema *schema, const char *column);

/* Fails with WEFT_ERROR_CONFIG, naming the column, unless `offered` has all of `wanted`'s. */
WEFT_API weft_status weft_schema_fits(const weft_schema *offered, const weft_schema *wanted);

/* Such as "any number of rows per event". */
WEFT_API const char *weft_extent_text(weft_extent extent);

/* The first row of an event, or the end of the last for `event == events`. */
static inline uint32_t weft_first_row(const weft_table *table, uint32_t event) {
  return table->offsets ? table->offsets[event] : event;
}

/* Fails with WEFT_ERROR_DATA if offsets fall or pass the capacity, or a list passes its values. */
WEFT_API weft_status weft_table_check(const weft_table *table);

enum { WEFT_VALUE_TEXT = 32 };

/* Writes values[index], with the digits that it takes to read the same bits back. */
WEFT_API void weft_value_print(weft_type type, const void *values, size_t index,
                               char text[WEFT_VALUE_TEXT]);

/* Sets to[index] from from[index], and returns whether the other type holds that very value. A
 * double may be rounded to a float. */
WEFT_API bool weft_value_convert(weft_type from_type, const void *from, size_t index,
                                 weft_type to_type, void *to);

typedef struct weft_difference {
  uint32_t event; /* the index in the tables; 0 if they have no events */
  char text[256]; /* such as "column 'adc', row 3: 17 against 16" */
} weft_difference;

/* Finds the first event, then column, then row in which two tables differ. They have the same
 * extent and events, and `b` fits the schema of `a`. Floating-point values may differ by
 * `tolerance`, relative to the larger; with 0 their bits must be equal. */
WEFT_API bool weft_tables_differ(const weft_table *a, const weft_table *b, double tolerance,
                                 weft_difference *difference);

/* The same for the one event that `difference` names. */
WEFT_API bool weft_events_differ(const weft_table *a, const weft_table *b, double tolerance,
                                 weft_difference *difference);

/* Adds `part` to `sum`, value by value. Both have the same schema and rows, and no lists. Returns
 * the name of a column in which an integer wrapped around, or null. */
WEFT_API const char *weft_table_add(weft_table *sum, const weft_table *part);

#endif
