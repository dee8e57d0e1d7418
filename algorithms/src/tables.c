/* Taking and compacting whole tables. */
#include <weft/algorithms.h>
#include <weft/internal/relations.h>
#include <weft/per_event.h>

#include "table_kernels.h"

static table_rows rows_of(const weft_table *table) {
  return (table_rows){table->events, table->capacity, table->offsets};
}

static weft_status gather_column(weft_context *ctx, weft_port *output, const weft_table *to,
                                 uint32_t c, const weft_column_data *from,
                                 const uint32_t *sources) {
  const weft_column *column = &to->schema->columns[c];
  const weft_column_data *data = &to->columns[c];
  weft_stream *stream = weft_stream_of(ctx);
  uint32_t groups = weft_groups_for(to->capacity);
  if (!column->list)
    return WEFT_LAUNCH(stream, gather, groups, rows_of(to), sources, from->values, data->values,
                       weft_value_size(column), column->row_of ? -1 : 0);
  WEFT_TRY(weft_put_table_values(ctx, output, c, from->values, from->capacity));
  WEFT_TRY(WEFT_LAUNCH(stream, gather, groups, rows_of(to), sources, from->start, data->start,
                       sizeof *data->start, 0));
  return WEFT_LAUNCH(stream, gather, groups, rows_of(to), sources, from->length, data->length,
                     sizeof *data->length, 0);
}

static weft_status gather_table(weft_context *ctx, weft_port *output, const weft_table *to,
                                const weft_table *from, const uint32_t *sources) {
  for (uint32_t c = 0; c < to->schema->column_count; c++) {
    const weft_column *column = &to->schema->columns[c];
    int found = weft_schema_find(from->schema, column->name);
    if (found < 0) continue;
    const weft_column *other = &from->schema->columns[found];
    if (column->type != other->type || column->list != other->list ||
        weft_value_size(column) != weft_value_size(other))
      return weft_fail(WEFT_ERROR_MISUSE, "the column '%s' has another type in '%s' than in '%s'",
                       column->name, from->schema->name, to->schema->name);
    WEFT_TRY(gather_column(ctx, output, to, c, &from->columns[found], sources));
  }
  return WEFT_OK;
}

weft_status weft_take_table(weft_context *ctx, weft_port *output, weft_port *input,
                            const int32_t *indices) {
  weft_table *to;
  const weft_table *from;
  uint32_t *sources;
  WEFT_TRY(weft_explain(weft_get_output_table(ctx, output, &to), "weft_take"));
  WEFT_TRY(weft_get_table(ctx, input, &from));
  if (to->extent == WEFT_ROWS && weft_ports_are_alike(output, input))
    return weft_fail(WEFT_ERROR_MISUSE,
                     "weft_take moves rows, so its output '%s' cannot be declared like '%s', which "
                     "it takes from: links would point at the wrong rows. Remove its `.like`",
                     weft_product_of(output).name, weft_product_of(input).name);
  WEFT_TRY(weft_scratch(ctx, to->capacity, &sources));
  WEFT_TRY(WEFT_LAUNCH(weft_stream_of(ctx), find_taken, weft_groups_for(to->capacity), rows_of(to),
                       rows_of(from), indices, sources));
  return gather_table(ctx, output, to, from, sources);
}

weft_status weft_compact_table(weft_context *ctx, weft_port *output, weft_port *input,
                               const bool *keep) {
  const weft_table *from;
  weft_table *to;
  WEFT_TRY(weft_get_table(ctx, input, &from));
  if (from->extent == WEFT_NO_EVENTS || weft_product_of(output).extent != WEFT_ROWS)
    return weft_fail(WEFT_ERROR_MISUSE,
                     "weft_compact needs an input with events, and an output of WEFT_ROWS");
  WEFT_TRY(weft_put_table(ctx, output, from->capacity, &to));

  weft_stream *stream = weft_stream_of(ctx);
  uint32_t entries = from->capacity + 1, *kept_before;
  WEFT_TRY(weft_scratch(ctx, 2 * (size_t)entries, &kept_before));
  uint32_t *sources = kept_before + entries;
  WEFT_TRY(WEFT_LAUNCH(stream, count_kept, weft_groups_for(entries), rows_of(from),
                       (const uint8_t *)keep, kept_before));
  WEFT_TRY(weft_prefix_sum(stream, kept_before, entries, kept_before));
  WEFT_TRY(WEFT_LAUNCH(stream, find_kept, weft_groups_for(entries + from->events), rows_of(from),
                       kept_before, sources, to->offsets));
  return gather_table(ctx, output, to, from, sources);
}
