/* One row of a table of blocks, in memory. */
#include "blocks.h"

#include "../checksums.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <weft/internal/histograms.h>

enum { VALUES, VARIANCES, EXACT }; /* the sums of a weighted histogram */

weft_status block_row_create(block_row *self, arena *memory, const layout *plan, uint32_t table) {
  const weft_stored_blocks *of = &plan->block_tables[table];
  *self = (block_row){of, blocks_first_dataset(plan, table),
                      .all = {&of->schema, WEFT_NO_EVENTS, .capacity = 1}};
  WEFT_TRY(weft_table_allocate(memory, &self->all));
  weft_column_data *next = self->all.columns;
#define POINT_AT(name, type)                                                                       \
  if (blocks_head_has(of->per, #name)) next++->values = &self->name;
  WEFT_BLOCK_COLUMNS(POINT_AT)
  return WEFT_OK;
}

static size_t column_bytes(const block_row *self, uint32_t c) {
  return weft_value_size(&self->of->schema.columns[c]);
}

/* The columns after the head, as a table. */
static weft_table sums_of(const block_row *self, weft_schema *schema) {
  const uint32_t head = blocks_head_size(self->of->per);
  const weft_schema *all = &self->of->schema;
  *schema = (weft_schema){all->name, all->column_count - head, all->columns + head};
  return (weft_table){schema, WEFT_NO_EVENTS, .capacity = 1, .columns = self->all.columns + head};
}

void block_row_clear(block_row *self) {
  self->events = 0;
  for (uint32_t c = blocks_head_size(self->of->per); c < self->of->schema.column_count; c++)
    memset(self->all.columns[c].values, 0, column_bytes(self, c));
}

/* An integer that wraps here wraps in the total too, where a merge refuses it. */
void block_row_add_sums(block_row *self, const weft_column_data *sums) {
  weft_schema schema;
  weft_table own = sums_of(self, &schema), added = own;
  added.columns = (weft_column_data *)sums;
  if (self->of->weighted)
    weft_exact_sums_add(own.columns[EXACT].values, sums->values,
                        (uint32_t)weft_value_items(&schema.columns[EXACT]));
  else
    weft_table_add(&own, &added);
}

static void round_sums(block_row *self) {
  if (!self->of->weighted) return;
  weft_schema schema;
  const weft_column_data *sums = sums_of(self, &schema).columns;
  const weft_weights exact = {.word = sums[EXACT].values};
  double *values = sums[VALUES].values, *variances = sums[VARIANCES].values;
  for (size_t bin = 0, bins = weft_value_items(schema.columns); bin < bins; bin++) {
    values[bin] = weft_sum_of_weights(exact, (uint32_t)bin);
    variances[bin] = weft_sum_of_squares(exact, (uint32_t)bin);
  }
}

void block_row_add(block_row *self, const block_row *later) {
  assert(self->run == later->run && self->lumi == later->lumi);
  const uint32_t head = blocks_head_size(self->of->per);
  block_row_add_sums(self, later->all.columns + head + (self->of->weighted ? EXACT : 0));
  self->events += later->events;
  self->weft_read = later->weft_read;
  self->ends = later->ends;
}

static uint32_t checksum(const block_row *self) {
  uint32_t crc = 0;
  for (uint32_t c = 0; c < self->of->schema.column_count; c++)
    if (self->all.columns[c].values != &self->weft_crc)
      crc = crc32c(crc, self->all.columns[c].values, column_bytes(self, c));
  return crc;
}

void block_row_seal(block_row *self) {
  round_sums(self);
  self->weft_crc = checksum(self);
}

void block_row_append(block_row *self, appender *out, int first_dataset) {
  block_row_seal(self);
  for (uint32_t c = 0; c < self->of->schema.column_count; c++)
    appender_append(out, first_dataset + (int)c, self->all.columns[c].values, 1);
}

weft_status block_row_read(block_row *self, weft_store *store, uint64_t row) {
  for (uint32_t c = 0; c < self->of->schema.column_count; c++) {
    const int s = self->first_dataset + (int)c;
    if (row >= store->fields[s].rows)
      return weft_fail(WEFT_ERROR_DATA, "%s: %s lacks rows", store->path,
                       store->fields[s].reference);
    WEFT_TRY(store_read(store, s, (span){row, 1}, self->all.columns[c].values));
  }
  if (self->weft_crc == checksum(self) || !h5_exists(store->file, CHECKSUMS_PATH)) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "%s: row %" PRIu64 " of %s/%s does not match its checksum",
                   store->path, row, weft_blocks_group(self->of->per), self->of->name);
}

block_text block_name(const block_row *self) {
  block_text name;
  if (self->of->per == WEFT_PER_RUN)
    snprintf(name.text, sizeof name.text, "run %u", self->run);
  else
    snprintf(name.text, sizeof name.text, "lumi %u:%u", self->run, self->lumi);
  return name;
}

bool block_rows_differ(const block_row *a, const block_row *b, weft_difference *difference) {
  char *text = difference->text;
  if (a->run != b->run || a->lumi != b->lumi)
    return snprintf(text, sizeof difference->text, "against %s", block_name(b).text);
  if (a->events != b->events)
    return snprintf(text, sizeof difference->text, "%" PRIu64 " events against %" PRIu64, a->events,
                    b->events);
  weft_schema schemas[2];
  const weft_table x = sums_of(a, &schemas[0]), y = sums_of(b, &schemas[1]);
  return weft_tables_differ(&x, &y, 0, difference);
}
