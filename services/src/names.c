#include "names.h"

#include "services.h"

#include <jansson.h>
#include <string.h>
#include <weft/internal/text.h>

static char *make_name(const char *label, weft_activity activity, bool json) {
  char *valid = weft_text_as_utf8(label);
  if (!valid) return NULL;
  json_t *name = activity == WEFT_CALLING ? json_string(valid)
                                          : json_sprintf("%s %s", activity_name(activity), valid);
  free(valid);
  if (!name) return NULL;
  char *text = json ? json_dumps(name, JSON_ENCODE_ANY) : strdup(json_string_value(name));
  json_decref(name);
  return text;
}

weft_status activity_names_make(weft_context *ctx, bool json, activity_names *names) {
  uint32_t count = weft_job_of(ctx).modules * ACTIVITIES;
  WEFT_TRY(WEFT_NEW(names->texts, count));
  names->count = count;
  for (uint32_t i = 0; i < count; i++) {
    names->texts[i] = make_name(weft_module_at(ctx, i / ACTIVITIES).label, i % ACTIVITIES, json);
    WEFT_TRY(weft_allocated(names->texts[i]));
  }
  return WEFT_OK;
}

void activity_names_free(activity_names *names) {
  for (uint32_t i = 0; i < names->count; i++) free(names->texts[i]);
  free(names->texts);
}

const char *activity_names_get(const activity_names *names, const weft_signal *signal) {
  return names->texts[signal->module * ACTIVITIES + signal->activity];
}
