#include "api/running.h"

#include <string.h>
#include <weft/internal/crash.h>

#include "batch/error_context.h"

static _Thread_local const running_code *running;

const running_code *running_set(const running_code *now) {
  const running_code *before = running;
  running = now;
  return before;
}

size_t weft_describe_running_hook(char *text, size_t size) {
  const running_code *now = running;
  if (!now || !size) return 0;
  events_text events = {""};
  if (now->begin < now->end) events = name_events(batch_span(now->batch, now->begin, now->end));
  const char *parts[] = {node_role(now->module),   " '",       now->module->label, "'",
                         *events.text ? ", " : "", events.text};
  size_t length = 0;
  for (size_t i = 0; i < WEFT_COUNT_OF(parts); i++) {
    size_t taken = strnlen(parts[i], size - 1 - length);
    memcpy(text + length, parts[i], taken);
    length += taken;
  }
  text[length] = '\0';
  return length;
}
