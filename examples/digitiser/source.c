#include "file.h"

#include <weft/source.h>

typedef struct {
  weft_texts files;
  trigger_times_port times;
  raw_waveforms_port raw;
  uint32_t opened;
  trigger_file file;
} reader;

/* The lists point into the triggers as they were read. */
static weft_status put_triggers(weft_context *ctx, const trigger *triggers, uint32_t count) {
  const reader *self = weft_self(ctx);
  const uint16_t *values = (const uint16_t *)triggers;
  trigger_times_out times;
  raw_waveforms_out raw;
  WEFT_TRY(weft_put_per_event(ctx, self->times, &times));
  WEFT_TRY(weft_put(ctx, self->raw, count * CHANNELS, &raw));
  WEFT_TRY(weft_borrow_values(ctx, raw.samples, values, count * sizeof(trigger) / sizeof *values));
  raw.offsets[0] = 0;
  for (uint32_t e = 0, row = 0; e < count; raw.offsets[++e] = row) {
    times.timestamp[e] = triggers[e].timestamp;
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
      if (!(triggers[e].fired >> channel & 1)) continue;
      raw.channel[row] = channel;
      raw.samples.start[row] = triggers[e].samples[channel] - values;
      raw.samples.length[row++] = SAMPLES;
    }
  }
  return WEFT_OK;
}

static weft_status read_batch(weft_context *ctx) {
  reader *self = weft_self(ctx);
  trigger_file *file = &self->file;
  while (!file->left && self->opened < self->files.count)
    WEFT_TRY(trigger_file_open(file, self->files.items[self->opened++]));
  uint32_t count = 0;
  for (; file->left; file->left--, file->next.event++, count++) {
    weft_source_event event = {file->next, sizeof(trigger)};
    if (!weft_batch_takes(ctx, &event)) break;
    WEFT_TRY(weft_add_event(ctx, &event));
  }
  if (count == 0) return WEFT_OK;
  trigger *triggers;
  WEFT_TRY(weft_scratch(ctx, count, &triggers));
  if (fread(triggers, sizeof(trigger), count, file->stream) != count)
    return weft_fail(WEFT_ERROR_IO, "%s: it cannot be read to its end", file->path);
  return put_triggers(ctx, triggers, count);
}

static void destroy(void *self) {
  trigger_file_close(&((reader *)self)->file);
}

const weft_module_type source_type = {
    .name = "digitiser_file",
    .help = "Reads the files of a 16-channel digitiser.",
    .kind = WEFT_SOURCE,
    .size = sizeof(reader),
    .fields =
        (const weft_field[]){
            WEFT_FILES(reader, files, "in this order"),
            WEFT_OUTPUT(reader, times, trigger_times, WEFT_PER_EVENT, "of the triggers"),
            WEFT_OUTPUT(reader, raw, raw_waveforms, WEFT_ROWS, "the channels that fired"),
            {0},
        },
    .read = read_batch,
    .destroy = destroy,
};
