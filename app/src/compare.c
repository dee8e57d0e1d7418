#include "command.h"
#include "format.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <weft/internal/basics.h>
#include <weft/internal/stored.h>

static weft_status compare(const arguments *args, weft_store *stores[2], const char **names) {
  weft_texts only = {0, names};
  for (int i = 0; i < args->option_count; i++)
    if (strcmp(args->options[i].name, "table") == 0) names[only.count++] = args->options[i].value;
  for (int i = 0; i < 2; i++) WEFT_TRY(weft_store_open(args->operands[i], &stores[i]));
  char difference[WEFT_MESSAGE_SIZE];
  WEFT_TRY(weft_store_compare(stores[0], stores[1], only, difference));
  const bool json = option_flag(args, "json");
  if (json)
    WEFT_TRY(format_json(stdout, json_pack("{sb so}", "same", !*difference, "difference",
                                           format_json_text(difference))));
  if (*difference)
    return weft_fail(WEFT_ERROR_DATA, "%s and %s differ: %s", args->operands[0], args->operands[1],
                     difference);
  if (!json)
    printf("The same %" PRIu64 " events and tables.\n", weft_store_view_of(stores[0]).events);
  return WEFT_OK;
}

static weft_status run(const arguments *args) {
  weft_store *stores[2] = {0};
  const char **names;
  WEFT_TRY(WEFT_NEW(names, args->option_count));
  weft_status status = compare(args, stores, names);
  weft_store_close(stores[0]);
  weft_store_close(stores[1]);
  free(names);
  return status;
}

const command compare_command = {
    .name = "compare",
    .operands = "A B",
    .least = 2,
    .most = 2,
    .summary = "Tells whether two outputs hold the same events and tables, bit for bit.",
    .details =
        "If not, it names the first table, event, column and row that differ, and exits with "
        "1.\nCommits, provenance, compression and the order of tables and columns do not count.",
    .example = "weft compare gpu.h5 cpu.h5 --table digis",
    .options =
        (const option[]){
            {"table", "NAME", "compare only this table; may be repeated"},
            {"json", NULL, "write the answer as JSON"},
            {0},
        },
    .run = run,
};
