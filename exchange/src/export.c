#include <weft/internal/arrow_export.h>

#include <stdatomic.h>
#include <weft/internal/tables.h>

#include "formats.h"

/* The memory of all nodes of a schema or an array. A consumer may move a child out and release the
 * parent, so each node is an owner. */
typedef struct shared {
  atomic_uint owners;
  arena memory;
  void (*release)(void *owner);
  void *owner;
} shared;

static void shared_release(shared *self) {
  if (--self->owners > 0) return;
  if (self->release) self->release(self->owner);
  arena_clear(&self->memory);
  free(self);
}

static void release_schema(struct ArrowSchema *self) {
  for (int64_t i = 0; i < self->n_children; i++)
    if (self->children[i]->release) self->children[i]->release(self->children[i]);
  self->release = NULL;
  shared_release(self->private_data);
}

static void release_array(struct ArrowArray *self) {
  for (int64_t i = 0; i < self->n_children; i++)
    if (self->children[i]->release) self->children[i]->release(self->children[i]);
  self->release = NULL;
  shared_release(self->private_data);
}

typedef struct {
  shared *types, *data;
  bool in_place;
} builder;

typedef struct {
  struct ArrowSchema *schema;
  struct ArrowArray *array;
} node;

static node child_of(node parent, uint32_t index) {
  return (node){parent.schema->children[index], parent.array->children[index]};
}

/* Its buffers are null, of which the first says that no entry is missing. */
static weft_status begin(builder *b, node at, const char *name, const char *format, size_t length,
                         uint32_t buffers, uint32_t children) {
  struct ArrowSchema schema = {.format = format,
                               .name = arena_print(&b->types->memory, "%s", name),
                               .n_children = children,
                               .release = release_schema,
                               .private_data = b->types};
  struct ArrowArray array = {.length = (int64_t)length,
                             .n_buffers = buffers,
                             .n_children = children,
                             .release = release_array,
                             .private_data = b->data};
  WEFT_TRY(weft_allocated(schema.format && schema.name));
  WEFT_TRY(ARENA_NEW(&b->data->memory, array.buffers, buffers));
  WEFT_TRY(ARENA_NEW(&b->data->memory, array.children, children));
  WEFT_TRY(ARENA_NEW(&b->types->memory, schema.children, children));
  for (uint32_t i = 0; i < children; i++) {
    WEFT_TRY(ARENA_NEW(&b->data->memory, array.children[i], 1));
    WEFT_TRY(ARENA_NEW(&b->types->memory, schema.children[i], 1));
  }
  *at.schema = schema;
  *at.array = array;
  b->types->owners++;
  b->data->owners++;
  return WEFT_OK;
}

static char *put_sized(char *to, const char *text) {
  const int32_t size = (int32_t)strlen(text);
  return mempcpy(mempcpy(to, &size, sizeof size), text, (size_t)size);
}

/* Metadata is a count of pairs, and then each text after its length. */
static weft_status add_metadata(builder *b, node at, const char *key, const char *value) {
  const char *old = at.schema->metadata;
  int32_t count = 0, size;
  size_t bytes = sizeof count;
  if (old) memcpy(&count, old, sizeof count);
  for (int32_t i = 0; i < 2 * count; i++, bytes += sizeof size + (size_t)size)
    memcpy(&size, old + bytes, sizeof size);
  char *all;
  WEFT_TRY(
      ARENA_NEW(&b->types->memory, all, bytes + 2 * sizeof size + strlen(key) + strlen(value)));
  if (old) memcpy(all, old, bytes);
  count++;
  memcpy(all, &count, sizeof count);
  put_sized(put_sized(all + bytes, key), value);
  at.schema->metadata = all;
  return WEFT_OK;
}

static weft_status add_bits(builder *b, node at, const char *name, const uint8_t *bools,
                            size_t count) {
  uint8_t *bits;
  WEFT_TRY(begin(b, at, name, "b", count, 2, 0));
  WEFT_TRY(ARENA_NEW(&b->data->memory, bits, count / 8 + 1));
  for (size_t i = 0; i < count; i++) bits[i / 8] |= (uint8_t)((bools[i] != 0) << i % 8);
  at.array->buffers[1] = bits;
  return WEFT_OK;
}

static weft_status add_strings(builder *b, node at, const char *name, const char *texts,
                               size_t width, size_t count) {
  int64_t *offsets;
  char *bytes;
  WEFT_TRY(begin(b, at, name, "U", count, 3, 0));
  WEFT_TRY(ARENA_NEW(&b->data->memory, offsets, count + 1));
  for (size_t i = 0; i < count; i++)
    offsets[i + 1] = offsets[i] + (int64_t)strnlen(texts + i * width, width);
  WEFT_TRY(ARENA_NEW(&b->data->memory, bytes, (size_t)offsets[count]));
  for (size_t i = 0; i < count; i++)
    memcpy(bytes + offsets[i], texts + i * width, (size_t)(offsets[i + 1] - offsets[i]));
  at.array->buffers[1] = offsets;
  at.array->buffers[2] = bytes;
  return WEFT_OK;
}

static weft_status add_values(builder *b, node at, const char *name, const weft_column *column,
                              const void *values, size_t count) {
  arena *texts = &b->types->memory;
  for (uint32_t d = 0; d < column->rank; d++, at = child_of(at, 0), name = "item") {
    WEFT_TRY(begin(b, at, name, arena_print(texts, "+w:%u", column->shape[d]), count, 1, 1));
    count *= column->shape[d];
  }
  if (column->boolean && !b->in_place) return add_bits(b, at, name, values, count);
  if (column->text && !b->in_place) return add_strings(b, at, name, values, column->text, count);
  const char *format = column->text      ? arena_print(texts, "w:%u", column->text)
                       : column->boolean ? "c"
                                         : arena_print(texts, "%c", NUMBER_FORMATS[column->type]);
  WEFT_TRY(begin(b, at, name, format, count, 2, 0));
  at.array->buffers[1] = values;
  if (!column->boolean) return WEFT_OK;
  WEFT_TRY(add_metadata(b, at, EXTENSION_KEY, BOOL8_EXTENSION));
  return add_metadata(b, at, "ARROW:extension:metadata", "");
}

/* Arrow's lists lie end to end. Weft's often do, and are copied if not. */
static weft_status add_lists(builder *b, node at, const char *name, const weft_column *column,
                             const weft_column_data *lists, uint32_t rows) {
  if (b->in_place) {
    WEFT_TRY(begin(b, at, name, "+vl", rows, 3, 1));
    at.array->buffers[1] = lists->start;
    at.array->buffers[2] = lists->length;
    return add_values(b, child_of(at, 0), "item", column, lists->values, lists->capacity);
  }
  int64_t *offsets;
  WEFT_TRY(begin(b, at, name, "+L", rows, 2, 1));
  WEFT_TRY(ARENA_NEW(&b->data->memory, offsets, (size_t)rows + 1));
  at.array->buffers[1] = offsets;
  bool packed = true;
  for (uint32_t r = 0; r < rows; r++) {
    packed &= lists->length[r] == 0 || lists->start[r] == offsets[r];
    offsets[r + 1] = offsets[r] + lists->length[r];
  }
  const size_t width = weft_value_size(column), count = (size_t)offsets[rows];
  char *values = lists->values;
  if (!packed) WEFT_TRY(weft_allocated(values = arena_alloc(&b->data->memory, count, width)));
  for (uint32_t r = 0; !packed && r < rows; r++)
    if (lists->length[r])
      memcpy(values + (size_t)offsets[r] * width, (char *)lists->values + lists->start[r] * width,
             lists->length[r] * width);
  return add_values(b, child_of(at, 0), "item", column, values, count);
}

static weft_status add_column(builder *b, node at, const char *name, const weft_table *table,
                              uint32_t c) {
  const weft_column *column = &table->schema->columns[c];
  const weft_column_data *data = &table->columns[c];
  WEFT_TRY(column->list ? add_lists(b, at, name, column, data, table->capacity)
                        : add_values(b, at, name, column, data->values, table->capacity));
  return column->unit && column->unit[0] ? add_metadata(b, at, UNIT_KEY, column->unit) : WEFT_OK;
}

/* If the table has any number of rows per event, adds their lists and goes down into them. */
static weft_status add_rows(builder *b, node *at, const char **name, const weft_table *table) {
  if (table->extent != WEFT_ROWS) return WEFT_OK;
  WEFT_TRY(begin(b, *at, *name, "+l", table->events, 2, 1));
  at->array->buffers[1] = table->offsets;
  *at = child_of(*at, 0);
  *name = "item";
  return WEFT_OK;
}

static weft_status add_entries(builder *b, node at, const char *name, const weft_table *table) {
  const weft_schema *schema = table->schema;
  WEFT_TRY(add_rows(b, &at, &name, table));
  WEFT_TRY(begin(b, at, name, "+s", table->capacity, 1, schema->column_count));
  for (uint32_t c = 0; c < schema->column_count; c++)
    WEFT_TRY(add_column(b, child_of(at, c), schema->columns[c].name, table, c));
  return WEFT_OK;
}

static weft_status add_all(builder *b, node root, const weft_arrow_export *what) {
  const weft_table *first = what->tables;
  if (what->form == WEFT_AS_ENTRIES) return add_entries(b, root, what->names[0], first);
  const uint32_t columns = first->schema->column_count;
  const uint32_t entries = first->extent == WEFT_ROWS ? first->events : first->capacity;
  WEFT_TRY(begin(b, root, "", "+s", entries, 1, columns + what->count - 1));
  for (uint32_t c = 0; c < columns; c++) {
    node at = child_of(root, c);
    const char *name = first->schema->columns[c].name;
    WEFT_TRY(add_rows(b, &at, &name, first));
    WEFT_TRY(add_column(b, at, name, first, c));
  }
  for (uint32_t t = 1; t < what->count; t++)
    WEFT_TRY(add_entries(b, child_of(root, columns + t - 1), what->names[t], &what->tables[t]));
  return WEFT_OK;
}

weft_status weft_export_tables(const weft_arrow_export *what, struct ArrowSchema *schema,
                               struct ArrowArray *array) {
  builder b = {calloc(1, sizeof(shared)), calloc(1, sizeof(shared)), what->in_place};
  schema->release = NULL;
  array->release = NULL;
  if (!b.types || !b.data) {
    free(b.types);
    free(b.data);
    if (what->release) what->release(what->owner);
    return weft_allocated(NULL);
  }
  b.types->owners = b.data->owners = 1;
  b.data->release = what->release;
  b.data->owner = what->owner;
  weft_status status = add_all(&b, (node){schema, array}, what);
  if (status != WEFT_OK && array->release) {
    release_schema(schema);
    release_array(array);
  }
  shared_release(b.types);
  /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): what was exported still owns them */
  shared_release(b.data);
  return status; /* NOLINT(clang-analyzer-unix.Malloc) */
}
