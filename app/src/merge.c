#include "command.h"
#include "setup.h"

#include <inttypes.h>
#include <stdio.h>
#include <weft/internal/stored.h>

static weft_status run(const arguments *args) {
  weft_texts shards = {args->operand_count - 1, args->operands + 1};
  weft_commit total;
  setup made = {0};
  weft_status status = setup_registry(&made);
  if (status == WEFT_OK)
    status =
        weft_merge(made.registry, shards, args->operands[0], option_flag(args, "force"), &total);
  setup_clear(&made);
  WEFT_TRY(status);
  fprintf(stderr, "Merged %" PRIu64 " events of %u shard%s into %s.\n", total.written, shards.count,
          shards.count == 1 ? "" : "s", args->operands[0]);
  return WEFT_OK;
}

const command merge_command = {
    .name = "merge",
    .operands = "OUT FILE...",
    .least = 2,
    .most = ANY_NUMBER,
    .summary = "Joins all the shards of a job in input order, and sums their accumulators.",
    .details = "If the job has summaries, they are derived again from the sums. That needs its\n"
               "plugins and conditions, so run this in the folder where the job ran.",
    .example = "weft merge clusters.h5 clusters.*-of-8.h5",
    .options =
        (const option[]){
            {"force", NULL, "replace OUT if it exists"},
            {0},
        },
    .run = run,
};
