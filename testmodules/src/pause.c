/* Holds a job at a known point, so that a test can act on it there with no guess at timing. */
#include "common.h"

#include <unistd.h>

enum { IN_CREATE, IN_BEGIN_JOB, IN_BATCH, IN_END_JOB };

typedef struct {
  int in;
  uint64_t event;
  const char *until;
} pauser;

static weft_status pause_if(weft_context *ctx, int now) {
  const pauser *self = weft_self(ctx);
  if (self->in != now) return WEFT_OK;
  weft_log(ctx, WEFT_LOG_WARNING, "paused");
  while (access(self->until, F_OK) != 0) weft_sleep(2000);
  return WEFT_OK;
}

static weft_status create(weft_context *ctx) {
  return pause_if(ctx, IN_CREATE);
}

static weft_status begin_job(weft_context *ctx) {
  return pause_if(ctx, IN_BEGIN_JOB);
}

static weft_status each_event(weft_context *ctx) {
  const pauser *self = weft_self(ctx);
  return weft_events_of(ctx).ids[0].event == self->event ? pause_if(ctx, IN_BATCH) : WEFT_OK;
}

static weft_status end_job(weft_context *ctx) {
  return pause_if(ctx, IN_END_JOB);
}

const weft_module_type pause_type = {
    .name = "test_pause",
    .help = "Logs \"paused\", and waits until a file exists.",
    .kind = WEFT_ANALYZER,
    .size = sizeof(pauser),
    .fields =
        (const weft_field[]){
            WEFT_CHOICE(pauser, in, "create|begin_job|batch|end_job", "where"),
            WEFT_PARAM(pauser, event, "in a batch: at this event", .fallback = "1"),
            WEFT_PARAM(pauser, until, "the file's path"),
            {0},
        },
    .stateless = true,
    .create = create,
    .begin_job = begin_job,
    .host.each_event = each_event,
    .end_job = end_job,
};
