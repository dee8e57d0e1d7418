/* An attempt is one try at a range of a batch's events; usually the first has them all. It owns all
 * that the modules make of them. Until it reaches the consumers nothing lasting has happened, so it
 * can be dropped and a smaller one tried.
 *
 * A slot owns one attempt at a time. Only the worker that runs the slot touches it, so it has no
 * lock: other threads go through the mailbox. */
#ifndef WEFT_CORE_ATTEMPT_H
#define WEFT_CORE_ATTEMPT_H

#include "batch/slot_resources.h"

typedef enum step_phase {
  STEP_NEW,
  STEP_PREPARING, /* a consumer in its `prepare` hook, or one that follows it */
  STEP_PREPARED,  /* a consumer before its turn */
  STEP_CALLING,
  STEP_CLOSING, /* its last hook has returned, but it may have holds */
  STEP_DONE
} step_phase;

/* One module's part in an attempt. */
typedef struct step {
  const node *module;
  module_resources *resources;
  slot_stream *stream;
  weft_hold *hold;

  step_phase phase;
  bool is_called;     /* not if no event passed, say */
  bool cannot_set_up; /* its conditions or workspace failed, which is no event's fault */
  bool produce_is_due;
  weft_hook next;
  uint64_t ticket; /* that `next` waits for */

  const uint8_t *passed;
  uint32_t passing;
  struct selection *selection; /* the same, or null if all events passed */
  uint8_t *prescaled;        /* of a path: the events that pass its prescale, once that is asked */
  weft_events own_events;    /* in the module's memory, once it has asked for them */
  const weft_table **inputs; /* by port index */
  void *state;
  struct kernel_failures *failures; /* null unless its kernels can fail an event */
  weft_progress progress;           /* of a consumer, once it has had the attempt's events */
} step;

typedef struct attempt {
  slot_resources *resources;
  batch *batch;
  product_instance *products; /* by product index */
  step *steps;                /* by step_index */

  uint32_t begin, end; /* its events in the batch */
  scope memory;
  struct selection *selections;
  failure failure;      /* the first; read it after attempt_has_failed() */
  bool first_was_alive; /* its first event had not failed before it began */
  bool is_checkpoint;   /* `products` gets the sums of the accumulators */
} attempt;

weft_status attempt_init(attempt *self, slot_resources *resources, batch *of);
void attempt_begin(attempt *self, uint32_t begin, uint32_t end);

/* Frees its memory, once attempt_outstanding() is null. */
void attempt_end(attempt *self);

static inline uint32_t attempt_events(const attempt *self) {
  return self->end - self->begin;
}

static inline step *step_of(const attempt *self, const node *module) {
  return &self->steps[module->step_index];
}

static inline product_instance *instance_of(const attempt *self, const product *made) {
  return &self->products[made->index];
}

/* Keeps a failure with the calling thread's message; see failure_keep(). Passes over WEFT_OK. */
void attempt_fail(attempt *self, const node *culprit, weft_status status);

/* Also looks in the mailbox. */
bool attempt_has_failed(attempt *self);

/* A module whose queued or outside work has not finished, or null. Takes the streams' tickets. */
const node *attempt_outstanding(attempt *self);

/* Memory that lasts until the attempt ends. */
scoped_allocator attempt_allocator(attempt *self, memory_space space, const node *owner);

/* A WEFT_SIGNAL_BEGIN about its events. `on` may be null. */
weft_signal attempt_signal(const attempt *self, weft_activity activity, const node *module,
                           const slot_stream *on);

#endif
