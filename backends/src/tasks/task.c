#include <errno.h>

#include "flow.h"

weft_status turn_take(pthread_mutex_t *turn) {
  if (pthread_mutex_lock(turn) != EDEADLK) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE, "this thread has not ended its last task");
}

/* Keeps the uses sorted: threads that take turns in one order cannot block each other for good. */
static void add_use(weft_task *task, weft_use use) {
  weft_use *end = task->uses + task->count, *place = end;
  while (place > task->uses && place[-1].token->number > use.token->number) place--;
  if (place > task->uses && place[-1].token == use.token) {
    place[-1].access |= use.access;
    return;
  }
  for (; end > place; end--) *end = end[-1];
  *place = use;
  task->count++;
}

static weft_status add_uses(weft_task *task, const weft_use *uses, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (!uses[i].token || uses[i].token->backend != task->flow->backend)
      return weft_fail(WEFT_ERROR_MISUSE, "token %zu is null or of another backend", i);
    WEFT_TRY(token_check_access(uses[i].access));
    add_use(task, uses[i]);
  }
  return WEFT_OK;
}

/* A recorded task has the whole flow to itself, and needs no turn at its tokens. */
static weft_status take_turns(weft_task *task, bool recorded) {
  if (recorded) {
    WEFT_TRY(turn_take(&task->flow->recording_turn));
    task->recorded = true;
    return WEFT_OK;
  }
  for (; task->held < task->count; task->held++)
    WEFT_TRY(turn_take(&task->uses[task->held].token->turn));
  return WEFT_OK;
}

static weft_status order(weft_task *task, weft_device *device) {
  if (task->recorded) WEFT_TRY(replay_take_stand_ins(task));
  WEFT_TRY(track_take(task, device));
  for (const weft_use *use = task->uses; use < task->uses + task->count; use++)
    WEFT_TRY(token_acquire(use->token, use->access, task->track->stream));
  return WEFT_OK;
}

static weft_status prepare(weft_task *task, weft_device *device, task_kind kind) {
  weft_flow *flow = task->flow;
  if (!device || device->backend != flow->backend)
    return weft_fail(WEFT_ERROR_MISUSE, "the device is null or of another backend");
  WEFT_TRY(take_turns(task, flow->recording && kind != TASK_REPLAY));
  if (flow->graph && kind != TASK_REPLAY)
    WEFT_TRY(task_graph_add(flow->graph, task, kind == TASK_ON_HOST ? NULL : device));
  return order(task, device);
}

static void dispose(weft_task *task) {
  if (task->track) track_give_back(task);
  weft_event_destroy(task->end);
  while (task->held) pthread_mutex_unlock(&task->uses[--task->held].token->turn);
  if (task->recorded) pthread_mutex_unlock(&task->flow->recording_turn);
  free(task);
}

static weft_status fail(const weft_task *task, weft_status status) {
  return failure_keep(task->flow->outcome, weft_explain(status, "task '%s'", task->name));
}

weft_status task_begin(weft_flow *flow, weft_device *device, const char *name, const weft_use *uses,
                       size_t count, task_kind kind, weft_task **begun) {
  *begun = NULL;
  WEFT_TRY(failure_raise(flow->outcome));
  weft_task *task = malloc(sizeof *task + count * sizeof *uses);
  if (!task) return failure_keep(flow->outcome, weft_allocated(task));
  *task = (weft_task){.flow = flow};
  if (name) memcpy(task->name, name, weft_text_fit(name, sizeof task->name - 1));
  weft_status status = add_uses(task, uses, count);
  if (status == WEFT_OK) status = prepare(task, device, kind);
  if (status == WEFT_OK) {
    *begun = task;
    return WEFT_OK;
  }
  fail(task, status);
  for (size_t i = 0; i < task->held; i++)
    if (task->uses[i].access & WEFT_WRITE) token_blame(task->uses[i].token, flow->outcome);
  dispose(task);
  return status;
}

weft_status weft_task_begin(weft_flow *flow, weft_device *device, const char *name,
                            const weft_use *uses, size_t count, weft_task **task) {
  return task_begin(flow, device, name, uses, count, TASK_ON_DEVICE, task);
}

weft_stream *weft_task_stream(const weft_task *task) {
  return task->track->stream;
}

weft_status weft_task_end(weft_task *task, weft_status status) {
  token_user self = {task->track->stream, task->end};
  if (status != WEFT_OK) fail(task, status);
  for (const weft_use *use = task->uses; use < task->uses + task->count; use++) {
    weft_status released = token_release(use->token, use->access, self, task->flow->outcome);
    if (status == WEFT_OK && released != WEFT_OK) status = fail(task, released);
  }
  dispose(task);
  return status;
}
