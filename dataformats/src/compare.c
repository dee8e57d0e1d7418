#include <math.h>
#include <stdio.h>
#include <string.h>
#include <weft/internal/tables.h>

/* One column of one of the tables. */
typedef struct {
  const weft_table *table;
  const weft_column *column;
  weft_buffer values;
} side;

typedef struct {
  side a, b;
  double tolerance;
  weft_difference *difference;
} pair;

static side side_of(const weft_table *table, uint32_t c) {
  return (side){table, &table->schema->columns[c], weft_value_buffer(table->schema, c)};
}

static bool near(const pair *p, const void *item_a, const void *item_b) {
  weft_type type = p->a.column->type;
  if (p->tolerance == 0 || !weft_type_is_float(type)) return false;
  double a = type == WEFT_F32 ? *(const float *)item_a : *(const double *)item_a;
  double b = type == WEFT_F32 ? *(const float *)item_b : *(const double *)item_b;
  if (isnan(a) && isnan(b)) return true;
  return isfinite(a - b) && fabs(a - b) <= p->tolerance * fmax(fabs(a), fabs(b));
}

static bool items_equal(const pair *p, const char *a, const char *b, size_t size) {
  if (p->a.column->text) return strncmp(a, b, size) == 0;
  if (p->a.column->boolean || p->b.column->boolean) return !*a == !*b;
  return memcmp(a, b, size) == 0 || near(p, a, b);
}

/* Such as ", value 2 [0][4]": where an item lies within its row. */
static void describe_place(const side *of, size_t value, size_t item, char *text, size_t size) {
  *text = 0;
  if (of->values.role == WEFT_LIST_VALUES) snprintf(text, size, ", value %zu", value);
  size_t stride = weft_value_items(of->column);
  for (unsigned d = 0; d < of->column->rank; d++) {
    size_t used = strlen(text);
    stride /= of->column->shape[d];
    snprintf(text + used, size - used, "%s[%zu]", d ? "" : " ", item / stride);
    item %= stride;
  }
}

/* Compares `count` values from `i` and `j` on: the list of `row`, or one per row from `row` on. */
static bool values_differ(const pair *p, uint32_t row, size_t i, size_t j, uint32_t count) {
  const weft_column *column = p->a.column;
  const char *a = weft_buffer_at(p->a.table, p->a.values, i);
  const char *b = weft_buffer_at(p->b.table, p->b.values, j);
  if (count == 0 || memcmp(a, b, count * p->a.values.width) == 0) return false;
  const size_t size = weft_item_size(column), items = weft_value_items(column);
  size_t k = 0;
  while (k < count * items && items_equal(p, a + k * size, b + k * size, size)) k++;
  if (k == count * items) return false;

  char place[80], text_a[WEFT_ITEM_TEXT], text_b[WEFT_ITEM_TEXT];
  describe_place(&p->a, k / items, k % items, place, sizeof place);
  weft_item_print(column, a, k, text_a);
  weft_item_print(p->b.column, b, k, text_b);
  if (p->a.values.role == WEFT_ROW_VALUES) row += (uint32_t)(k / items);
  snprintf(p->difference->text, sizeof p->difference->text,
           "column '%.100s', row %u%s: %s against %s", column->name, row, place, text_a, text_b);
  return true;
}

static bool columns_differ(const pair *p, uint32_t i, uint32_t j, uint32_t rows) {
  if (p->a.values.role == WEFT_ROW_VALUES) return values_differ(p, 0, i, j, rows);
  for (uint32_t row = 0; row < rows; row++) {
    weft_span a = weft_values_of_row(p->a.table, p->a.values, i + row);
    weft_span b = weft_values_of_row(p->b.table, p->b.values, j + row);
    if (a.count != b.count) {
      snprintf(p->difference->text, sizeof p->difference->text,
               "column '%.100s', row %u: %u values against %u", p->a.column->name, row, a.count,
               b.count);
      return true;
    }
    if (values_differ(p, row, a.first, b.first, a.count)) return true;
  }
  return false;
}

static uint32_t rows_of(const weft_table *table, uint32_t event) {
  if (table->extent == WEFT_NO_EVENTS) return table->capacity;
  return weft_first_row(table, event + 1) - weft_first_row(table, event);
}

bool weft_events_differ(const weft_table *a, const weft_table *b, double tolerance,
                        weft_difference *difference) {
  pair p = {.tolerance = tolerance, .difference = difference};
  uint32_t event = difference->event, rows = rows_of(a, event);
  if (rows != rows_of(b, event)) {
    snprintf(difference->text, sizeof difference->text, "%u rows against %u", rows,
             rows_of(b, event));
    return true;
  }
  for (uint32_t c = 0; c < a->schema->column_count; c++) {
    p.a = side_of(a, c);
    p.b = side_of(b, (uint32_t)weft_schema_find(b->schema, p.a.column->name));
    if (columns_differ(&p, weft_first_row(a, event), weft_first_row(b, event), rows)) return true;
  }
  return false;
}

bool weft_tables_differ(const weft_table *a, const weft_table *b, double tolerance,
                        weft_difference *difference) {
  uint32_t events = a->extent == WEFT_NO_EVENTS ? 1 : a->events;
  for (difference->event = 0; difference->event < events; difference->event++)
    if (weft_events_differ(a, b, tolerance, difference)) return true;
  return false;
}
