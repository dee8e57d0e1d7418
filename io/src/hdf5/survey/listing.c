#include "../read/mapping.h"

#include <weft/internal/survey.h>

weft_status weft_survey_is_own(const char *path, bool *own) {
  hdf5_file file = {0};
  weft_status status = hdf5_file_open(&file, path, NULL);
  *own = status == WEFT_OK && has_own_layout(&file);
  hdf5_file_close(&file);
  return weft_explain(status, "%s", path);
}

static const char *describe_storage(arena *memory, const h5_dataset *in) {
  const char *text = in->chunked ? "chunks of " : in->method == CONTIGUOUS ? "contiguous" : "";
  for (int d = 0; text && in->chunked && d < in->rank; d++)
    text =
        arena_print(memory, "%s%s%llu", text, d ? "x" : "", (unsigned long long)in->chunk_sizes[d]);
  for (unsigned i = 0; text && i < in->filters.count; i++) {
    const char *name = filter_name(in->filters.filters[i]);
    text = name ? arena_print(memory, "%s, %s", text, name)
                : arena_print(memory, "%s, filter %d", text, in->filters.filters[i]);
  }
  return text;
}

static weft_status describe(hdf5_file *file, stored_column *column, weft_survey_entry *entry) {
  weft_status status = column_open(file, entry->reference, 0, column);
  if (status == WEFT_ERROR_DATA)
    return weft_allocated(entry->problem = arena_print(&file->memory, "%s", weft_message()));
  WEFT_TRY(status);
  h5_dataset *in = column_items(column)->in;
  WEFT_TRY(dataset_prepare(in));
  *entry =
      (weft_survey_entry){entry->reference,     in->problem,   &column->value,
                          column->levels->rows, column->lists, describe_storage(&file->memory, in)};
  return weft_allocated(entry->storage);
}

weft_status weft_survey_list(const char *path,
                             void (*take)(void *data, const weft_survey_entry *entry), void *data) {
  hdf5_file file = {0};
  reference_list all = {0};
  weft_status status = hdf5_file_open(&file, path, NULL);
  if (status == WEFT_OK) status = columns_within(&file, "/", &all);
  for (uint32_t i = 0; i < all.count && status == WEFT_OK; i++) {
    stored_column column;
    weft_survey_entry entry = {all.items[i]};
    status = describe(&file, &column, &entry);
    if (status == WEFT_OK) take(data, &entry);
  }
  hdf5_file_close(&file);
  return weft_explain(status, "%s", path);
}
