#include "convert.h"

#include "../values.h"

weft_column column_converted(const weft_column *stored, const weft_column *wanted) {
  weft_column converted = *stored;
  converted.type = wanted->type;
  converted.text = wanted->text;
  converted.boolean = wanted->boolean || (stored->boolean && wanted->type == WEFT_U8);
  if (wanted->type != WEFT_I32) converted.row_of = NULL;
  if (wanted->list && wanted->rank == 0 && !stored->list && stored->rank == 1) {
    converted.list = true;
    converted.rank = 0;
    converted.shape = NULL;
  }
  return converted;
}

bool column_converts(const weft_column *stored, const weft_column *wanted) {
  const weft_column converted = column_converted(stored, wanted);
  return !stored->text == !wanted->text && converted.list == wanted->list &&
         weft_columns_alike(&converted, wanted);
}

bool items_differ(const weft_column *stored, const weft_column *wanted) {
  return stored->type != wanted->type || stored->text != wanted->text ||
         (wanted->boolean && !stored->boolean);
}

size_t items_convert(const weft_column *stored, const void *from, const weft_column *wanted,
                     void *to, size_t first, size_t end) {
  const size_t size = weft_item_size(wanted);
  for (size_t i = first; i < end; i++) {
    char *item = (char *)to + i * size;
    if (stored->text ? text_copy(item, size, (const char *)from + i * stored->text, stored->text)
                     : weft_value_convert(stored->type, from, i, wanted->type, to) &&
                           (!wanted->boolean || (uint8_t)*item <= 1))
      continue;
    char text[WEFT_ITEM_TEXT];
    weft_item_print(stored, from, i, text);
    weft_message_set("column '%s' is read as %s, which cannot hold the %s", wanted->name,
                     weft_value_type(wanted).text, text);
    memset(item, 0, size);
    return i;
  }
  return end;
}
