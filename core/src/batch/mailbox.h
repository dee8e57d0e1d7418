/* A slot's mailbox is all of it that other threads may touch: workers, a device's waiter, the
 * watchdog, and whoever releases a hold. The slot owns it. Each member says what guards it, and
 * every call is thread-safe unless it says that it is the slot's own.
 *
 * Any wait ends in the same way: the other thread posts a failure if there is one, changes a count
 * that the slot checks, and wakes the slot. */
#ifndef WEFT_CORE_MAILBOX_H
#define WEFT_CORE_MAILBOX_H

#include "batch/batch.h"

typedef struct mailbox mailbox;

typedef struct failure {
  weft_error error;    /* its status is WEFT_OK if there is none */
  const node *culprit; /* null if a device reported it */
} failure;

/* Keeps the calling thread's message if it is the first, or the first from a device. */
void failure_keep(failure *self, const node *culprit, weft_status status);

/* How much work outside the framework one module is waiting for. */
struct weft_hold {
  mailbox *mailbox;
  const node *module;
  _Atomic uint32_t count;
};

/* How many waits for one stream have ended. The times belong to whoever ends the present wait. */
typedef struct stream_notices {
  mailbox *mailbox;
  _Atomic uint64_t count;
  double asked_at, last_wait; /* in seconds */
} stream_notices;

/* What the watchdog samples. `beat` changes whenever the slot gets on. */
typedef struct heartbeat {
  _Atomic uint64_t beat;
  _Atomic(const node *) module; /* that the slot is calling or waiting for; else null */
  atomic_bool in_call;
} heartbeat;

struct mailbox {
  const environment *env;
  weft_pool_task task;     /* runs the slot */
  weft_hold *holds;        /* by node index */
  stream_notices *notices; /* by stream */
  heartbeat heartbeat;

  lock lock;               /* guards the rest */
  bool running;            /* the task is queued or on a worker */
  bool woken;              /* while it was */
  atomic_bool has_failure; /* may be read with no lock */
  failure posted;
  event_span events; /* that the slot is working on, for the watchdog's message */
};

/* Destroying needs nothing more than this, even if it fails. */
weft_status mailbox_init(mailbox *self, environment *env, void (*run)(weft_pool_task *task));
void mailbox_destroy(mailbox *self);

/* Makes the slot look again at what it is waiting for. */
void mailbox_wake(mailbox *self);

/* Does nothing for WEFT_OK. It does not wake the slot. */
void mailbox_post_failure(mailbox *self, const node *culprit, weft_status status);

/* Ends a wait for a stream. It suits weft_stream_notify(), with a stream_notices. */
void mailbox_notify(void *notices, weft_status status);

event_span mailbox_events(mailbox *self);

/* The slot's own calls */

/* When the slot has to wait. Returns true if it was woken meanwhile, and must go on. Otherwise it
 * gives up its worker: until it is woken, or if it `polls`, until its next turn in the queue. */
bool mailbox_sleep(mailbox *self, bool polls);

/* Moves a posted failure to `into`, under the rule of failure_keep(). */
void mailbox_collect_failure(mailbox *self, failure *into);

void mailbox_beat(mailbox *self, const node *module, bool in_call);
void mailbox_set_events(mailbox *self, event_span events);

#endif
