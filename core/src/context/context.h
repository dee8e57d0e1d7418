/* What stands behind a weft_context. One is made on the stack for each call of a hook. */
#ifndef WEFT_CORE_CONTEXT_H
#define WEFT_CORE_CONTEXT_H

#include "run/slot.h"

typedef enum stage {
  STAGE_CREATE = 1,
  STAGE_JOB = 2, /* the begin and end of the job and of runs */
  STAGE_TICK = 4,
  STAGE_ONCE = 8, /* conditions and summaries */
  STAGE_READ = 16,
  STAGE_LOAD = 32,
  STAGE_WORKSPACE = 64,
  STAGE_BATCH = 128,
  STAGE_EVENT = 256,
  STAGES_OF_SOURCE = STAGE_READ | STAGE_LOAD,
  STAGES_OF_STEP = STAGE_BATCH | STAGE_EVENT
} stage;

struct weft_context {
  weft_job *job;
  node *node;
  stage stage;
  slot *slot;     /* null outside batches */
  step *step;     /* null outside attempts */
  uint32_t event; /* of STAGE_EVENT, in the attempt */
  uint32_t run;
  weft_stream *stream;
  memory own, host;
  const char *misuse; /* by a call that cannot return a status */
};

weft_context context_outside(weft_job *job, node *module, stage at);
weft_context context_in_source(slot *owner, node *source, stage at);
weft_context context_in_step(slot *owner, step *part);

/* Calls the hook, and sees to it that a failure has a message. */
weft_status context_call(weft_context *ctx, weft_hook hook);

/* Calls a hook of the job's begin or end, if there is one. A failure names the module. */
weft_status call_outside(weft_job *job, node *module, weft_hook hook);

/* Fails with WEFT_ERROR_MISUSE unless the context is in one of the stages. */
weft_status context_expect(const weft_context *ctx, unsigned stages, const char *call);

weft_status context_new_state(weft_context *ctx, void **state);

#endif
