/* What the tests of tasks share. */
#ifndef TASKS_H
#define TASKS_H

#include <weft/task.h>

#include "order_kernels.h"
#include "rig.h"

static inline weft_token *new_token(const rig *r) {
  weft_token *token;
  assert_ok(weft_token_create(r->backend, &token));
  return token;
}

static inline weft_flow *new_flow(const rig *r, weft_flow_options options) {
  weft_flow *flow;
  assert_ok(weft_flow_create(r->backend, &options, &flow));
  return flow;
}

#endif
