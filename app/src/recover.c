#include "command.h"
#include "format.h"

#include <inttypes.h>
#include <stdio.h>
#include <weft/internal/stored.h>

static weft_status run(const arguments *args) {
  weft_recovery recovery;
  WEFT_TRY(
      weft_recover(args->operands[0], args->operands[1], option_flag(args, "force"), &recovery));
  if (*recovery.damage)
    format_line(stderr,
                "weft: warning: kept an earlier commit than the newest, which had %" PRIu64
                " events or more: %s",
                recovery.committed, recovery.damage);
  format_line(stderr, "Recovered %" PRIu64 " events into %s.", recovery.kept.written,
              args->operands[1]);
  return WEFT_OK;
}

const command recover_command = {
    .name = "recover",
    .operands = "FILE.part OUT",
    .least = 2,
    .most = 2,
    .summary = "Makes an ordinary file of the events that an unfinished job has committed.",
    .details = "FILE.part stays as it is. To finish the job instead, use `weft run --resume`.",
    .example = "weft recover clusters.h5.part saved.h5",
    .options =
        (const option[]){
            {"force", NULL, "replace OUT if it exists"},
            {0},
        },
    .run = run,
};
