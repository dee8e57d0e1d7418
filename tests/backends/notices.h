/* Collects one call of weft_stream_notify's callback. */
#ifndef NOTICES_H
#define NOTICES_H

#include <semaphore.h>
#include <weft/stream.h>

typedef struct notice {
  sem_t delivered;
  weft_error error;
} notice;

static inline void notice_deliver(void *data, weft_status status) {
  notice *self = data;
  weft_error_keep(&self->error, status);
  sem_post(&self->delivered);
}

static inline weft_status notice_ask(notice *self, weft_stream *stream) {
  self->error.status = WEFT_OK;
  sem_init(&self->delivered, 0, 0);
  return weft_stream_notify(stream, notice_deliver, self);
}

static inline weft_status notice_await(notice *self) {
  while (sem_wait(&self->delivered) != 0) continue;
  return weft_error_raise(&self->error);
}

#endif
