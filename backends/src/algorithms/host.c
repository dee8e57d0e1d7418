#include "forms.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEW_PAIRS = 48 };

void host_prefix_sum(const void *args) {
  const operands *o = args;
  uint32_t sum = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < o->count; i++) {
    uint32_t item = o->keys[i];
    o->out[i] = sum;
    sum += item;
  }
}

void host_select(const void *args) {
  const operands *o = args;
  uint32_t selected = 0;
  for (uint32_t i = 0; i < o->count; i++)
    if (o->flags[i]) o->out[selected++] = i;
  *o->selected = selected;
}

void host_histogram(const void *args) {
  const operands *o = args;
  memset(o->out, 0, o->groups * sizeof *o->out);
  for (size_t i = 0; i < o->count; i++)
    if (o->keys[i] < o->groups) o->out[o->keys[i]]++;
}

static void sort_by_insertion(const operands *o, size_t first, size_t end) {
  for (size_t i = first; i < end; i++) {
    size_t place = i;
    for (; place > first && o->out[place - 1] > o->keys[i]; place--) {
      o->out[place] = o->out[place - 1];
      o->out_values[place] = o->out_values[place - 1];
    }
    o->out[place] = o->keys[i];
    o->out_values[place] = o->values ? o->values[i] : (uint32_t)(i - first);
  }
}

static void sort_by_digit(const uint32_t *keys, const uint32_t *values, size_t count, size_t shift,
                          uint32_t *to_keys, uint32_t *to_values) {
  uint32_t places[DIGITS] = {0};
  for (size_t i = 0; i < count; i++) places[(keys[i] >> shift) % DIGITS]++;
  weft_group_scan(places, DIGITS);
  for (size_t i = 0; i < count; i++) {
    uint32_t place = places[(keys[i] >> shift) % DIGITS]++;
    to_keys[place] = keys[i];
    to_values[place] = values ? values[i] : (uint32_t)i;
  }
}

/* The passes alternate between scratch and output, so that the last one writes the output. */
static void sort_by_digits(const operands *o, size_t first, size_t end) {
  const uint32_t *keys = o->keys + first, *values = o->values ? o->values + first : NULL;
  uint32_t *scratch = o->scratch;
  size_t passes = (o->key_bits + DIGIT_BITS - 1) / DIGIT_BITS;
  for (size_t pass = 0; pass < passes; pass++) {
    bool to_output = (passes - pass) % 2;
    uint32_t *to_keys = to_output ? o->out + first : scratch;
    uint32_t *to_values = to_output ? o->out_values + first : scratch + o->count;
    sort_by_digit(keys, values, end - first, pass * DIGIT_BITS, to_keys, to_values);
    keys = to_keys;
    values = to_values;
  }
}

static void sort_range(const operands *o, size_t first, size_t end) {
  (end <= first + FEW_PAIRS ? sort_by_insertion : sort_by_digits)(o, first, end);
}

void host_sort(const void *args) {
  const operands *o = args;
  sort_range(o, 0, o->count);
}

void host_sort_segments(const void *args) {
  const operands *o = args;
  for (size_t s = 0; s < o->groups; s++) {
    if (o->offsets[s] > o->offsets[s + 1] || o->offsets[s + 1] > o->count) weft_trap();
    sort_range(o, o->offsets[s], o->offsets[s + 1]);
  }
}
