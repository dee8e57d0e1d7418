#include "blocks/blocks.h"
#include "results.h"
#include "store.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <weft/internal/event_id.h>
#include <weft/internal/histograms.h>
#include <weft/internal/tables.h>

enum { MOST_EVENTS = 1024, MOST_BYTES = 64 << 20 };

typedef struct {
  weft_store *a, *b;
  weft_texts only;
  weft_results results_a, results_b;
  char *difference;
} comparison;

/* Notes the first difference, after which the other steps do nothing. */
#define differ(self, ...) (snprintf((self)->difference, WEFT_MESSAGE_SIZE, __VA_ARGS__), WEFT_OK)

static bool wanted(const comparison *self, const char *name) {
  for (uint32_t i = 0; i < self->only.count; i++)
    if (strcmp(self->only.items[i], name) == 0) return true;
  return self->only.count == 0;
}

static weft_status compare_ids(comparison *self) {
  uint64_t common = WEFT_MIN(self->a->events, self->b->events);
  weft_event_id a[MOST_EVENTS], b[MOST_EVENTS];
  for (uint64_t first = 0; first < common; first += MOST_EVENTS) {
    uint32_t count = WEFT_MIN(common - first, MOST_EVENTS);
    WEFT_TRY(weft_store_ids(self->a, first, count, a));
    WEFT_TRY(weft_store_ids(self->b, first, count, b));
    for (uint32_t e = 0; e < count; e++)
      if (memcmp(&a[e], &b[e], sizeof a[e]) != 0)
        return differ(self, "index %" PRIu64 " has event " ID_FORMAT " against " ID_FORMAT,
                      first + e, ID_PARTS(a[e]), ID_PARTS(b[e]));
  }
  if (self->a->events == self->b->events) return WEFT_OK;
  return differ(self, "%" PRIu64 " events against %" PRIu64, self->a->events, self->b->events);
}

static weft_status compare_schemas(comparison *self, const char *name, const weft_schema *a,
                                   const weft_schema *b) {
  if (weft_schema_agrees(b, a) != WEFT_OK)
    return differ(self, "table '%s' of %s: %.1000s", name, self->b->path, weft_message());
  if (weft_schema_agrees(a, b) != WEFT_OK)
    return differ(self, "table '%s' of %s: %.1000s", name, self->a->path, weft_message());
  return WEFT_OK;
}

/* Halves `*count` until that many events fit in memory. */
static weft_status fit(weft_store *store, uint32_t t, uint64_t first, uint32_t *count) {
  for (; *count > 1; *count /= 2) {
    uint64_t bytes;
    WEFT_TRY(store_bytes(store, t, first, first + *count, &bytes));
    if (bytes <= MOST_BYTES) break;
  }
  return WEFT_OK;
}

static weft_status compare_rows(comparison *self, const char *name, uint32_t in_a, uint32_t in_b) {
  uint32_t count;
  for (uint64_t first = 0; first < self->a->events; first += count) {
    count = WEFT_MIN(self->a->events - first, MOST_EVENTS);
    WEFT_TRY(fit(self->a, in_a, first, &count));
    WEFT_TRY(fit(self->b, in_b, first, &count));
    weft_table a, b;
    WEFT_TRY(weft_store_rows(self->a, in_a, first, count, &a));
    WEFT_TRY(weft_store_rows(self->b, in_b, first, count, &b));
    weft_difference found;
    if (!weft_tables_differ(&a, &b, 0, &found)) continue;
    weft_event_id id;
    WEFT_TRY(weft_store_ids(self->a, first + found.event, 1, &id));
    return differ(self, "table '%s', event " ID_FORMAT " (index %" PRIu64 "), %s", name,
                  ID_PARTS(id), first + found.event, found.text);
  }
  return WEFT_OK;
}

static weft_status only_in(comparison *self, const char *name, const weft_store *store) {
  return differ(self, "table '%s' is only in %s", name, store->path);
}

static weft_status compare_table(comparison *self, const char *name) {
  if (*self->difference || !wanted(self, name)) return WEFT_OK;
  int in_a = layout_find(&self->a->plan, name), in_b = layout_find(&self->b->plan, name);
  if (in_a < 0 || in_b < 0) return only_in(self, name, in_a < 0 ? self->b : self->a);
  const weft_stored_table *a = &self->a->plan.tables[in_a], *b = &self->b->plan.tables[in_b];
  if (a->extent != b->extent)
    return differ(self, "table '%s' has %s against %s", name, weft_extent_text(a->extent),
                  weft_extent_text(b->extent));
  WEFT_TRY(compare_schemas(self, name, &a->schema, &b->schema));
  return *self->difference ? WEFT_OK : compare_rows(self, name, in_a, in_b);
}

static weft_status compare_histogram(comparison *self, const char *name, const weft_result *a,
                                     const weft_result *b) {
  const bool in_a = a && a->binning, in_b = b && b->binning;
  if (!in_a || !in_b)
    return differ(self, "histogram '%s' is only in %s", name, (in_a ? self->a : self->b)->path);
  if (weft_binnings_match(a->binning, b->binning) != WEFT_OK)
    return differ(self, "histogram '%s': %.1000s", name, weft_message());
  weft_difference found;
  if (!weft_histograms_differ(a->binning, weft_words_of(&a->table), weft_words_of(&b->table), 0,
                              &found))
    return WEFT_OK;
  return differ(self, "histogram '%s', %s", name, found.text);
}

static weft_status compare_result(comparison *self, const char *name) {
  if (*self->difference || !wanted(self, name)) return WEFT_OK;
  const weft_result *a = results_find(self->results_a, name);
  const weft_result *b = results_find(self->results_b, name);
  if ((a && a->binning) || (b && b->binning)) return compare_histogram(self, name, a, b);
  if (!a || !b) return only_in(self, name, a ? self->a : self->b);
  WEFT_TRY(compare_schemas(self, name, a->table.schema, b->table.schema));
  weft_difference found;
  if (*self->difference || !weft_tables_differ(&a->table, &b->table, 0, &found)) return WEFT_OK;
  return differ(self, "table '%s' of the job, %s", name, found.text);
}

static weft_status compare_blocks(comparison *self, const weft_stored_blocks *table) {
  if (*self->difference || !wanted(self, table->name)) return WEFT_OK;
  const char *group = weft_blocks_group(table->per);
  const int in_a = blocks_index(&self->a->plan, table), in_b = blocks_index(&self->b->plan, table);
  if (in_a < 0 || in_b < 0)
    return differ(self, "%s/%s is only in %s", group, table->name,
                  (in_a < 0 ? self->b : self->a)->path);
  WEFT_TRY(compare_schemas(self, table->name, &self->a->plan.block_tables[in_a].schema,
                           &self->b->plan.block_tables[in_b].schema));
  if (*self->difference) return WEFT_OK;
  block_reader a, b;
  WEFT_TRY(block_reader_open(&a, self->a, in_a));
  WEFT_TRY(block_reader_open(&b, self->b, in_b));
  for (uint64_t i = 0; i < WEFT_MIN(a.block_count, b.block_count); i++) {
    weft_difference found;
    WEFT_TRY(block_reader_next(&a));
    WEFT_TRY(block_reader_next(&b));
    if (block_rows_differ(&a.block, &b.block, &found))
      return differ(self, "%s/%s, %s, %s", group, table->name, block_name(&a.block).text,
                    found.text);
  }
  if (a.block_count == b.block_count) return WEFT_OK;
  return differ(self, "%s/%s has %" PRIu64 " blocks against %" PRIu64, group, table->name,
                a.block_count, b.block_count);
}

static bool has_blocks(const weft_store *store, const char *name) {
  for (uint32_t t = 0; t < store->plan.block_table_count; t++)
    if (strcmp(store->plan.block_tables[t].name, name) == 0) return true;
  return false;
}

static weft_status check_only(const comparison *self) {
  for (uint32_t i = 0; i < self->only.count; i++) {
    const char *name = self->only.items[i];
    if (layout_find(&self->a->plan, name) < 0 && layout_find(&self->b->plan, name) < 0 &&
        !results_find(self->results_a, name) && !results_find(self->results_b, name) &&
        !has_blocks(self->a, name) && !has_blocks(self->b, name))
      return weft_fail(WEFT_ERROR_CONFIG, "neither file has a table '%s'", name);
  }
  return WEFT_OK;
}

weft_status weft_store_compare(weft_store *a, weft_store *b, weft_texts only,
                               char difference[WEFT_MESSAGE_SIZE]) {
  comparison self = {a, b, only, .difference = difference};
  *difference = 0;
  WEFT_TRY(weft_store_results(a, &self.results_a));
  WEFT_TRY(weft_store_results(b, &self.results_b));
  WEFT_TRY(check_only(&self));
  WEFT_TRY(compare_ids(&self));
  for (uint32_t t = 0; t < a->plan.table_count; t++)
    WEFT_TRY(compare_table(&self, a->plan.tables[t].name));
  for (uint32_t t = 0; t < b->plan.table_count; t++)
    if (layout_find(&a->plan, b->plan.tables[t].name) < 0)
      WEFT_TRY(compare_table(&self, b->plan.tables[t].name));
  for (uint32_t i = 0; i < self.results_a.count; i++)
    WEFT_TRY(compare_result(&self, self.results_a.items[i].name));
  for (uint32_t i = 0; i < self.results_b.count; i++)
    if (!results_find(self.results_a, self.results_b.items[i].name))
      WEFT_TRY(compare_result(&self, self.results_b.items[i].name));
  for (uint32_t t = 0; t < a->plan.block_table_count; t++)
    WEFT_TRY(compare_blocks(&self, &a->plan.block_tables[t]));
  for (uint32_t t = 0; t < b->plan.block_table_count; t++)
    if (blocks_index(&a->plan, &b->plan.block_tables[t]) < 0)
      WEFT_TRY(compare_blocks(&self, &b->plan.block_tables[t]));
  return WEFT_OK;
}
