#include "inflation.h"

#include <weft/internal/basics.h>

enum { ITEMS_FOR_A_GROUP = 4096 };

static size_t strips_of(const inflate_task *task) {
  return (task->size + MARK_STEP - 1) / MARK_STEP;
}

weft_status inflation_start(weft_context *ctx, inflate_task *tasks, uint32_t count,
                            uint8_t **verdicts) {
  size_t strips = 0, items = 0;
  for (uint32_t t = 0; t < count; t++) {
    strips += strips_of(&tasks[t]);
    items += tasks[t].count;
  }
  mark_strip *marks;
  byte_strip *plain;
  inflate_task *sent;
  uint8_t *given;
  WEFT_TRY(weft_scratch(ctx, strips, &marks));
  WEFT_TRY(weft_scratch(ctx, strips, &plain));
  WEFT_TRY(weft_scratch(ctx, count, &sent));
  WEFT_TRY(weft_scratch(ctx, count, &given));
  WEFT_TRY(weft_host_scratch(ctx, count, verdicts));
  for (size_t t = 0, at = 0; t < count; at += strips_of(&tasks[t++])) {
    tasks[t].marks = marks + at;
    tasks[t].plain = plain + at;
  }

  weft_stream *stream = weft_stream_of(ctx);
  const uint32_t parts = (uint32_t)(items / WEFT_MAX(count, 1) / ITEMS_FOR_A_GROUP + 1);
  WEFT_TRY(weft_copy_to_device(stream, sent, tasks, count * sizeof *tasks));
  WEFT_TRY(weft_fill(stream, marks, 0, strips * sizeof *marks));
  WEFT_TRY(WEFT_LAUNCH(stream, inflate_streams, count, sent, count, given));
  WEFT_TRY(WEFT_LAUNCH(stream, join_planes, count * parts, sent, count, parts));
  return weft_copy_to_host(stream, *verdicts, given, count);
}
