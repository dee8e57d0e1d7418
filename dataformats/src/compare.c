#include <math.h>
#include <stdio.h>
#include <string.h>
#include <weft/internal/tables.h>

/* One column of two tables. */
typedef struct {
  const weft_column *column;
  const weft_column_data *a, *b;
  double tolerance;
  weft_difference *difference;
} pair;

static bool near(const pair *p, size_t i, size_t j) {
  weft_type type = p->column->type;
  if (p->tolerance == 0 || !weft_type_is_float(type)) return false;
  double a = type == WEFT_F32 ? ((float *)p->a->values)[i] : ((double *)p->a->values)[i];
  double b = type == WEFT_F32 ? ((float *)p->b->values)[j] : ((double *)p->b->values)[j];
  if (isnan(a) && isnan(b)) return true;
  return isfinite(a - b) && fabs(a - b) <= p->tolerance * fmax(fabs(a), fabs(b));
}

/* How many of `count` values, from `i` and `j` on, are equal before the first that is not. */
static uint32_t equal_run(const pair *p, size_t i, size_t j, uint32_t count) {
  if (count == 0) return 0;
  size_t size = weft_type_size(p->column->type);
  const char *a = (char *)p->a->values + i * size, *b = (char *)p->b->values + j * size;
  if (memcmp(a, b, count * size) == 0) return count;
  uint32_t k = 0;
  while (k < count && (memcmp(a + k * size, b + k * size, size) == 0 || near(p, i + k, j + k))) k++;
  return k;
}

static bool report_values(const pair *p, uint32_t row, const char *item, size_t i, size_t j) {
  char a[WEFT_VALUE_TEXT], b[WEFT_VALUE_TEXT];
  weft_value_print(p->column->type, p->a->values, i, a);
  weft_value_print(p->column->type, p->b->values, j, b);
  snprintf(p->difference->text, sizeof p->difference->text,
           "column '%.100s', row %u%s: %s against %s", p->column->name, row, item, a, b);
  return true;
}

static bool lists_differ(const pair *p, uint32_t row, uint32_t i, uint32_t j) {
  uint32_t length = p->a->length[i];
  if (length != p->b->length[j]) {
    snprintf(p->difference->text, sizeof p->difference->text,
             "column '%.100s', row %u: %u values against %u", p->column->name, row, length,
             p->b->length[j]);
    return true;
  }
  uint32_t k = equal_run(p, p->a->start[i], p->b->start[j], length);
  if (k == length) return false;
  char item[32];
  snprintf(item, sizeof item, ", value %u", k);
  return report_values(p, row, item, p->a->start[i] + k, p->b->start[j] + k);
}

static bool columns_differ(const pair *p, uint32_t i, uint32_t j, uint32_t rows) {
  if (!p->column->list) {
    uint32_t row = equal_run(p, i, j, rows);
    return row < rows && report_values(p, row, "", i + row, j + row);
  }
  for (uint32_t row = 0; row < rows; row++)
    if (lists_differ(p, row, i + row, j + row)) return true;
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
    p.column = &a->schema->columns[c];
    p.a = &a->columns[c];
    p.b = &b->columns[weft_schema_find(b->schema, p.column->name)];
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
