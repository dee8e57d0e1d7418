#include "failure.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <weft/internal/basics.h>

struct failure {
  atomic_uint owners;
  atomic_bool claimed, stored; /* `error` is written once, between the two */
  weft_error error;
};

weft_status failure_create(failure **created) {
  WEFT_TRY(WEFT_NEW(*created, 1));
  (*created)->owners = 1;
  return WEFT_OK;
}

weft_status failure_keep(failure *self, weft_status status) {
  if (status == WEFT_OK) return status;
  if (!atomic_exchange(&self->claimed, true)) {
    weft_error_keep(&self->error, status);
    self->stored = true;
  }
  while (!self->stored) continue; /* for as long as another thread copies one message */
  return status;
}

failure *failure_share(failure *self) {
  if (self) self->owners++;
  return self;
}

void failure_drop(failure *self) {
  if (self && --self->owners == 0) free(self);
}

weft_status failure_raise(const failure *self) {
  return self && self->stored ? weft_error_raise(&self->error) : WEFT_OK;
}
