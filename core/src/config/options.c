/* The `options` section. */
#include "reader.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <weft/internal/event_id.h>
#include <weft/internal/kinds.h>

/* The keys as they are written, where a spec_options has what they mean. */
typedef struct {
  int backend, on_error, tuning;
  uint32_t threads, slots, batch;
  uint64_t max_events, device_memory;
  double timeout;
} written;

static const char *const backends[] = {"auto", WEFT_BACKEND_NAMES};

static const weft_field option_fields[] = {
    WEFT_CHOICE(written, backend, WEFT_BACKEND_CHOICES, NULL, .fallback = "auto"),
    WEFT_PARAM(written, threads, NULL, .fallback = "auto", .min = 1, .max = 1024),
    WEFT_PARAM(written, slots, NULL, .fallback = "auto", .min = 1, .max = 1024),
    WEFT_PARAM(written, batch, NULL, .fallback = "auto", .min = 1, .max = 1 << 20),
    WEFT_PARAM(written, max_events, NULL, .fallback = "auto"),
    WEFT_BYTES(written, device_memory, NULL, .fallback = "auto"),
    WEFT_CHOICE(written, on_error, "stop|skip", NULL, .fallback = "stop"),
    WEFT_PARAM(written, timeout, NULL, .fallback = "600", .min = 0, .max = 1e9),
    WEFT_CHOICE(written, tuning, "best|avx2|baseline|portable", NULL, .fallback = "best"),
    {0},
};

static const weft_field sim_fields[] = {
    WEFT_PARAM(weft_sim_options, devices, NULL, .optional = true, .min = 1, .max = 64),
    WEFT_PARAM(weft_sim_options, seed, NULL, .optional = true),
    WEFT_PARAM(weft_sim_options, poison, NULL, .optional = true, .max = 255),
    WEFT_BYTES(weft_sim_options, memory, NULL, .optional = true),
    WEFT_PARAM(weft_sim_options, fail_call, NULL, .optional = true),
    {0},
};

/* A number whose default is `auto` keeps the value that it has. */
static bool is_left_to_us(const weft_field *field, const entry *value) {
  return field->kind != WEFT_FIELD_CHOICE && field->fallback &&
         strcmp(field->fallback, "auto") == 0 && value->kind == ENTRY_TEXT &&
         strcmp(value->text, "auto") == 0;
}

static void read_struct(reader *self, const weft_field *fields, const entry *map, void *target,
                        entry *resolved) {
  FOR_EACH_FIELD(field, fields) {
    const entry *value = reader_value_of(self, field, map);
    if (value && is_left_to_us(field, value))
      reader_note(self, resolved, field->name, ENTRY_TEXT, "auto");
    else if (value)
      reader_parameter(self, field, value, (char *)target + field->offset, resolved);
  }
}

static bool take_number(const char **text, uint64_t most, uint64_t *number) {
  if (!isdigit((unsigned char)**text)) return false;
  char *end;
  errno = 0;
  *number = strtoull(*text, &end, 10);
  *text = end;
  return errno == 0 && *number <= most;
}

static bool take(const char **text, char mark) {
  if (**text != mark) return false;
  ++*text;
  return true;
}

static bool take_range(const char **text, spec_events *range) {
  uint64_t run, lumi, first, last;
  if (!take_number(text, UINT32_MAX, &run) || !take(text, ':') ||
      !take_number(text, UINT32_MAX, &lumi) || !take(text, ':') ||
      !take_number(text, UINT64_MAX, &first))
    return false;
  last = first;
  if (take(text, '-') && !take_number(text, UINT64_MAX, &last)) return false;
  *range = (spec_events){(uint32_t)run, (uint32_t)lumi, first, last};
  return first <= last;
}

bool reader_lumi(reader *self, const entry *value, uint64_t *key, entry *resolved) {
  if (!reader_expect(self, value, ENTRY_TEXT)) return false;
  const char *text = value->text;
  uint64_t run, lumi;
  if (!take_number(&text, UINT32_MAX, &run) || !take(&text, ':') ||
      !take_number(&text, UINT32_MAX, &lumi) || *text) {
    reader_complain(self, value, "'%.200s' is not RUN:LUMI", value->text);
    return false;
  }
  char plain[SPEC_EVENTS_TEXT];
  snprintf(plain, sizeof plain, "%" PRIu64 ":%" PRIu64, run, lumi);
  reader_note(self, resolved, NULL, ENTRY_TEXT, plain);
  *key = lumi_key((uint32_t)run, (uint32_t)lumi);
  return true;
}

static void note_range(reader *self, spec_events *range, entry *list) {
  char *text = range->text;
  int length = sprintf(text, ID_FORMAT, range->run, range->lumi, range->first);
  if (range->last != range->first) sprintf(text + length, "-%" PRIu64, range->last);
  reader_note(self, list, NULL, ENTRY_TEXT, text);
}

/* Returns how many ranges it has stored. */
static uint32_t read_ranges(reader *self, const entry *item, spec_events *ranges, entry *list) {
  uint32_t count = 0;
  const char *text = item->text;
  do {
    const char *start = text += strspn(text, " \n");
    bool valid = take_range(&text, &ranges[count]);
    text += strspn(text, " \n");
    if (!valid || (*text && *text != ',')) {
      reader_complain(self, item, "'%.*s' is not RUN:LUMI:EVENT or RUN:LUMI:FIRST-LAST",
                      (int)WEFT_MIN(strcspn(start, ","), 200), start);
      break;
    }
    note_range(self, &ranges[count++], list);
  } while (take(&text, ','));
  return count;
}

static void read_events(reader *self, const entry *value, spec_options *options, entry *resolved) {
  if (!entry_first_item(value)) reader_complain(self, value, "expected at least one event");
  size_t most = 0;
  ENTRY_FOR_ITEMS(item, value) {
    if (!reader_expect(self, item, ENTRY_TEXT)) return;
    most += strlen(item->text) / strlen("1:1:1,") + 2;
  }
  spec_events *ranges = arena_alloc(self->memory, most, sizeof *ranges);
  if (!ranges) return;
  options->event_ranges = ranges;
  entry *list = reader_note(self, resolved, "events", ENTRY_LIST, NULL);
  reader_mark_setting(list);
  ENTRY_FOR_ITEMS(item, value)
    options->event_range_count +=
        read_ranges(self, item, ranges + options->event_range_count, list);
}

void reader_options(reader *self, const entry *root, spec_options *options, entry *resolved) {
  const entry none = {.kind = ENTRY_MAP, .origin = root->origin};
  const entry *map = entry_given(root, "options");
  if (!map || !reader_expect(self, map, ENTRY_MAP)) map = &none;
  resolved = reader_note(self, resolved, "options", ENTRY_MAP, NULL);

  written values = {.max_events = UINT64_MAX};
  reader_check_keys(self, map, option_fields, "events|sim");
  read_struct(self, option_fields, map, &values, resolved);
  const entry *backend = entry_given(map, "backend");
  *options = (spec_options){
      .backend = backends[WEFT_MAX(values.backend, 0)],
      .backend_location = reader_location(self, backend ? backend : map),
      .threads = values.threads,
      .slots = values.slots,
      .batch = values.batch,
      .max_events = values.max_events,
      .device_memory = values.device_memory,
      .skip = values.on_error == 1,
      .timeout = values.timeout,
      .backend_options.tuning = (weft_tuning)values.tuning,
  };

  const entry *events = entry_given(map, "events"), *sim = entry_given(map, "sim");
  if (events) read_events(self, events, options, resolved);
  if (!sim || !reader_expect(self, sim, ENTRY_MAP)) return;
  reader_check_keys(self, sim, sim_fields, "");
  read_struct(self, sim_fields, sim, &options->backend_options.sim,
              reader_note(self, resolved, "sim", ENTRY_MAP, NULL));
}
