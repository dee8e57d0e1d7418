/* A slot carries one batch at a time from the source to the outputs.
 *
 * One worker at a time runs a slot, until it has to wait; whatever ends the wait wakes it. So a
 * batch needs no lock, and only what other threads leave for the slot has one.
 *
 * A batch runs as attempts on ranges of its events. Usually one attempt has them all. After a
 * failure the attempt is dropped, and a smaller range is tried. */
#ifndef WEFT_CORE_SLOT_H
#define WEFT_CORE_SLOT_H

#include "job/state.h"

typedef struct slot slot;

/* A stream. Waits on it take tickets, so that one notice from the device serves them all. */
typedef struct lane {
  slot *slot;
  weft_stream *stream;
  bool on_device;
  bool borrowed; /* the stream is another slot's */
  bool dirty;    /* work was queued since the last notice was asked for */
  const node *last_user;
  uint64_t wanted, armed;
  _Atomic uint64_t done;
  double armed_at;
  bool was_brief;     /* its last wait */
  weft_event *polled; /* where the present wait ends, unless a notice is due */
} lane;

struct weft_hold {
  slot *slot;
  const node *node;
  _Atomic uint32_t count;
};

typedef enum step_phase { STEP_NEW, STEP_CALLING, STEP_CLOSING, STEP_DONE } step_phase;

/* One module's work on one attempt. */
typedef struct step {
  node *node;
  lane *lane;
  weft_token *token; /* stands for all its outputs on its device */
  weft_hold hold;
  void *workspace;
  scope workspace_memory;

  struct step_work {
    step_phase phase;
    weft_hook next;
    bool produce_is_due, cannot_set_up;
    uint64_t ticket;
    uint8_t *passed;
    uint32_t passing;
    weft_events on_device;
    const weft_table **inputs; /* by port index */
    void *state;
  } work;
} step;

/* What the watchdog reads. `beat` changes whenever the slot gets on. */
typedef struct pulse {
  _Atomic uint64_t beat;
  _Atomic(const node *) node; /* null while the slot is not held up by a module */
  _Atomic bool in_call;
  _Atomic uint32_t begin, end;
} pulse;

struct slot {
  weft_job *job;
  uint32_t index;
  weft_pool_task task;
  bool (*phase)(slot *self); /* returns false when the slot has to wait */
  standing standing;
  pulse pulse;

  lane *lanes;
  step *steps;          /* by node index */
  weft_token **uploads; /* by product index and place; made when first needed */

  batch batch;
  uint32_t begin, end; /* the attempt's events */
  uint32_t range;      /* the most that the next may have */
  uint32_t committer;  /* the next one to call */
  bool began_alive;    /* its first event had not failed before it */
  bool yielded;
  bool mostly_launches; /* the last batch was little but calls of the driver */
  double host_seconds;  /* that the batch has spent in hooks that do their work on the host */
  scope memory;         /* the attempt's */
  holding *products;

  pthread_mutex_t lock; /* for the rest */
  bool running, woken;
  atomic_bool failed;
  weft_error error;
  const node *culprit;
};

#define FOR_EACH_SLOT(it, job)                                                                     \
  for (slot *it = (job)->slots; it != (job)->slots + (job)->slot_count; it++)

#define FOR_EACH_LANE(it, owner)                                                                   \
  for (lane *it = (owner)->lanes; it != (owner)->lanes + (owner)->job->graph.lane_count; it++)

static inline bool slot_abandoned(const slot *self) {
  return self->batch.number >= self->job->order.stop_at;
}

static inline uint32_t slot_events(const slot *self) {
  return self->end - self->begin;
}

/* slot.c */
weft_status slots_create(weft_job *job);
void slots_destroy(weft_job *job);
void slot_drop_workspaces(slot *self);
memory slot_memory(slot *self, place where, const node *owner);
void slot_signal(const slot *self, weft_signal_kind kind, weft_activity activity,
                 const node *module, const lane *on);
void slot_pulse(slot *self, const node *busy_with, bool in_call);

/* For a slot that runs alone. Frees all that other batches have left, so that whether an event fits
 * does not depend on them. */
void slot_reclaim_memory(slot *self);

/* At the end of a batch: judges whether the slot needs a worker of its own for the next. */
void slot_weigh_batch(slot *self);

/* Calls a hook, in view of the services and the watchdog. */
weft_status slot_call(slot *self, weft_context *ctx, weft_hook hook, weft_activity activity);

/* These are thread-safe. slot_fail() keeps the attempt's first failure, or a device's. */
void slot_wake(slot *self);
void slot_wake_locked(slot *self);
void slot_fail(slot *self, const node *culprit, weft_status status);

/* lanes.c */
weft_stream *lane_use(lane *self, const node *user);
uint64_t lane_ticket(lane *self);
void lanes_arm(slot *self);
void lanes_poll(slot *self);
bool lanes_are_polled(const slot *self);

static inline bool lane_reached(const lane *self, uint64_t ticket) {
  return self->done >= ticket;
}

/* phases.c: the first phase of a slot. */
bool slot_await_reader(slot *self);

#endif
