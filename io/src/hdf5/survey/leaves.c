/* What a single column holds. */
#include "survey.h"

bool has_integers(const leaf *column) {
  const weft_column *value = &column->stored.value;
  return column->stored.lists == 0 && !weft_type_is_float(value->type) && !value->text &&
         !value->boolean && weft_value_items(value) == 1;
}

const profile *profile_of(leaf *column) {
  enum { STEP = 4096 };
  const field *values = column->stored.levels;
  profile *self = &column->profile;
  if (self->taken) return self;
  *self = (profile){.taken = true, .readable = true, .never_falls = true};
  for (span step = {0}; step.first < values->rows && self->readable; step.first += STEP) {
    uint64_t read[STEP];
    step.count = WEFT_MIN(values->rows - step.first, STEP);
    self->readable = field_read_integers(values, step, (int64_t *)read) == WEFT_OK;
    for (uint64_t i = 0; self->readable && i < step.count; self->last = read[i++]) {
      if (step.first + i == 0) self->first = read[0];
      self->never_falls &= read[i] >= self->last;
      self->repeats |= step.first + i > 0 && read[i] == self->last;
      self->sum += read[i];
    }
  }
  self->never_falls &= self->readable;
  return self;
}

/* Fails if one has more than `room` bytes. */
static weft_status measure_texts(hdf5_file *file, const char *reference, uint32_t room,
                                 uint32_t *longest) {
  enum { STEP_BYTES = 1 << 20 };
  field texts;
  WEFT_TRY(field_open(file, reference, room, &texts));
  WEFT_TRY(dataset_prepare(texts.in));
  const size_t row_bytes = weft_value_size(&texts.value),
               most = WEFT_MAX(STEP_BYTES / row_bytes, 1);
  char *read;
  WEFT_TRY(WEFT_NEW(read, WEFT_MIN(most, texts.rows) * row_bytes));
  weft_status status = WEFT_OK;
  for (span step = {0}; step.first < texts.rows && status == WEFT_OK; step.first += most) {
    step.count = WEFT_MIN(texts.rows - step.first, most);
    file->policy->batch++; /* so that the chunks before are let go */
    status = field_read(&texts, step, read);
    for (size_t at = 0; status == WEFT_OK && at < step.count * row_bytes; at += room)
      *longest = WEFT_MAX(*longest, (uint32_t)strnlen(read + at, room));
  }
  free(read);
  return status;
}

weft_status leaf_open(hdf5_file *file, leaf *self) {
  WEFT_TRY(column_open(file, self->reference, 0, &self->stored));
  const field *items = column_items(&self->stored);
  WEFT_TRY(dataset_prepare(items->in));
  for (const field *level = self->stored.levels; level <= items; level++)
    if (level->in->problem && !level->in->lacks_filter)
      return weft_fail(WEFT_ERROR_DATA, "%s", level->in->problem);

  self->longest_text = items->in->varying_texts ? 0 : items->value.text;
  if (!items->in->varying_texts || items->in->problem) return WEFT_OK;
  weft_status status = WEFT_ERROR_DATA;
  for (uint32_t room = DEFAULT_MAX_TEXT; room <= LARGEST_MAX_TEXT && status == WEFT_ERROR_DATA;
       room *= 4)
    status = measure_texts(file, items->reference, room, &self->longest_text);
  return status;
}
