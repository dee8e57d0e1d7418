#include "preload.h"

#include "cursor.h"

#include <weft/internal/basics.h>

static uint64_t position_in_pass(const raw_event *event) {
  return event->file->position + event->offset;
}

static weft_status find_events(weft_context *ctx, raw_cursor *cursor, raw_preload *preload) {
  for (;;) {
    const raw_event *event;
    weft_error_keep(&preload->damage, raw_cursor_peek(cursor, ctx, &event));
    if (!event) break;
    WEFT_TRY(raw_events_append(&preload->events, event));
    raw_cursor_advance(cursor);
  }
  preload->damage_position = raw_cursor_position(cursor);
  preload->numbered = cursor->numbered;
  return WEFT_OK;
}

weft_status raw_preload_create(weft_context *ctx, const raw_input *input, raw_preload *preload) {
  preload->input = input;
  raw_input one_pass = *input;
  one_pass.passes = 1;
  raw_cursor cursor;
  weft_status status = raw_cursor_create(&one_pass, &cursor);
  if (status == WEFT_OK) status = find_events(ctx, &cursor, preload);
  raw_cursor_destroy(&cursor);
  WEFT_TRY(status);

  raw_events *events = &preload->events;
  size_t bytes = raw_events_end(events->items, events->count);
  status = weft_host_scratch(ctx, bytes, &preload->block);
  WEFT_TRY(weft_explain(status, "cannot preload %zu bytes", bytes));
  return raw_load(events->items, events->count, preload->block, NULL, &preload->rows);
}

void raw_preload_destroy(raw_preload *preload) {
  raw_forget_damage(preload->events.items, preload->events.count);
  free(preload->events.items);
  free(preload->rows.items);
}

weft_status raw_preload_peek(raw_preload *preload, const raw_event **event,
                             weft_source_event *summary) {
  const raw_input *input = preload->input;
  *event = NULL;
  if (preload->pass >= input->passes) return WEFT_OK;
  if (preload->damage.status != WEFT_OK &&
      (preload->pass > 0 || preload->next == preload->events.count)) {
    summary->position = WEFT_MAX(preload->damage_position, preload->wanted);
    return weft_error_raise(&preload->damage);
  }
  if (preload->next == preload->events.count) {
    preload->next = 0;
    if (++preload->pass == input->passes || preload->events.count == 0) return WEFT_OK;
  }

  const raw_event *next = *event = &preload->events.items[preload->next];
  *summary = (weft_source_event){next->id, next->bytes,
                                 preload->pass * input->pass_length + position_in_pass(next)};
  if (!next->format->has_ids) summary->id.event += preload->pass * preload->numbered;
  return WEFT_OK;
}

void raw_preload_seek(raw_preload *preload, uint64_t position) {
  const raw_events *events = &preload->events;
  uint64_t within = position % preload->input->pass_length;
  preload->wanted = position;
  preload->pass = position / preload->input->pass_length;
  preload->next = 0;
  while (preload->next < events->count && position_in_pass(&events->items[preload->next]) < within)
    preload->next++;
}
