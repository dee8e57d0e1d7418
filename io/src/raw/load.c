#include "load.h"

#include "past_cache.h"

#include <sched.h>
#include <unistd.h>
#include <weft/internal/basics.h>

static int by_fed(const void *a, const void *b) {
  return (int)((const raw_row *)a)->fed - (int)((const raw_row *)b)->fed;
}

static const raw_row *first_out_of_order(const raw_row *rows, uint32_t count) {
  for (uint32_t i = 1; i < count; i++)
    if (rows[i].fed <= rows[i - 1].fed) return &rows[i];
  return NULL;
}

weft_status raw_index_event(const raw_format *format, uint8_t *event, uint32_t bytes, raw_row *rows,
                            uint32_t *count) {
  WEFT_TRY(format->index(event, bytes, rows, count));
  if (!first_out_of_order(rows, *count)) return WEFT_OK;
  qsort(rows, *count, sizeof *rows, by_fed);
  const raw_row *again = first_out_of_order(rows, *count);
  return again ? weft_fail(WEFT_ERROR_DATA, "FED %u appears twice", again->fed) : WEFT_OK;
}

weft_status raw_events_append(raw_events *events, const raw_event *event) {
  if (events->count == events->room) {
    size_t room = 2 * events->room + 64;
    raw_event *items = reallocarray(events->items, room, sizeof *items);
    WEFT_TRY(weft_allocated(items));
    events->items = items;
    events->room = room;
  }
  events->items[events->count] = *event;
  events->items[events->count].place = raw_events_end(events->items, events->count);
  events->count++;
  return WEFT_OK;
}

static weft_status make_room_for_event(raw_rows *rows) {
  if (rows->room - rows->count >= RAW_MAX_FRAGMENTS) return WEFT_OK;
  size_t room = 2 * (rows->count + RAW_MAX_FRAGMENTS);
  raw_row *items = reallocarray(rows->items, room, sizeof *items);
  WEFT_TRY(weft_allocated(items));
  rows->items = items;
  rows->room = room;
  return WEFT_OK;
}

static weft_status index_event(raw_event *event, uint8_t *bytes, raw_rows *rows) {
  WEFT_TRY(make_room_for_event(rows));
  memset(bytes + event->bytes, 0, raw_event_room(event) - event->bytes);
  event->first_row = rows->count;
  weft_status status =
      raw_index_event(event->format, bytes, event->bytes, rows->items + rows->count, &event->rows);
  if (status == WEFT_OK) rows->count += event->rows;
  if (status != WEFT_ERROR_DATA) return status;

  event->rows = 0;
  weft_message_set(RAW_PLACE ": corrupt event: %s", event->file->path, event->offset,
                   weft_message());
  return weft_allocated(event->damage = strdup(weft_message()));
}

/* How many events to read at once: they must lie in the block as in the file, and still be in the
 * cache when they are checked. */
static size_t stretch_of(const raw_event *events, size_t count) {
  size_t taken = 1;
  while (taken < count && events[taken].place - events->place < RAW_WINDOW_BYTES &&
         events[taken].place - events->place == events[taken].offset - events->offset)
    taken++;
  return taken;
}

/* With all cores reading, a thread that wakes to keep the device fed may get none for milliseconds.
 * So let it in after each MiB. */
static void make_way(size_t place, size_t bytes) {
  if ((place + bytes) >> 20 != place >> 20) sched_yield();
}

static weft_status load_from(int descriptor, raw_event *events, size_t count, uint8_t *block,
                             uint8_t *stage, raw_rows *rows) {
  for (size_t next = 0; next < count;) {
    const raw_event *first = &events[next];
    size_t end = next + stretch_of(first, count - next);
    size_t bytes = events[end - 1].offset + events[end - 1].bytes - first->offset;
    size_t room = raw_events_end(events, end) - first->place;
    bool staged = stage && room <= RAW_STAGE_BYTES;
    uint8_t *into = staged ? stage : block + first->place;
    weft_status status = raw_read(descriptor, first->offset, bytes, into);
    WEFT_TRY(weft_explain(status, RAW_PLACE, first->file->path, first->offset));
    for (; next < end; next++)
      WEFT_TRY(index_event(&events[next], into + (events[next].place - first->place), rows));
    if (staged) copy_past_cache(block + first->place, stage, room);
    if (stage) make_way(first->place, room);
  }
  return WEFT_OK;
}

weft_status raw_load(raw_event *events, size_t count, uint8_t *block, uint8_t *stage,
                     raw_rows *rows) {
  for (size_t first = 0, end = 0; first < count; first = end) {
    const raw_input_file *file = events[first].file;
    while (end < count && events[end].file == file) end++;
    int descriptor;
    WEFT_TRY(weft_explain(raw_open(file->path, &descriptor), "%s", file->path));
    weft_status status = load_from(descriptor, events + first, end - first, block, stage, rows);
    close(descriptor);
    WEFT_TRY(status);
  }
  return WEFT_OK;
}

void raw_forget_damage(raw_event *events, size_t count) {
  for (size_t i = 0; i < count; i++) {
    free(events[i].damage);
    events[i].damage = NULL;
  }
}
