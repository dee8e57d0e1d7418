/* What can be done with any table in host memory, from its schema alone. */
#ifndef WEFT_INTERNAL_TABLES_H
#define WEFT_INTERNAL_TABLES_H

#include <weft/internal/arena.h>
#include <weft/internal/buffers.h>
#include <weft/status.h>

static inline bool weft_type_is_float(weft_type type) {
  return type == WEFT_F32 || type == WEFT_F64;
}

static inline bool weft_type_is_signed_integer(weft_type type) {
  return type == WEFT_I8 || type == WEFT_I16 || type == WEFT_I32 || type == WEFT_I64;
}

/* The numbers, bools, texts or links in one of a column's values: 1, unless it is an array. */
WEFT_API size_t weft_value_items(const weft_column *column);

/* The bytes of one of those. */
static inline size_t weft_item_size(const weft_column *column) {
  return column->text ? column->text : weft_type_size(column->type);
}

/* Whether each value is a single number in memory, as bools and links are too. */
static inline bool weft_column_is_scalar(const weft_column *column) {
  return column->rank == 0 && column->text == 0;
}

/* Whether two columns lie alike in memory. So do bools and u8, and links and i32. */
WEFT_API bool weft_columns_alike(const weft_column *a, const weft_column *b);

typedef struct weft_type_text {
  char text[160];
} weft_type_text;

/* Such as "f32", "bool[2][3]", "text(16)" or "row of hits". It does not say whether in a list. */
WEFT_API weft_type_text weft_value_type(const weft_column *column);

/* Fails with WEFT_ERROR_MISUSE, naming the column, if its members contradict each other. */
WEFT_API weft_status weft_column_check(const weft_column *column);

/* Fails with WEFT_ERROR_CONFIG, naming the column, unless `offered` has all of `wanted`'s. */
WEFT_API weft_status weft_schema_fits(const weft_schema *offered, const weft_schema *wanted);

/* The same for tables that are to be joined or compared. A bool goes with u8 either way, and units
 * that are both given must be equal. */
WEFT_API weft_status weft_schema_agrees(const weft_schema *offered, const weft_schema *wanted);

/* With all that it points to. */
weft_status weft_schema_copy(arena *memory, const weft_schema *from, const weft_schema **to);

/* The first column that is an array or a text, which release 0.1.0 does not know; or null. */
WEFT_API const weft_column *weft_schema_wide_column(const weft_schema *schema);

/* Such as "any number of rows per event". */
WEFT_API const char *weft_extent_text(weft_extent extent);

/* The first row of an event, or the end of the last for `event == events`. */
static inline uint32_t weft_first_row(const weft_table *table, uint32_t event) {
  return table->offsets ? table->offsets[event] : event;
}

/* Fails with WEFT_ERROR_DATA if offsets fall or pass the capacity, or a list passes its values. */
WEFT_API weft_status weft_table_check(const weft_table *table);

/* The values in `rows` lists of a column, from row `first` on. */
uint64_t weft_list_values(const weft_column_data *list, uint32_t first, uint32_t rows);

/* Copies `rows` rows, from `first` on, to `to` from its row `at` on. Columns are found by name, and
 * `from` fits the schema of `to`. Each list column of `to` gets the values end to end after its
 * `capacity`, which grows; the room must be there. Offsets are left to the caller. */
void weft_copy_rows(weft_table *to, uint32_t at, const weft_table *from, uint32_t first,
                    uint32_t rows);

/* Gives a table that has its schema, extent, events and capacity zeroed offsets and row buffers. */
weft_status weft_table_allocate(arena *memory, weft_table *table);

/* Makes `to` a copy of the columns of `schema`, which `from` fits. Its lists lie end to end, and
 * its values are tidy. `from` has no events. */
weft_status weft_table_clone(arena *memory, const weft_table *from, const weft_schema *schema,
                             weft_table *to);

/* One bool or text can be several patterns of bytes. Tidying leaves one: 1 for true, and zeros
 * after the end of a text. */
static inline bool weft_column_needs_tidying(const weft_column *column) {
  return column->boolean || column->text;
}
void weft_values_tidy(const weft_column *column, void *values, size_t count);

/* Fills a struct that WEFT_TABLE declared with `schema`, which the table fits. */
void weft_view_fill(void *view, const weft_schema *schema, const weft_table *table);

/* The reverse. `table` has its schema and room for its columns, and gets all else but an extent. */
void weft_view_read(const void *view, weft_table *table);

enum { WEFT_VALUE_TEXT = 32 };

/* Writes values[index], with the digits that it takes to read the same bits back. */
WEFT_API void weft_value_print(weft_type type, const void *values, size_t index,
                               char text[WEFT_VALUE_TEXT]);

/* Writes item `index` of a column's values: a number, true or false, or a text in quotes, which may
 * be cut short. */
enum { WEFT_ITEM_TEXT = 64 };
WEFT_API void weft_item_print(const weft_column *column, const void *values, size_t index,
                              char text[WEFT_ITEM_TEXT]);

/* Sets to[index] from from[index], and returns whether the other type holds that very value. A
 * double may be rounded to a float. */
WEFT_API bool weft_value_convert(weft_type from_type, const void *from, size_t index,
                                 weft_type to_type, void *to);

typedef struct weft_difference {
  uint32_t event; /* the index in the tables; 0 if they have no events */
  char text[384]; /* such as "column 'adc', row 3: 17 against 16" */
} weft_difference;

/* Finds the first event, then column, then row in which two tables differ. They have the same
 * extent and events, and `b` fits the schema of `a`. Floating-point values may differ by
 * `tolerance`, relative to the larger; with 0 their bits must be equal. Bools and texts are
 * compared as if they were tidy. */
WEFT_API bool weft_tables_differ(const weft_table *a, const weft_table *b, double tolerance,
                                 weft_difference *difference);

/* The same for the one event that `difference` names. */
WEFT_API bool weft_events_differ(const weft_table *a, const weft_table *b, double tolerance,
                                 weft_difference *difference);

/* Adds `part` to `sum`, number by number. Both have the same schema and rows, and no lists. Returns
 * the name of a column in which an integer wrapped around, or null. */
WEFT_API const char *weft_table_add(weft_table *sum, const weft_table *part);

#endif
