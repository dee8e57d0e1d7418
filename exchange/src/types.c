/* From Arrow's types to Weft's. */
#include "formats.h"
#include "mapping.h"

static const char *find_metadata(arena *memory, const struct ArrowSchema *node, const char *key) {
  const char *at = node->metadata;
  int32_t pairs = 0, size;
  if (!at) return NULL;
  memcpy(&pairs, at, sizeof pairs);
  at += sizeof pairs;
  bool found = false;
  for (int32_t i = 0; i < 2 * pairs; i++, at += size) {
    memcpy(&size, at, sizeof size);
    at += sizeof size;
    if (found) return arena_print(memory, "%.*s", size, at);
    found = i % 2 == 0 && (size_t)size == strlen(key) && memcmp(at, key, (size_t)size) == 0;
  }
  return NULL;
}

static const char *name_of_unsupported(arena *memory, const struct ArrowSchema *node) {
  static const char *const names[][2] = {{"n", "nulls"},
                                         {"e", "16-bit floats"},
                                         {"d", "decimals"},
                                         {"t", "times"},
                                         {"+s", "records"},
                                         {"+m", "maps"},
                                         {"+u", "unions"},
                                         {"+v", "list views"},
                                         {"+l", "lists within lists or arrays"},
                                         {"+L", "lists within lists or arrays"},
                                         {"+w", "arrays of that shape"},
                                         {"z", "binary data"},
                                         {"Z", "binary data"},
                                         {"vz", "binary data"}};
  if (node->dictionary) return "categories (a dictionary)";
  const char *extension = find_metadata(memory, node, EXTENSION_KEY);
  if (extension && node->format[0] == 'n') return extension;
  for (size_t i = 0; i < WEFT_COUNT_OF(names); i++)
    if (strncmp(node->format, names[i][0], strlen(names[i][0])) == 0) return names[i][1];
  return arena_print(memory, "Arrow's format '%s'", node->format);
}

/* The N of a format "PREFIX:N", or 0. */
static uint32_t size_after(const struct ArrowSchema *node, const char *prefix) {
  if (strncmp(node->format, prefix, strlen(prefix)) != 0) return 0;
  return (uint32_t)strtoul(node->format + strlen(prefix), NULL, 10);
}

static bool describe_items(arena *memory, const struct ArrowSchema *node, uint32_t max_text,
                           arrow_type *type) {
  const char *format = node->format;
  const char *number = format[0] && !format[1] ? strchr(NUMBER_FORMATS, format[0]) : NULL;
  const char *extension = find_metadata(memory, node, EXTENSION_KEY);
  weft_column *value = &type->value;
  if (node->dictionary) return false;
  type->layout = strcmp(format, "b") == 0    ? BITS
                 : strcmp(format, "u") == 0  ? STRINGS
                 : strcmp(format, "U") == 0  ? LARGE_STRINGS
                 : strcmp(format, "vu") == 0 ? STRING_VIEWS
                                             : AS_IS;
  value->boolean = type->layout == BITS || (extension && strcmp(extension, BOOL8_EXTENSION) == 0);
  value->text = type->layout >= STRINGS ? max_text : size_after(node, "w:");
  value->type = number && !value->boolean ? (weft_type)(number - NUMBER_FORMATS) : WEFT_U8;
  return number || value->boolean || value->text;
}

weft_status arrow_type_of(arena *memory, const struct ArrowSchema *values, uint32_t max_text,
                          arrow_type *type) {
  const struct ArrowSchema *node = values;
  *type = (arrow_type){{.list = list_width(node), .unit = find_metadata(memory, node, UNIT_KEY)}};
  if (type->value.list) node = node->children[0];
  uint32_t *shape = NULL;
  for (; size_after(node, "+w:") && type->value.rank < WEFT_MAX_RANK; node = node->children[0]) {
    if (!shape) WEFT_TRY(ARENA_NEW(memory, shape, WEFT_MAX_RANK));
    shape[type->value.rank++] = size_after(node, "+w:");
  }
  type->value.shape = shape;
  /* Such a column is offered as a number, so that a job which reads it gets as far as the error. */
  if (!describe_items(memory, node, max_text, type))
    *type = (arrow_type){{.type = WEFT_F64}, .unsupported = name_of_unsupported(memory, node)};
  return weft_allocated(!memory->starved);
}

weft_status arrow_column_check(const char *title, const arrow_type *type) {
  if (!type->unsupported) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG, "the column '%s' has %s, which Weft cannot hold", title,
                   type->unsupported);
}
