/* What stands behind a weft_context. One is made on the stack for each call of a hook, and only
 * points to state that others own.
 *
 * The other files here define the public calls, by subject. A call first checks that it suits the
 * hook, and then asks the owner of the state to do the work. */
#ifndef WEFT_CORE_CONTEXT_H
#define WEFT_CORE_CONTEXT_H

#include "batch/attempt.h"
#include "batch/source_cursor.h"

/* Which kind of hook is being called. */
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
  STAGE_PRUNE = 512,
  STAGES_OF_SOURCE = STAGE_READ | STAGE_LOAD,
  STAGES_OF_STEP = STAGE_BATCH | STAGE_EVENT
} stage;

struct weft_context {
  environment *env;
  store *store;
  const node *module;
  stage stage;
  weft_stream *stream;
  scoped_allocator own, host;
  const char *misuse; /* by a call that cannot return a status */

  /* Each of these is null or 0 in the other stages. */
  graph *building;             /* STAGE_CREATE and STAGE_PRUNE */
  uint32_t run, lumi;          /* STAGE_JOB and STAGE_ONCE */
  product_instance *published; /* STAGE_ONCE; by port index */
  spec_interval *interval;     /* STAGE_ONCE, if the module chooses it */
  source_cursor *cursor;       /* STAGE_READ */
  batch *batch;                /* from STAGE_READ on */
  attempt *attempt;            /* from STAGE_WORKSPACE on */
  step *step;                  /* the same */
  uint32_t event;              /* STAGE_EVENT; counted in the attempt */
};

/* What it allocates lasts until the job is destroyed. */
weft_context context_outside(environment *env, store *products, const node *module, stage at);
weft_context context_in_source(slot_resources *resources, batch *filled, const node *source,
                               stage at);
weft_context context_in_step(attempt *within, step *part);

/* Calls the hook, and sees to it that a failure has a message. No lock may be held. */
weft_status context_call(weft_context *ctx, weft_hook hook);

/* Calls a hook of STAGE_JOB, if there is one. A failure names the module. */
weft_status call_outside(store *products, const node *module, weft_hook hook);

/* Both fail with WEFT_ERROR_MISUSE: unless the context is in one of the stages, and unless the port
 * is one of the module's own, of that use. */
weft_status context_expect(const weft_context *ctx, unsigned stages, const char *call);
weft_status context_expect_port(const weft_context *ctx, const weft_port *port, port_use use);

/* Makes the module's weft_state(). */
weft_status context_new_state(weft_context *ctx, void **state);

/* The context's events are these in its batch. */
static inline uint32_t context_first_event(const weft_context *ctx) {
  return ctx->attempt ? ctx->attempt->begin + ctx->event : 0;
}

static inline uint32_t context_event_count(const weft_context *ctx) {
  if (ctx->attempt) return ctx->stage == STAGE_EVENT ? 1 : attempt_events(ctx->attempt);
  return ctx->batch ? ctx->batch->count : 0;
}

#endif
