#include "load.h"

#include "past_cache.h"

#include <sched.h>
#include <unistd.h>
#include <weft/internal/basics.h>

weft_status raw_events_append(raw_events *events, const raw_event *event) {
  if (events->count == events->capacity) {
    size_t capacity = 2 * events->capacity + 64;
    raw_event *items = reallocarray(events->items, capacity, sizeof *items);
    WEFT_TRY(weft_allocated(items));
    events->items = items;
    events->capacity = capacity;
  }
  events->items[events->count] = *event;
  events->items[events->count].block_offset = raw_events_end(events->items, events->count);
  events->count++;
  return WEFT_OK;
}

static weft_status reserve_event(raw_rows *rows) {
  if (rows->capacity - rows->count >= RAW_MAX_FRAGMENTS) return WEFT_OK;
  size_t capacity = 2 * (rows->count + RAW_MAX_FRAGMENTS);
  raw_row *items = reallocarray(rows->items, capacity, sizeof *items);
  WEFT_TRY(weft_allocated(items));
  rows->items = items;
  rows->capacity = capacity;
  return WEFT_OK;
}

static weft_status index_event(raw_event *event, uint8_t *bytes, raw_rows *rows) {
  WEFT_TRY(reserve_event(rows));
  memset(bytes + event->bytes, 0, raw_event_footprint(event) - event->bytes);
  event->first_row = rows->count;
  weft_status status =
      raw_index_event(event->format, bytes, event->bytes, rows->items + rows->count, &event->rows);
  if (status == WEFT_OK) rows->count += event->rows;
  if (status != WEFT_ERROR_DATA) return status;

  event->rows = 0;
  weft_message_set(RAW_LOCATION ": corrupt event: %s", event->file->identity.path, event->offset,
                   weft_message());
  return weft_allocated(event->damage = strdup(weft_message()));
}

/* How many events to read at once: they must lie in the block as in the file, and still be in the
 * cache when they are checked. */
static size_t contiguous_count(const raw_event *events, size_t count) {
  size_t taken = 1;
  while (taken < count && events[taken].block_offset - events->block_offset < RAW_WINDOW_BYTES &&
         events[taken].block_offset - events->block_offset == events[taken].offset - events->offset)
    taken++;
  return taken;
}

/* With all cores reading, a thread that wakes to keep the device fed may get none for milliseconds.
 * So let it in after each MiB. */
static void yield_each_mib(size_t block_offset, size_t bytes) {
  if ((block_offset + bytes) >> 20 != block_offset >> 20) sched_yield();
}

static weft_status load_from(int descriptor, raw_event *events, size_t count, uint8_t *block,
                             uint8_t *stage, raw_rows *rows) {
  for (size_t next = 0; next < count;) {
    const raw_event *first = &events[next];
    size_t end = next + contiguous_count(first, count - next);
    size_t bytes = events[end - 1].offset + events[end - 1].bytes - first->offset;
    size_t footprint = raw_events_end(events, end) - first->block_offset;
    bool staged = stage && footprint <= RAW_STAGE_BYTES;
    uint8_t *into = staged ? stage : block + first->block_offset;
    weft_status status = raw_read(descriptor, first->offset, bytes, into);
    WEFT_TRY(weft_explain(status, RAW_LOCATION, first->file->identity.path, first->offset));
    for (; next < end; next++)
      WEFT_TRY(index_event(&events[next], into + (events[next].block_offset - first->block_offset),
                           rows));
    if (staged) copy_past_cache(block + first->block_offset, stage, footprint);
    if (stage) yield_each_mib(first->block_offset, footprint);
  }
  return WEFT_OK;
}

weft_status raw_load(raw_event *events, size_t count, uint8_t *block, uint8_t *stage,
                     raw_rows *rows) {
  for (size_t first = 0, end = 0; first < count; first = end) {
    raw_input_file *file = events[first].file;
    while (end < count && events[end].file == file) end++;
    int descriptor;
    WEFT_TRY(weft_explain(raw_open(file->identity.path, &descriptor), "%s", file->identity.path));
    weft_status status = load_from(descriptor, events + first, end - first, block, stage, rows);
    /* A change explains whatever else went wrong. */
    weft_status same = input_file_check(&file->identity, descriptor);
    close(descriptor);
    WEFT_TRY(weft_explain(same, "%s", file->identity.path));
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
