/* Where a configuration names products and filters. The graph finds out whether they exist. */
#include "reader.h"

#include <string.h>

static bool read_reference(reader *self, const node *value, spec_reference *reference) {
  if (!reader_expect(self, value, NODE_TEXT)) return false;
  *reference = (spec_reference){reader_keep(self, value->text), reader_place(self, value)};
  return true;
}

static const spec_reference *read_filters(reader *self, const node *map, const char *key,
                                          uint32_t *count, node *resolved) {
  const node *value = node_given(map, key);
  if (!node_first_item(value)) return NULL;
  spec_reference *filters = arena_alloc(self->memory, node_item_count(value), sizeof *filters);
  if (!filters) return NULL;
  node *list = reader_note(self, resolved, key, NODE_LIST, NULL);
  reader_mark_setting(list);
  NODE_FOR_ITEMS(item, value)
    if (read_reference(self, item, &filters[*count]))
      reader_note(self, list, NULL, NODE_TEXT, filters[(*count)++].text);
  return filters;
}

spec_gate reader_gate(reader *self, const node *map, node *resolved) {
  spec_gate gate = {0};
  gate.require = read_filters(self, map, "require", &gate.require_count, resolved);
  gate.veto = read_filters(self, map, "veto", &gate.veto_count, resolved);
  return gate;
}

uint32_t reader_input(reader *self, const weft_field *field, const node *value, spec_input *inputs,
                      node *resolved) {
  *inputs = (spec_input){.field = field, .name = field->name};
  if (!read_reference(self, value, &inputs->product)) return 0;
  reader_mark_setting(reader_note(self, resolved, field->name, NODE_TEXT, value->text));
  return 1;
}

static bool read_gated_product(reader *self, const node *entry, spec_input *input, node *resolved) {
  static const weft_field product = {.name = "product", .help = "such as unpack.digis"};
  reader_check_keys(self, entry, NULL, "product|require|veto");
  const node *value = reader_value_of(self, &product, entry);
  if (!value || !read_reference(self, value, &input->product)) return false;
  input->name = reader_keep(self, entry->key);
  node *map = reader_note(self, resolved, input->name, NODE_MAP, NULL);
  reader_note(self, map, "product", NODE_TEXT, value->text);
  input->gate = reader_gate(self, entry, map);
  return true;
}

static bool read_product(reader *self, const node *entry, bool named, spec_input *input,
                         node *resolved) {
  if (named && entry->kind == NODE_MAP) return read_gated_product(self, entry, input, resolved);
  if (!read_reference(self, entry, &input->product)) return false;
  const char *dot = strchr(entry->text, '.');
  input->name = reader_keep(self, named ? entry->key : dot ? dot + 1 : entry->text);
  if (!named && node_find(resolved, input->name))
    reader_complain(self, entry, "two products are named '%s'; write a map of NAME: PRODUCT",
                    input->name);
  reader_note(self, resolved, input->name, NODE_TEXT, entry->text);
  return true;
}

uint32_t reader_products(reader *self, const weft_field *field, const node *value,
                         spec_input *inputs, node *resolved) {
  if (value->count > NODE_MAX_KEYS) {
    reader_complain(self, value, "more than the limit of %d products", NODE_MAX_KEYS);
    return 0;
  }
  node *map = reader_note(self, resolved, field->name, NODE_MAP, NULL);
  reader_mark_setting(map);
  bool named = value->kind == NODE_MAP;
  uint32_t count = 0;
  for (const node *entry = named ? value->first : node_first_item(value); entry;
       entry = node_next_item(value, entry)) {
    inputs[count] = (spec_input){.field = field};
    if (entry->kind != NODE_NULL) count += read_product(self, entry, named, &inputs[count], map);
  }
  return count;
}
