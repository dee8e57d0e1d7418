/* Where a configuration names products and filters. The graph finds out whether they exist. */
#include "reader.h"

#include <string.h>

static bool read_reference(reader *self, const entry *value, spec_reference *reference) {
  if (!reader_expect(self, value, ENTRY_TEXT)) return false;
  *reference = (spec_reference){reader_keep(self, value->text), reader_location(self, value)};
  return true;
}

/* A label, or {any: [...]}. */
static bool read_filter(reader *self, const entry *item, spec_reference *filter, entry *list) {
  if (item->kind != ENTRY_MAP) {
    if (!read_reference(self, item, filter)) return false;
    reader_note(self, list, NULL, ENTRY_TEXT, filter->text);
    return true;
  }
  reader_check_keys(self, item, NULL, "any");
  if (!entry_first_item(entry_given(item, "any"))) {
    reader_complain(self, item, "expected a filter, or {any: [...]} with at least one");
    return false;
  }
  uint32_t count = 0;
  const spec_reference *choices =
      reader_filter_list(self, item, "any", &count, reader_note(self, list, NULL, ENTRY_MAP, NULL));
  if (count == 0) return false;
  *filter = (spec_reference){reader_any(self, item, choices, count), reader_location(self, item)};
  return true;
}

const spec_reference *reader_filter_list(reader *self, const entry *map, const char *key,
                                         uint32_t *count, entry *resolved) {
  const entry *value = entry_given(map, key);
  if (value && value->kind == ENTRY_BLANK)
    reader_complain(self, value, "expected a filter, found nothing; write [] for none");
  if (!entry_first_item(value)) return NULL;
  spec_reference *filters = arena_alloc(self->memory, entry_item_count(value), sizeof *filters);
  if (!filters) return NULL;
  entry *list = reader_note(self, resolved, key, ENTRY_LIST, NULL);
  reader_mark_setting(list);
  ENTRY_FOR_ITEMS(item, value) *count += read_filter(self, item, &filters[*count], list);
  return filters;
}

spec_filters reader_filters(reader *self, const entry *map, entry *resolved) {
  spec_filters filters = {0};
  filters.require = reader_filter_list(self, map, "require", &filters.require_count, resolved);
  filters.veto = reader_filter_list(self, map, "veto", &filters.veto_count, resolved);
  return filters;
}

uint32_t reader_input(reader *self, const weft_field *field, const entry *value, spec_input *inputs,
                      entry *resolved) {
  *inputs = (spec_input){.field = field, .name = field->name};
  if (!read_reference(self, value, &inputs->product)) return 0;
  reader_mark_setting(reader_note(self, resolved, field->name, ENTRY_TEXT, value->text));
  return 1;
}

static bool read_product_map(reader *self, const entry *child, spec_input *input, entry *resolved) {
  static const weft_field product = {.name = "product", .help = "such as unpack.digis"};
  reader_check_keys(self, child, NULL, "product|require|veto|columns");
  const entry *value = reader_value_of(self, &product, child);
  if (!value || !read_reference(self, value, &input->product)) return false;
  input->name = reader_keep(self, child->key);
  entry *map = reader_note(self, resolved, input->name, ENTRY_MAP, NULL);
  reader_note(self, map, "product", ENTRY_TEXT, value->text);
  input->filters = reader_filters(self, child, map);
  const entry *chosen = entry_given(child, "columns");
  if (!chosen) return true;
  static const weft_field columns = {.name = "columns", .kind = WEFT_FIELD_TEXTS};
  reader_parameter(self, &columns, chosen, &input->columns, map);
  if (!entry_first_item(chosen)) reader_complain(self, chosen, "name at least one column");
  return true;
}

static bool read_product(reader *self, const entry *child, bool named, spec_input *input,
                         entry *resolved) {
  if (named && child->kind == ENTRY_MAP) return read_product_map(self, child, input, resolved);
  if (!read_reference(self, child, &input->product)) return false;
  const char *dot = strchr(child->text, '.');
  input->name = reader_keep(self, named ? child->key : dot ? dot + 1 : child->text);
  if (!named && entry_find(resolved, input->name))
    reader_complain(self, child, "two products are named '%s'; write a map of NAME: PRODUCT",
                    input->name);
  reader_note(self, resolved, input->name, ENTRY_TEXT, child->text);
  return true;
}

uint32_t reader_products(reader *self, const weft_field *field, const entry *value,
                         spec_input *inputs, entry *resolved) {
  if (value->count > ENTRY_MAX_KEYS) {
    reader_complain(self, value, "more than the limit of %d products", ENTRY_MAX_KEYS);
    return 0;
  }
  entry *map = reader_note(self, resolved, field->name, ENTRY_MAP, NULL);
  reader_mark_setting(map);
  bool named = value->kind == ENTRY_MAP;
  uint32_t count = 0;
  for (const entry *child = named ? value->first : entry_first_item(value); child;
       child = entry_next_item(value, child)) {
    inputs[count] = (spec_input){.field = field};
    if (!reader_is_removed(self, child))
      count += read_product(self, child, named, &inputs[count], map);
  }
  return count;
}
