#include "unread_rows.h"

#include <inttypes.h>

static void warn(weft_context *ctx, const char *path, const field *of, uint64_t rows,
                 const char *side, const char *place) {
  weft_record_warning(ctx, "%s: %s has %" PRIu64 " row%s %s %s, which %s not read", path,
                      of->reference, rows, plural(rows), side, place, rows == 1 ? "is" : "are");
}

bool warn_of_surplus(weft_context *ctx, const char *path, const field *of, uint64_t used,
                     const char *beyond) {
  if (used < of->rows) warn(ctx, path, of, of->rows - used, "beyond", beyond);
  return used < of->rows;
}

/* Where the events of `starts` with `counts` or `ends` lie. Starts zeroed. */
typedef struct {
  uint64_t first, end;
  uint64_t widest_gap; /* between two of them */
} coverage;

/* False if the index is damaged. */
static bool cover(const file_table *table, span events, coverage *self) {
  enum { STEP = 1024 };
  const field *second = table->counts.reference ? &table->counts : &table->ends;
  for (uint64_t done = 0; done < events.count; done += STEP) {
    const span step = {events.first + done, WEFT_MIN(events.count - done, STEP)};
    uint64_t starts[STEP], others[STEP];
    if (field_read_integers(&table->starts, step, (int64_t *)starts) != WEFT_OK ||
        field_read_integers(second, step, (int64_t *)others) != WEFT_OK)
      return false;
    for (uint64_t e = 0; e < step.count; e++) {
      const uint64_t start = starts[e], end = others[e] + (second == &table->counts ? start : 0);
      if (start == end) continue;
      if (start < self->end || end < start || end > table->shortest->rows) return false;
      if (self->end == 0)
        self->first = start;
      else
        self->widest_gap = WEFT_MAX(self->widest_gap, start - self->end);
      self->end = end;
    }
  }
  return true;
}

/* Gaps are legal here, so rows at either end look lost only if no gap between events is as wide. */
static void warn_of_wide_margins(weft_context *ctx, const event_file *file,
                                 const file_table *table) {
  const field *rows = table->shortest;
  /* Most files have no margins, which shows without reading all of the index. */
  coverage outer = {0}, all = {0};
  if (cover(table, (span){0, 1}, &outer) && cover(table, (span){file->events - 1, 1}, &outer) &&
      outer.first == 0 && outer.end == rows->rows)
    return;
  if (!cover(table, (span){0, file->events}, &all)) return;
  if (all.first > all.widest_gap)
    warn(ctx, file->file.path, rows, all.first, "before", "the first event");
  if (rows->rows - all.end > all.widest_gap)
    warn_of_surplus(ctx, file->file.path, rows, all.end, "the last event");
}

/* An index that counts from 1 looks like this. */
static void warn_of_late_start(weft_context *ctx, const event_file *file, const field *starts,
                               const field *rows) {
  int64_t first;
  if (field_read_ends(starts, (span){0, 1}, 0, rows, &first) == WEFT_OK && first > 0)
    warn(ctx, file->file.path, rows, (uint64_t)first, "before", "the first event");
}

/* Follows each column down through its lists. One warning does for the table. */
static void warn_of_columns(weft_context *ctx, const event_file *file, const file_table *table,
                            span rows) {
  for (uint32_t c = 0; c < table->mapped->column_count; c++) {
    const file_column *column = &table->columns[c];
    span used = rows;
    for (const field *level = column->levels;; level++) {
      const bool per_event = level == column->levels && !mapped_has_rows(table->mapped);
      if (warn_of_surplus(ctx, file->file.path, level, used.count,
                          per_event ? "/committed" : "the last offset"))
        return;
      if (level == column_items(&column->stored) ||
          field_follow(level, used, level + 1, &used) != WEFT_OK)
        break;
    }
  }
}

static void warn_of_table(weft_context *ctx, const event_file *file, const file_table *table) {
  const char *path = file->file.path;
  const mapped_table *mapped = table->mapped;
  const bool has_index = mapped->starts || mapped->ends || mapped->counts || mapped->offsets;
  if (has_index && file->events == 0) {
    warn_of_surplus(ctx, path, table->shortest, 0, "its empty index");
    return;
  }
  if (mapped->starts && (mapped->ends || mapped->counts))
    warn_of_wide_margins(ctx, file, table);
  else if (mapped->starts || mapped->offsets)
    warn_of_late_start(ctx, file, mapped->starts ? &table->starts : &table->ends, table->shortest);

  span rows = {0, mapped_has_rows(mapped) ? table->shortest->rows : file->events};
  if (table->ends.reference && !mapped->starts) {
    const span entries = {0, mapped->offsets ? table->ends.rows : file->events};
    if (warn_of_surplus(ctx, path, &table->ends, entries.count, "/committed") ||
        field_follow(&table->ends, entries, table->shortest, &rows) != WEFT_OK)
      return;
  }
  warn_of_columns(ctx, file, table, rows);
}

void warn_of_unread_rows(weft_context *ctx, const event_file *file) {
  /* Events that were not committed are in every table, and need saying only once. */
  for (int id = 0; id < ID_COUNT; id++)
    if (warn_of_surplus(ctx, file->file.path, &file->ids[id], file->events, "/committed")) return;
  for (const file_table *it = file->tables; it < file->tables + file->mapping->table_count; it++)
    if (!it->mapped->unread && it->shortest) warn_of_table(ctx, file, it);
}
