#include "piece.h"

/* A place on the way from the events down to a column's items. Entry i of the last list that was
 * passed, or event i, begins at `shift + i * step` in the node's buffers. */
typedef struct {
  const struct ArrowSchema *schema;
  const struct ArrowArray *array;
  int64_t shift, step;
  int64_t begin, end; /* the range of i */
  const char *title;
} place;

static bool has_null(const struct ArrowArray *array, int64_t begin, int64_t end) {
  const uint8_t *valid = array->null_count && array->n_buffers ? array->buffers[0] : NULL;
  for (int64_t i = begin; valid && i < end; i++) {
    if (i % 8 == 0 && valid[i / 8] == 0xFF)
      i += 7;
    else if (!(valid[i / 8] >> i % 8 & 1))
      return true;
  }
  return false;
}

static weft_status enter(place *at, const struct ArrowSchema *schema,
                         const struct ArrowArray *array) {
  if (at->begin < 0 || at->end < at->begin || at->shift + at->end * at->step > array->length ||
      schema->n_children != array->n_children)
    return weft_fail(WEFT_ERROR_DATA, "the column '%s' is not a valid array", at->title);
  at->schema = schema;
  at->array = array;
  at->shift += array->offset;
  if (has_null(array, at->shift + at->begin * at->step, at->shift + at->end * at->step))
    return weft_fail(WEFT_ERROR_DATA, "the column '%s' has a null, which Weft cannot hold",
                     at->title);
  return WEFT_OK;
}

static weft_status enter_member(place *at, const char *name) {
  for (int64_t i = 0; is_record(at->schema) && i < at->schema->n_children; i++) {
    const char *its = at->schema->children[i]->name;
    if (strcmp(its && its[0] ? its : "_", name) == 0)
      return enter(at, at->schema->children[i], at->array->children[i]);
  }
  return weft_fail(WEFT_ERROR_DATA, "it has no column '%s'", at->title);
}

static weft_status find_offsets(const place *at, arrow_offsets *offsets) {
  const int width = list_width(at->schema);
  if (!width) return weft_fail(WEFT_ERROR_DATA, "the column '%s' has no lists here", at->title);
  static const int64_t none[1];
  const bool empty = at->array->length == 0; /* then it need not have any */
  *offsets = (arrow_offsets){
      empty ? (const char *)none : (const char *)at->array->buffers[1] + at->shift * width, width};
  return WEFT_OK;
}

static weft_status enter_lists(place *at, arrow_offsets *offsets) {
  WEFT_TRY(find_offsets(at, offsets));
  at->shift = 0;
  at->begin = offset_at(*offsets, at->begin);
  at->end = offset_at(*offsets, at->end);
  return enter(at, at->schema->children[0], at->array->children[0]);
}

static weft_status enter_field(const arrow_piece *self, const arrow_column *column, place *at) {
  *at = (place){.step = 1, .end = (int64_t)self->events, .title = column->title};
  WEFT_TRY(enter(at, &self->given.schema, &self->given.array));
  return enter_member(at, column->path.field);
}

static weft_status check_type(const arrow_column *column, const arrow_type *found) {
  if (found->unsupported && arrow_column_check(column->title, found) != WEFT_OK)
    return WEFT_ERROR_DATA;
  const weft_column *first = &column->stored.value;
  weft_column here = found->value;
  if (here.text && first->text) here.text = first->text;
  if (column->is_converted && !here.text && !here.boolean) here.type = first->type;
  if (here.list == first->list && here.boolean == first->boolean &&
      weft_columns_alike(&here, first))
    return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "the column '%s' has %s%s, where the first events had %s%s",
                   column->title, here.list ? "lists of " : "", weft_value_type(&here).text,
                   first->list ? "lists of " : "", weft_value_type(first).text);
}

static weft_status place_column(arrow_piece *self, const arrow_mapping *mapping, weft_extent extent,
                                const arrow_column *column, placed_column *placed) {
  place at;
  WEFT_TRY(enter_field(self, column, &at));
  if (extent == WEFT_ROWS) WEFT_TRY(enter_lists(&at, &placed->rows));
  if (column->path.member) WEFT_TRY(enter_member(&at, column->path.member));
  WEFT_TRY(arrow_type_of(&self->memory, at.schema, mapping->max_text, &placed->type));
  /* Lists that are all empty may have items of any type. */
  const bool has_rows = at.begin < at.end;
  if (has_rows && column->value.list) WEFT_TRY(enter_lists(&at, &placed->lists));
  if (at.begin == at.end) return WEFT_OK;

  WEFT_TRY(check_type(column, &placed->type));
  self->bytes += (uint64_t)(at.end - at.begin) * weft_value_size(&column->value);
  for (uint32_t d = 0; d < column->value.rank; d++) {
    at.shift *= column->value.shape[d];
    at.step *= column->value.shape[d];
    WEFT_TRY(enter(&at, at.schema->children[0], at.array->children[0]));
  }
  placed->items = at.array;
  placed->shift = at.shift;
  return WEFT_OK;
}

weft_status arrow_piece_place(arrow_piece *self, const arrow_mapping *mapping) {
  WEFT_TRY(ARENA_NEW(&self->memory, self->tables, mapping->table_count));
  for (uint32_t t = 0; t < mapping->table_count; t++) {
    const arrow_table *table = &mapping->tables[t];
    placed_table *placed = &self->tables[t];
    WEFT_TRY(ARENA_NEW(&self->memory, placed->columns, table->column_count));
    for (uint32_t c = 0; c < table->column_count; c++)
      WEFT_TRY(place_column(self, mapping, table->extent, &table->columns[c], &placed->columns[c]));
    if (table->extent != WEFT_ROWS) continue;
    place at;
    WEFT_TRY(enter_field(self, &table->anchor, &at));
    WEFT_TRY(find_offsets(&at, &placed->rows));
    self->bytes += self->events * sizeof(uint32_t);
  }
  for (int id = 0; id < ID_COUNT; id++)
    if (mapping->ids[id].title)
      WEFT_TRY(place_column(self, mapping, WEFT_PER_EVENT, &mapping->ids[id], &self->ids[id]));
  return WEFT_OK;
}

void arrow_piece_release(void *data) {
  arrow_piece *self = data;
  if (!self || --self->owners > 0) return;
  if (self->given.array.release) self->given.array.release(&self->given.array);
  if (self->given.schema.release) self->given.schema.release(&self->given.schema);
  arena_clear(&self->memory);
  free(self);
}

weft_status arrow_piece_explain(const arrow_piece *self, weft_status status) {
  return self->given.origin[0] ? weft_explain(status, "%s", self->given.origin) : status;
}
