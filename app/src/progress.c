#include "progress.h"

#include "format.h"

#include <string.h>
#include <unistd.h>
#include <weft/internal/basics.h>
#include <weft/service.h>

typedef struct {
  double start;
} progress;

bool progress_can_show(void) {
  const char *terminal = getenv("TERM");
  return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

const char *progress_eraser(void) {
  return progress_can_show() ? "\r\033[K" : "";
}

static weft_status begin_job(weft_context *ctx) {
  progress *self = weft_self(ctx);
  self->start = weft_seconds();
  return WEFT_OK;
}

static weft_status tick(weft_context *ctx) {
  const progress *self = weft_self(ctx);
  weft_job_view job = weft_job_of(ctx);
  double seconds = weft_seconds() - self->start;
  char failed[48] = "", share[48] = "";
  if (job.events_failed)
    snprintf(failed, sizeof failed, ", %s failed", format_count(job.events_failed).text);
  if (job.fraction > 0)
    snprintf(share, sizeof share, ", %.0f%%, %.0f s left", 100 * job.fraction,
             seconds * (1 - job.fraction) / job.fraction);
  fprintf(stderr, "%s%s events%s, %s a second%s", progress_eraser(),
          format_count(job.events_read).text, failed, format_count(job.events_read / seconds).text,
          share);
  fflush(stderr);
  return WEFT_OK;
}

static weft_status end_job(weft_context *ctx) {
  (void)ctx;
  fputs(progress_eraser(), stderr);
  fflush(stderr);
  return WEFT_OK;
}

const weft_module_type progress_type = {
    .name = "progress",
    .help = "Shows how far the job is, on a terminal.",
    .kind = WEFT_SERVICE,
    .size = sizeof(progress),
    .begin_job = begin_job,
    .tick = tick,
    .end_job = end_job,
};
