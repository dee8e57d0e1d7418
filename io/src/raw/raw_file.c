/* The source `raw_file`. Its serial `read` only finds where events begin and end. Their bytes are
 * read and checked in `load`, on many threads, or were in `begin_job` if they are preloaded. */
#include "cursor.h"
#include "preload.h"
#include "tcds.h"

#include <unistd.h>
#include <weft/internal/basics.h>
#include <weft/raw.h>
#include <weft/service.h>

#define FORMAT_NAMES "auto|patatrack|frd|dump"
static const raw_format *const formats[] = {NULL, &raw_patatrack, &raw_frd, &raw_dump};

typedef struct {
  weft_texts files;
  int format, event_number;
  uint32_t repeat, run;
  bool preload;
  raw_fragments_port raw;

  bool for_device; /* the host will most likely not look at the bytes again */
  raw_input input;
  raw_preload preloaded;
  bool preload_checked;
  raw_cursor cursor;
  raw_events taken; /* by the current `read`, if streamed */
} raw_file;

typedef struct {
  raw_event *events;
  uint32_t count;
} batch;

static weft_status create(weft_context *ctx) {
  raw_file *self = weft_self(ctx);
  raw_input *input = &self->input;
  *input = (raw_input){.file_count = self->files.count,
                       .passes = self->repeat,
                       .format = formats[self->format],
                       .run = self->run,
                       .numbering = self->event_number};
  if (input->file_count == 0) return weft_fail(WEFT_ERROR_CONFIG, "`files` names no file");
  WEFT_TRY(WEFT_NEW(input->files, input->file_count));
  for (uint32_t i = 0; i < input->file_count; i++) {
    raw_input_file *file = &input->files[i];
    WEFT_TRY(input_file_look(self->files.items[i], &file->identity));
    file->position = input->pass_length;
    input->pass_length += file->identity.size + 1;
  }
  if (input->pass_length > INT64_MAX / input->passes)
    return weft_fail(WEFT_ERROR_CONFIG, "`repeat` makes the input longer than 2^63 bytes");
  return WEFT_OK;
}

static void destroy(void *data) {
  raw_file *self = data;
  raw_cursor_destroy(&self->cursor);
  raw_preload_destroy(&self->preloaded);
  free(self->taken.items);
  free(self->input.files);
}

static weft_status begin_job(weft_context *ctx) {
  raw_file *self = weft_self(ctx);
  self->for_device = strcmp(weft_backend_name(weft_job_of(ctx).backend), "cpu") != 0;
  WEFT_TRY(raw_cursor_create(&self->input, &self->cursor));
  WEFT_TRY(raw_cursor_open(&self->cursor)); /* the wrong kind of input leaves no output behind */
  return self->preload ? raw_preload_create(ctx, &self->input, &self->preloaded) : WEFT_OK;
}

/* Outputs take their fingerprints after `begin_job`, and those must be of what was preloaded. */
static weft_status check_preloaded(raw_file *self) {
  for (uint32_t i = 0; i < self->input.file_count; i++) {
    input_file *file = &self->input.files[i].identity;
    int descriptor;
    WEFT_TRY(weft_explain(raw_open(file->path, &descriptor), "%s", file->path));
    weft_status status = input_file_check(file, descriptor);
    close(descriptor);
    WEFT_TRY(weft_explain(status, "%s", file->path));
  }
  self->preload_checked = true;
  return WEFT_OK;
}

static weft_status end_job(weft_context *ctx) {
  const raw_file *self = weft_self(ctx);
  for (uint32_t i = 0; i < self->input.file_count; i++)
    input_file_warn_if_grown(&self->input.files[i].identity, ctx);
  return WEFT_OK;
}

static weft_status peek(weft_context *ctx, raw_file *self, const raw_event **event,
                        weft_source_event *summary) {
  if (self->preload) return raw_preload_peek(&self->preloaded, event, summary);
  weft_status status = raw_cursor_peek(&self->cursor, ctx, event);
  *summary = (weft_source_event){self->cursor.event.id, self->cursor.event.bytes,
                                 raw_cursor_position(&self->cursor)};
  return status;
}

static weft_status take(raw_file *self, const raw_event *event, batch *state) {
  if (self->preload) {
    if (!state->events) state->events = &self->preloaded.events.items[self->preloaded.next];
    raw_preload_advance(&self->preloaded);
  } else {
    WEFT_TRY(raw_events_append(&self->taken, event));
    raw_cursor_advance(&self->cursor);
  }
  state->count++;
  return WEFT_OK;
}

static weft_status take_events(weft_context *ctx, raw_file *self, batch *state) {
  raw_input_file *file = NULL;
  uint64_t offset = 0;
  for (;;) {
    const raw_event *event;
    weft_source_event summary = {0};
    weft_status status = peek(ctx, self, &event, &summary);
    /* Damage is met again by the next call. It counts if this job would take an event there;
     * otherwise it is a later shard's to report. */
    if (status != WEFT_OK) return !file && weft_batch_takes(ctx, &summary) ? status : WEFT_OK;
    if (!event || (file && (event->file != file || event->offset != offset))) return WEFT_OK;
    if (!weft_batch_takes(ctx, &summary)) return WEFT_OK;
    file = event->file;
    offset = event->offset + event->bytes;
    WEFT_TRY(weft_add_event(ctx, &summary));
    WEFT_TRY(take(self, event, state));
  }
}

static weft_status read_batch(weft_context *ctx) {
  raw_file *self = weft_self(ctx);
  batch *state = weft_state(ctx);
  if (self->preload && !self->preload_checked) WEFT_TRY(check_preloaded(self));
  self->taken.count = 0;
  WEFT_TRY(take_events(ctx, self, state));
  if (self->taken.count == 0) return WEFT_OK;
  WEFT_TRY(weft_host_scratch(ctx, state->count, &state->events));
  memcpy(state->events, self->taken.items, state->count * sizeof *state->events);
  return WEFT_OK;
}

/* `auto` did not look for the fragment in this event, if the first events of its file have none. */
static void check_number(weft_context *ctx, const raw_event *event, const uint8_t *block,
                         const raw_row *rows) {
  uint64_t number = event->id.event;
  raw_tcds_in_rows(block + event->block_offset, rows, event->rows, &number);
  if (number != event->id.event)
    weft_record_warning(ctx,
                        "%s: events with a TCDS fragment have the numbers in their headers, since "
                        "its first events have none; `event_number: tcds` looks in every event",
                        event->file->identity.path);
}

/* The table is only an index into the block, of which it borrows the batch's own span. */
static weft_status publish(weft_context *ctx, const batch *state, const uint8_t *block,
                           const raw_row *rows) {
  const raw_file *self = weft_self(ctx);
  const raw_event *first = state->events, *last = first + state->count - 1;
  size_t begin = first->block_offset / 256 * 256; /* a copy to a device is fastest when aligned */
  size_t end = raw_events_end(first, state->count);
  raw_fragments_out out;
  WEFT_TRY(weft_put(ctx, self->raw, last->first_row + last->rows - first->first_row, &out));
  WEFT_TRY(weft_borrow_values(ctx, out.words, block + begin, (end - begin) / 4));

  uint32_t row = out.offsets[0] = 0;
  for (uint32_t e = 0; e < state->count; e++) {
    const raw_event *event = &first[e];
    const raw_row *from = rows + event->first_row;
    uint32_t base = (uint32_t)((event->block_offset - begin) / 4);
    for (uint32_t i = 0, count = event->rows; i < count; i++, row++) {
      out.fed[row] = (uint16_t)from[i].fed;
      out.words.start[row] = base + from[i].start;
      out.words.length[row] = from[i].length;
    }
    out.offsets[e + 1] = row;
    if (event->format == &raw_frd && self->event_number == RAW_NUMBER_AUTO)
      check_number(ctx, event, block, from);
    if (event->damage) weft_fail_event(ctx, e, "%s", event->damage);
  }
  return WEFT_OK;
}

static weft_status load_batch(weft_context *ctx) {
  const raw_file *self = weft_self(ctx);
  const batch *state = weft_state(ctx);
  if (self->preload) return publish(ctx, state, self->preloaded.block, self->preloaded.rows.items);

  uint8_t *block;
  WEFT_TRY(weft_host_scratch(ctx, raw_events_end(state->events, state->count), &block));
  uint8_t *stage = NULL;
  if (self->for_device) WEFT_TRY(weft_allocated(stage = malloc(RAW_STAGE_BYTES)));
  raw_rows rows = {0};
  weft_status status = raw_load(state->events, state->count, block, stage, &rows);
  free(stage);
  if (status == WEFT_OK) status = publish(ctx, state, block, rows.items);
  raw_forget_damage(state->events, state->count);
  free(rows.items);
  return status;
}

static weft_status seek(weft_context *ctx, uint64_t position) {
  raw_file *self = weft_self(ctx);
  if (self->preload) {
    raw_preload_seek(&self->preloaded, position);
  } else {
    /* Do the walk here, however long. Any damage on the way is for `read` to judge. */
    const raw_event *event;
    raw_cursor_seek(&self->cursor, position);
    (void)raw_cursor_peek(&self->cursor, ctx, &event);
  }
  return WEFT_OK;
}

static weft_status tell_end(weft_context *ctx, uint64_t *position) {
  const raw_file *self = weft_self(ctx);
  *position = self->input.pass_length * self->input.passes;
  return WEFT_OK;
}

const weft_module_type raw_file_type = {
    .name = "raw_file",
    .help = "Reads raw detector data: Patatrack's raw.bin, CMS FRD files, or a dump.bin.",
    .kind = WEFT_SOURCE,
    .size = sizeof(raw_file),
    .state_size = sizeof(batch),
    .fields =
        (const weft_field[]){
            WEFT_FILES(
                raw_file, files,
                "files and patterns, read in this order; pipes and compressed files are refused"),
            WEFT_CHOICE(raw_file, format, FORMAT_NAMES,
                        "auto tells it from each file's contents, so formats can be mixed",
                        .fallback = "auto"),
            WEFT_PARAM(raw_file, repeat, "how many times to read the files", .fallback = "1",
                       .min = 1),
            WEFT_PARAM(raw_file, preload,
                       "read, index and pin the files before the first event; batches then borrow "
                       "that memory",
                       .fallback = "false", .untracked = true),
            WEFT_PARAM(raw_file, run, "the run of events whose format has no ids", .fallback = "1"),
            WEFT_CHOICE(raw_file, event_number, "auto|tcds|header",
                        "where an FRD event's number comes from: its TCDS fragment or its header; "
                        "auto is tcds if one of a file's first four events has that fragment",
                        .fallback = "auto"),
            WEFT_OUTPUT(raw_file, raw, raw_fragments, WEFT_ROWS, "a row per fragment"),
            {0},
        },
    .can_reload = true,
    .create = create,
    .begin_job = begin_job,
    .end_job = end_job,
    .read = read_batch,
    .load = load_batch,
    .seek = seek,
    .tell_end = tell_end,
    .destroy = destroy,
};
