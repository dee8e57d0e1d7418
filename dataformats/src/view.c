/* The one place that knows how the views of <weft/table.h> lie in memory: a head, and then for each
 * column a pointer or, for a list, a weft_column_data. */
#include <string.h>
#include <weft/internal/tables.h>
#include <weft/table.h>

typedef struct {
  uint32_t events, capacity;
  uint32_t *offsets;
} view_head;

#define PROBE_COLUMNS(X) X(uint8_t, before) X(list(double), lists) X(uint8_t, after)
WEFT_TABLE(probe, PROBE_COLUMNS);

#define SAME_OFFSET(member)                                                                        \
  (offsetof(probe, lists.member) - offsetof(probe, lists) == offsetof(weft_column_data, member))
_Static_assert(offsetof(probe, offsets) == offsetof(view_head, offsets) &&
                   offsetof(probe, before) == sizeof(view_head) &&
                   offsetof(probe, lists) == sizeof(view_head) + sizeof(void *),
               "columns follow the head with no gap");
_Static_assert(offsetof(probe, after) - offsetof(probe, lists) == sizeof(weft_column_data) &&
                   offsetof(weft_column_data, values) == 0 && SAME_OFFSET(start) &&
                   SAME_OFFSET(length) && SAME_OFFSET(capacity),
               "a list in a view is a weft_column_data");
_Static_assert(sizeof(probe) == sizeof(probe_out), "both views are laid out alike");

static size_t size_in_view(const weft_column *column) {
  return column->list ? sizeof(weft_column_data) : sizeof(void *);
}

void weft_view_fill(void *view, const weft_schema *schema, const weft_table *table) {
  view_head head = {table->events, table->capacity, table->offsets};
  memcpy(view, &head, sizeof head);
  char *member = (char *)view + sizeof head;
  for (uint32_t c = 0; c < schema->column_count; c++) {
    const weft_column *column = &schema->columns[c];
    int found = schema == table->schema ? (int)c : weft_schema_find(table->schema, column->name);
    memcpy(member, &table->columns[found], size_in_view(column));
    member += size_in_view(column);
  }
}

void weft_view_read(const void *view, weft_table *table) {
  view_head head;
  memcpy(&head, view, sizeof head);
  table->events = head.events;
  table->capacity = head.capacity;
  table->offsets = head.offsets;
  const char *member = (const char *)view + sizeof head;
  for (uint32_t c = 0; c < table->schema->column_count; c++) {
    memcpy(&table->columns[c], member, size_in_view(&table->schema->columns[c]));
    member += size_in_view(&table->schema->columns[c]);
  }
}
