#include "command.h"
#include "format.h"
#include "setup.h"

#include <inttypes.h>
#include <stdio.h>
#include <weft/internal/basics.h>
#include <weft/internal/stored.h>
#include <weft/internal/summarize.h>

weft_status weft_derive_summaries(void *registry, const weft_summary_request *request) {
  weft_named_table *sums;
  WEFT_TRY(WEFT_NEW(sums, request->sums.count));
  for (uint32_t i = 0; i < request->sums.count; i++)
    sums[i] = (weft_named_table){request->sums.items[i].origin, &request->sums.items[i].table};
  weft_status status =
      weft_summarize(registry, &(weft_summarize_options){request->path, request->configuration,
                                                         sums, request->sums.count, request->check,
                                                         request->take, request->data});
  free(sums);
  return status;
}

static void write_warning(void *data WEFT_UNUSED, weft_log_level level,
                          const char *label WEFT_UNUSED, const char *text) {
  format_line(stderr, "%s: %s", weft_log_level_name(level), text);
}

static weft_status run(const arguments *args) {
  weft_merge_options options = {.files = {args->operand_count - 1, args->operands + 1},
                                .out = args->operands[0],
                                .force = option_flag(args, "force"),
                                .logger.write = write_warning};
  weft_merge_report report = {0};
  setup made = {0};
  weft_status status = setup_registry(&made);
  options.summarizer = (weft_summarizer){weft_derive_summaries, made.registry};
  if (status == WEFT_OK) status = weft_merge(&options, &report);
  setup_clear(&made);
  WEFT_TRY(status);
  format_line(stderr, "Merged %" PRIu64 " events of %u %s%s into %s.", report.total.written,
              options.files.count, report.whole_jobs ? "file" : "shard",
              options.files.count == 1 ? "" : "s", options.out);
  return WEFT_OK;
}

const command merge_command = {
    .name = "merge",
    .operands = "OUT FILE...",
    .least = 2,
    .most = ANY_NUMBER,
    .summary = "Joins all the shards of a job, or whole jobs, and sums their accumulators.",
    .details = "Shards are put in input order. Whole jobs keep the order given, and must have the\n"
               "same settings apart from the source's.\n"
               "If the job has summaries, they are derived again from the sums. That needs its\n"
               "plugins and conditions, so run this in the folder where the job ran.",
    .example = "weft merge clusters.h5 clusters.*-of-8.h5",
    .options =
        (const option[]){
            {"force", NULL, "replace OUT if it exists"},
            {0},
        },
    .run = run,
};
