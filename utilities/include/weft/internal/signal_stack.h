/* Room for a signal handler on a thread whose own stack has overflowed. It belongs to one thread.
 */
#ifndef WEFT_INTERNAL_SIGNAL_STACK_H
#define WEFT_INTERNAL_SIGNAL_STACK_H

#include <signal.h>
#include <stdbool.h>

typedef struct weft_signal_stack {
  bool used;
  char room[64 << 10];
} weft_signal_stack;

/* A thread that has such a stack, as under a sanitizer, keeps it. */
static inline void weft_signal_stack_begin(weft_signal_stack *self) {
  stack_t before, ours = {.ss_sp = self->room, .ss_size = sizeof self->room};
  self->used = sigaltstack(NULL, &before) == 0 && before.ss_flags & SS_DISABLE &&
               sigaltstack(&ours, NULL) == 0;
}

static inline void weft_signal_stack_end(const weft_signal_stack *self) {
  if (self->used) sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

#endif
