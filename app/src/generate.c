#include "command.h"
#include "format.h"

#include <stdio.h>
#include <string.h>
#include <weft/internal/pixel_generator.h>

/* Sets `*index` to the place of the option's value among `names`, which reads like "a|b". */
static weft_status option_choice(const arguments *args, const char *name, const char *names,
                                 int *index) {
  const char *value = option_text(args, name), *at = names;
  if (!value) return WEFT_OK;
  for (*index = 0; *at; ++*index) {
    const size_t length = strcspn(at, "|");
    if (length == strlen(value) && strncmp(at, value, length) == 0) return WEFT_OK;
    at += length + (at[length] == '|');
  }
  return weft_fail(WEFT_ERROR_CONFIG, "--%s: '%s' is not one of %s", name, value, names);
}

static weft_status read_format(const arguments *args, pixel_sample *sample) {
  int format = 0, header = 2;
  uint64_t event = 6;
  WEFT_TRY(option_choice(args, "format", "patatrack|frd", &format));
  WEFT_TRY(option_choice(args, "frd-header", "none|1|2", &header));
  WEFT_TRY(option_integer(args, "frd-event", 5, 6, &event));
  sample->frd = format == 1;
  sample->frd_header = (uint16_t)header;
  sample->frd_event = (uint16_t)event;
  if (!sample->frd && (option_text(args, "frd-header") || option_text(args, "frd-event")))
    return weft_fail(WEFT_ERROR_CONFIG, "--frd-header and --frd-event need --format frd");
  return WEFT_OK;
}

static weft_status run(const arguments *args) {
  pixel_sample sample = {.seed = 1, .occupancy = 1, .shuffle = option_flag(args, "shuffle")};
  uint64_t events = 100;
  int pattern = PIXEL_CLUSTERS;
  WEFT_TRY(option_integer(args, "events", 0, UINT32_MAX, &events));
  WEFT_TRY(option_integer(args, "seed", 0, UINT64_MAX, &sample.seed));
  WEFT_TRY(option_real(args, "occupancy", 0, PIXEL_MAX_OCCUPANCY, &sample.occupancy));
  WEFT_TRY(option_choice(args, "pattern", PIXEL_PATTERN_NAMES, &pattern));
  WEFT_TRY(read_format(args, &sample));
  sample.events = (uint32_t)events;
  sample.pattern = (pixel_pattern)pattern;
  const char *folder = args->operands[0];
  WEFT_TRY(pixel_sample_write(&sample, folder, option_flag(args, "force")));
  format_line(stderr, "Wrote %s (%u event%s), its conditions and job.yaml in %s",
              pixel_sample_events_name(&sample), sample.events, events == 1 ? "" : "s", folder);
  return WEFT_OK;
}

const command generate_command = {
    .name = "generate",
    .operands = "DIR",
    .least = 1,
    .most = 1,
    .summary = "Writes synthetic pixel events, their conditions and a job that reads them.",
    .example = "weft generate data --events 1000 && weft run data/job.yaml",
    .options =
        (const option[]){
            {"events", "N", "how many events (100)"},
            {"occupancy", "X", "digis per event, in units of 36,000; at most 100 (1)"},
            {"seed", "N", "the same seed gives the same files (1)"},
            {"pattern", "NAME", PIXEL_PATTERN_NAMES " (clusters)"},
            {"shuffle", NULL, "put the words of each fragment in random order"},
            {"format", "NAME", "patatrack, as raw.bin, or frd, as events.raw (patatrack)"},
            {"frd-header", "VERSION", "of the file header: none, 1 or 2 (2)"},
            {"frd-event", "VERSION", "of the event headers: 5 or 6 (6)"},
            {"force", NULL, "replace files that exist"},
            {0},
        },
    .run = run,
};
