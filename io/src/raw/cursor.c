#include "cursor.h"

#include "tcds.h"

#include <unistd.h>
#include <weft/internal/basics.h>

static raw_input_file *file_of(const raw_cursor *cursor) {
  return &cursor->input->files[cursor->file];
}

static uint64_t true_position(const raw_cursor *cursor) {
  return cursor->pass * cursor->input->pass_length + file_of(cursor)->position +
         cursor->event.offset;
}

static weft_status explain(const raw_cursor *cursor, weft_status status) {
  return weft_explain(status, RAW_LOCATION, file_of(cursor)->identity.path, cursor->event.offset);
}

static void close_file(raw_cursor *cursor) {
  if (cursor->event.format) close(cursor->view.descriptor);
  cursor->event = (raw_event){0};
}

weft_status raw_cursor_create(const raw_input *input, raw_cursor *cursor) {
  *cursor = (raw_cursor){.input = input, .numbered_known = true};
  return WEFT_NEW(cursor->view.window, RAW_WINDOW_BYTES);
}

void raw_cursor_destroy(raw_cursor *cursor) {
  close_file(cursor);
  free(cursor->view.window);
}

static weft_status open_file(raw_cursor *cursor) {
  raw_input_file *file = file_of(cursor);
  const raw_format *format = cursor->input->format;
  raw_view *view = &cursor->view;
  *view = (raw_view){.size = file->identity.size, .window = view->window};
  WEFT_TRY(raw_open(file->identity.path, &view->descriptor));
  weft_status status = input_file_check(&file->identity, view->descriptor);
  if (status == WEFT_OK) status = raw_identify(view, &format);
  if (status == WEFT_OK) status = format->start(view, &cursor->header);
  raw_numbering numbering = format == &raw_frd ? cursor->input->numbering : RAW_NUMBER_HEADER;
  cursor->find_tcds = numbering == RAW_NUMBER_TCDS;
  if (status == WEFT_OK && numbering == RAW_NUMBER_AUTO)
    status = raw_tcds_probe(view, cursor->header.first_event, &cursor->find_tcds);
  if (status != WEFT_OK) {
    close(view->descriptor);
    return status;
  }
  view->read_ahead = format->read_ahead;
  cursor->events_seen = cursor->empty_events = 0;
  cursor->event = (raw_event){.file = file, .format = format, .offset = cursor->header.first_event};
  return WEFT_OK;
}

weft_status raw_cursor_open(raw_cursor *cursor) {
  return cursor->event.format ? WEFT_OK : explain(cursor, open_file(cursor));
}

static weft_status measure(raw_cursor *cursor) {
  raw_event *event = &cursor->event;
  event->id = (weft_event_id){cursor->input->run, 1, cursor->numbered + 1};
  uint32_t bytes;
  weft_status status = event->format->measure(&cursor->view, event->offset, &bytes, &event->id);
  if (status == WEFT_OK && cursor->find_tcds && true_position(cursor) >= cursor->wanted)
    status = raw_tcds_find(&cursor->view, event->offset, bytes, &event->id.event, &(bool){0});
  if (status != WEFT_OK) {
    /* What looks like damage may be another file's bytes. */
    WEFT_TRY(
        explain(cursor, input_file_check(&file_of(cursor)->identity, cursor->view.descriptor)));
    return explain(cursor, status);
  }
  event->bytes = bytes;
  return WEFT_OK;
}

void raw_cursor_advance(raw_cursor *cursor) {
  cursor->empty_events =
      cursor->event.bytes == RAW_EMPTY_EVENT_BYTES ? cursor->empty_events + 1 : 0;
  cursor->event.offset += cursor->event.bytes;
  cursor->event.bytes = 0;
  cursor->events_seen++;
  cursor->numbered += !cursor->event.format->has_ids;
}

static weft_status number_file(raw_cursor *counter) {
  WEFT_TRY(raw_cursor_open(counter));
  while (!counter->event.format->has_ids && counter->event.offset < counter->view.size) {
    WEFT_TRY(measure(counter));
    raw_cursor_advance(counter);
  }
  close_file(counter);
  return WEFT_OK;
}

/* Counts the events without ids that lie before the current file. One pass stands for all. */
static weft_status recount(raw_cursor *cursor) {
  raw_cursor counter;
  uint64_t in_this_pass = 0;
  uint32_t files = cursor->pass ? cursor->input->file_count : cursor->file;
  weft_status status = raw_cursor_create(cursor->input, &counter);
  for (; status == WEFT_OK && counter.file < files; counter.file++) {
    status = number_file(&counter);
    if (counter.file < cursor->file) in_this_pass = counter.numbered;
  }
  cursor->numbered = cursor->pass * counter.numbered + in_this_pass;
  cursor->numbered_known = status == WEFT_OK;
  raw_cursor_destroy(&counter);
  return status;
}

static weft_status check_totals(raw_cursor *cursor, weft_context *ctx) {
  const raw_header *header = &cursor->header;
  raw_input_file *file = file_of(cursor);
  if (!header->has_totals) return WEFT_OK;
#define TOTALS                                                                                     \
  "it has %" PRIu64 " events in %" PRIu64 " bytes, but its header says %" PRIu64 " in %" PRIu64
  if (header->events > cursor->events_seen || header->bytes > file->identity.size)
    return weft_fail(WEFT_ERROR_DATA, "truncated: " TOTALS, cursor->events_seen,
                     file->identity.size, header->events, header->bytes);
  if (header->events < cursor->events_seen || header->bytes < file->identity.size)
    weft_record_warning(ctx, "%s: " TOTALS "; all of it is read", file->identity.path,
                        cursor->events_seen, file->identity.size, header->events, header->bytes);
  return WEFT_OK;
}

/* A copy that broke off, or a power cut, can leave zeros. They read as sound events. */
static void warn_of_zero_tail(const raw_cursor *cursor, weft_context *ctx) {
  if (cursor->empty_events == 0) return;
  const input_file *file = &file_of(cursor)->identity;
  weft_record_warning(
      ctx,
      RAW_LOCATION
      ": the rest of the file is zeros, so it may be damaged; they are read as %" PRIu64
      " event%s with no fragments",
      file->path, file->size - cursor->empty_events * RAW_EMPTY_EVENT_BYTES, cursor->empty_events,
      cursor->empty_events == 1 ? "" : "s");
}

static void next_file(raw_cursor *cursor) {
  close_file(cursor);
  if (++cursor->file < cursor->input->file_count) return;
  cursor->file = 0;
  cursor->pass++;
}

/* Stops at the first wanted event of the current file, or at its end. */
static weft_status find_in_file(raw_cursor *cursor) {
  WEFT_TRY(raw_cursor_open(cursor));
  if (!cursor->event.format->has_ids && !cursor->numbered_known) WEFT_TRY(recount(cursor));
  while (!cursor->event.bytes && cursor->event.offset < cursor->view.size) {
    WEFT_TRY(measure(cursor));
    if (true_position(cursor) < cursor->wanted) raw_cursor_advance(cursor);
  }
  return WEFT_OK;
}

weft_status raw_cursor_peek(raw_cursor *cursor, weft_context *ctx, const raw_event **event) {
  const raw_input *input = cursor->input;
  *event = NULL;
  /* If a whole round of the files has no event, then no later pass has one. */
  for (uint64_t tried = 0; tried <= input->file_count && cursor->pass < input->passes; tried++) {
    WEFT_TRY(find_in_file(cursor));
    if (cursor->event.bytes) {
      *event = &cursor->event;
      break;
    }
    WEFT_TRY(explain(cursor, check_totals(cursor, ctx)));
    warn_of_zero_tail(cursor, ctx);
    next_file(cursor);
  }
  return WEFT_OK;
}

uint64_t raw_cursor_position(const raw_cursor *cursor) {
  return WEFT_MAX(true_position(cursor), cursor->wanted);
}

void raw_cursor_seek(raw_cursor *cursor, uint64_t position) {
  const raw_input *input = cursor->input;
  close_file(cursor);
  cursor->wanted = position;
  cursor->pass = position / input->pass_length;
  cursor->file = input->file_count - 1;
  while (file_of(cursor)->position > position % input->pass_length) cursor->file--;
  cursor->numbered_known = false;
}
