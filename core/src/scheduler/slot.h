/* A slot carries one batch at a time from the source to the consumers. The scheduler owns the
 * slots, and nothing outside this folder sees them.
 *
 * One worker at a time runs a slot, phase after phase, until it has to wait; whatever ends the wait
 * wakes it. So a slot has no lock. Other threads reach only its mailbox, and other slots know only
 * its slot_state in the order. */
#ifndef WEFT_CORE_SLOT_H
#define WEFT_CORE_SLOT_H

#include "api/context.h"
#include "scheduler/order.h"
#include "scheduler/scheduler.h"

typedef struct slot slot;

/* Returns false when the slot has to wait. It is then called again once the slot is woken. */
typedef bool slot_phase(slot *self);

struct slot {
  scheduler *scheduler;
  environment *env;
  order *order;
  uint32_t index;
  slot_phase *phase;
  slot_resources resources;
  batch batch;
  attempt attempt;

  /* How far the batch has got. */
  struct batch_progress {
    bool loaded;
    bool loaded_for_device; /* so the source may have left work for its `produce` there */
    const struct scope_item *after_read; /* the batch's memory, as `read` left it */
    void *state_after_read;              /* a copy, if the source can load again */
    uint32_t next_event;                 /* those before it are committed, or not wanted */
    uint32_t most_events;                /* of the next attempt; a failure halves it */
    double host_seconds;                 /* spent in hooks that work on the host */
    double attempt_seconds; /* that its attempts took, less their waits for other batches */
    uint64_t attempt_bytes;
  } progress;

  /* How far the attempt has got. */
  struct attempt_progress {
    memory_permit permit;
    double running_since;           /* 0 while it waits for another batch */
    uint32_t failed_before_prepare; /* the batch's `failed_count` */
    uint32_t consumer;              /* the next to be called */
    bool has_turn;                  /* there; an unordered one is called after passing it on */
    bool awaits_turn;
    bool yielded;
  } current;

  const node *waiting_for; /* in its last wait */
  bool mostly_launches;    /* its last batch spent next to no time on the host */
  bool gives_way;          /* to an urgent task, before it reads its next batch */
  char *events_in_fault;   /* its batch, if a device failed meanwhile */
};

struct scheduler {
  environment *env;
  store *store;
  order order;
  source_cursor cursor; /* belongs to the slot that is reading */
  slot *slots;
};

#define FOR_EACH_SLOT(it, of)                                                                      \
  for (slot *it = (of)->slots; it != (of)->slots + (of)->env->slot_count; it++)

/* `self` is zeroed, and the slots before it are made. Destroying also accepts a zeroed one. */
weft_status slot_init(slot *self, scheduler *owner, slot_phase *first);
void slot_destroy(slot *self);

static inline bool slot_is_abandoned(const slot *self) {
  return self->batch.number >= self->order->stop_at;
}

/* Calls a hook, in view of the services and the watchdog. */
weft_status slot_call(slot *self, weft_context *ctx, weft_hook hook, weft_activity activity);

/* What a phase returns in order to wait for the slot's streams, holds and gates. `module`, which
 * may be null, is named if that takes too long. */
bool slot_wait(slot *self, const node *module);

/* For an exclusive attempt. Frees all that other batches have left, so that whether an event fits
 * does not depend on them. */
void slot_reclaim_memory(slot *self);

#endif
