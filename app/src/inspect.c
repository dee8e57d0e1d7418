#include "inspect.h"

#include "command.h"

#include <stdio.h>
#include <weft/internal/survey.h>
#include <weft/internal/text.h>

static weft_status print_configuration(weft_store *store) {
  const weft_record *record;
  WEFT_TRY(weft_store_record(store, &record));
  if (!record)
    return weft_fail(WEFT_ERROR_DATA, "%s has no provenance", weft_store_view_of(store).path);
  weft_text_print_lines(stdout, record->configuration);
  return WEFT_OK;
}

static weft_status run(const arguments *args) {
  bool json = option_flag(args, "json"), config = option_flag(args, "config");
  const char *event = option_text(args, "event"), *histogram = option_text(args, "histogram");
  if (config && (json || event))
    return weft_fail(WEFT_ERROR_CONFIG, "--config does not go with --event or --json");
  if (histogram && (config || event))
    return weft_fail(WEFT_ERROR_CONFIG, "--histogram does not go with --config or --event");
  const bool needs_output = config || event || histogram;
  if (option_flag(args, "source"))
    return needs_output || json ? weft_fail(WEFT_ERROR_CONFIG, "--source goes with no other option")
                                : weft_survey_print_source(args->operands[0], stdout);
  bool own;
  WEFT_TRY(weft_survey_is_own(args->operands[0], &own));
  if (!own && !needs_output) return inspect_foreign(args->operands[0], json);
  weft_store *store;
  WEFT_TRY(weft_store_open(args->operands[0], &store));
  weft_status status = config      ? print_configuration(store)
                       : event     ? inspect_event(store, event, json)
                       : histogram ? inspect_histogram(store, histogram, json)
                                   : inspect_file(store, json);
  weft_store_close(store);
  return status;
}

const command inspect_command = {
    .name = "inspect",
    .operands = "FILE",
    .least = 1,
    .most = 1,
    .summary = "Shows what an HDF5 file holds, Weft's output or any other, and how to read it.",
    .details =
        "Of an output it shows the tables, counts, sizes and provenance, or one event. It also "
        "reads the .part of a job that is running or was killed.",
    .example = "weft inspect clusters.h5 --event 7",
    .options =
        (const option[]){
            {"event", "N", "print the event with this number, or with the id RUN:LUMI:EVENT"},
            {"histogram", "LABEL", "draw this histogram"},
            {"config", NULL, "print the configuration, which runs the job again"},
            {"source", NULL, "print a `source:` section that reads the file"},
            {"json", NULL, "write JSON"},
            {0},
        },
    .run = run,
};
