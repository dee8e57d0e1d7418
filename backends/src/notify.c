/* Tells callers that a stream's work is over. Each stream with notices due has a waiter thread to
 * itself, so a slow one delays no other. How a waiter waits is the backend's `event_finish`. */
#include <errno.h>
#include <semaphore.h>

#include "backend.h"

typedef struct notice {
  weft_event *event;
  void (*done)(void *data, weft_status status);
  void *data;
  struct notice *next;
} notice;

typedef struct waiter {
  notifier *owner;
  pthread_t thread;
  sem_t wake;
  weft_stream *stream; /* null tells it to end */
  struct waiter *next_idle;
} waiter;

struct notifier {
  pthread_mutex_t lock;
  pthread_cond_t all_idle;
  unsigned busy;
  waiter *idle;
};

/* A notice stays on its stream until it is delivered: that tells others the stream has a waiter. */
static void deliver_all(waiter *self) {
  notifier *owner = self->owner;
  weft_stream *stream = self->stream;
  pthread_mutex_lock(&owner->lock);
  for (notice *due; (due = stream->notices); free(due)) {
    pthread_mutex_unlock(&owner->lock);
    weft_status status = weft_event_finish(due->event);
    weft_event_destroy(due->event);
    due->done(due->data, status);
    pthread_mutex_lock(&owner->lock);
    stream->notices = due->next;
  }
  self->stream = NULL;
  self->next_idle = owner->idle;
  owner->idle = self;
  if (--owner->busy == 0) pthread_cond_signal(&owner->all_idle);
  pthread_mutex_unlock(&owner->lock);
}

static void *serve(void *data) {
  waiter *self = data;
  for (;;) {
    while (sem_wait(&self->wake) != 0) continue;
    if (!self->stream) return NULL;
    deliver_all(self);
  }
}

static weft_status add_idle_waiter(notifier *self) {
  waiter *added;
  WEFT_TRY(WEFT_NEW(added, 1));
  added->owner = self;
  sem_init(&added->wake, 0, 0);
  int error = pthread_create(&added->thread, NULL, serve, added);
  if (error) {
    free(added);
    errno = error;
    return weft_fail_errno(WEFT_ERROR_UNAVAILABLE, "cannot start a thread to wait for a device");
  }
  pthread_setname_np(added->thread, "weft waiter");
  self->idle = added;
  return WEFT_OK;
}

/* Under the lock. Sets `*to_wake` if the stream had no waiter yet. */
static weft_status append(notifier *self, weft_stream *stream, notice wanted, waiter **to_wake) {
  if (!stream->notices && !self->idle) WEFT_TRY(add_idle_waiter(self));
  notice *due;
  WEFT_TRY(WEFT_NEW(due, 1));
  *due = wanted;
  if (stream->notices) {
    stream->last_notice->next = due;
  } else {
    stream->notices = due;
    *to_wake = self->idle;
    self->idle->stream = stream;
    self->idle = self->idle->next_idle;
    self->busy++;
  }
  stream->last_notice = due;
  return WEFT_OK;
}

weft_status weft_stream_notify(weft_stream *stream, void (*done)(void *data, weft_status status),
                               void *data) {
  WEFT_TRY(stream_check_waitable(stream));
  if (stream->ops->synchronous) {
    done(data, WEFT_OK);
    return WEFT_OK;
  }
  notifier *self = stream->device->backend->notifier;
  notice wanted = {.done = done, .data = data};
  WEFT_TRY(stream_mark_or_drain(stream, EVENT_BLOCKING, &wanted.event));
  waiter *to_wake = NULL;
  pthread_mutex_lock(&self->lock);
  weft_status status = append(self, stream, wanted, &to_wake);
  pthread_mutex_unlock(&self->lock);
  if (to_wake) sem_post(&to_wake->wake);
  if (status != WEFT_OK) {
    weft_event_destroy(wanted.event);
    stream->ops->stream_drain(stream);
  }
  return status;
}

weft_status notifier_create(notifier **created) {
  WEFT_TRY(WEFT_NEW(*created, 1));
  busy_lock_init(&(*created)->lock);
  pthread_cond_init(&(*created)->all_idle, NULL);
  return WEFT_OK;
}

void notifier_destroy(notifier *self) {
  if (!self) return;
  pthread_mutex_lock(&self->lock);
  while (self->busy) pthread_cond_wait(&self->all_idle, &self->lock);
  pthread_mutex_unlock(&self->lock);
  for (waiter *ending; (ending = self->idle); free(ending)) {
    self->idle = ending->next_idle;
    sem_post(&ending->wake);
    pthread_join(ending->thread, NULL);
    sem_destroy(&ending->wake);
  }
  pthread_cond_destroy(&self->all_idle);
  free(self);
}
