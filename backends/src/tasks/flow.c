#include "flow.h"

static weft_status start(weft_flow *flow, weft_flow_options options) {
  WEFT_TRY(failure_create(&flow->outcome));
  WEFT_TRY(WEFT_NEW(flow->tracks, flow->backend->device_count * TRACKS_PER_DEVICE));
  if (options.keep_graph) WEFT_TRY(task_graph_create(&flow->graph));
  return options.record ? recording_create(flow->backend, &flow->recording) : WEFT_OK;
}

weft_status weft_flow_create(weft_backend *backend, const weft_flow_options *options,
                             weft_flow **flow) {
  WEFT_TRY(WEFT_NEW(*flow, 1));
  (*flow)->backend = backend;
  busy_lock_init(&(*flow)->host_calls_lock);
  (*flow)->recording_turn = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
  weft_status status = start(*flow, options ? *options : (weft_flow_options){0});
  if (status != WEFT_OK) {
    weft_flow_destroy(*flow);
    *flow = NULL;
  }
  return status;
}

void weft_flow_destroy(weft_flow *flow) {
  if (!flow) return;
  weft_error earlier = {0};
  weft_error_keep(&earlier, WEFT_ERROR_DEVICE); /* only to keep the caller's message */
  if (flow->tracks) {
    (void)tracks_finish(flow);
    tracks_close(flow);
  }
  replay_close(flow);
  for (host_call *call = LIST_FIRST(&flow->host_calls), *next; call; call = next) {
    next = LIST_NEXT(call, link);
    free(call);
  }
  task_graph_destroy(flow->graph);
  failure_drop(flow->outcome);
  free(flow);
  (void)weft_error_raise(&earlier);
}

weft_status weft_flow_fence(weft_flow *flow) {
  failure_keep(flow->outcome, tracks_finish(flow));
  return failure_raise(flow->outcome);
}

static void run_host_call(void *data) {
  host_call *call = data;
  weft_flow *flow = call->flow;
  if (failure_raise(flow->outcome) == WEFT_OK)
    failure_keep(flow->outcome, weft_explain(call->run(call->data), "task '%s'", call->name));
  if (flow->recording) return;
  pthread_mutex_lock(&flow->host_calls_lock);
  LIST_REMOVE(call, link);
  pthread_mutex_unlock(&flow->host_calls_lock);
  free(call);
}

/* The flow owns the call, because a device that fails never makes it. */
static weft_status queue_host_call(weft_task *task, weft_status (*run)(void *data), void *data) {
  weft_flow *flow = task->flow;
  host_call *call;
  WEFT_TRY(WEFT_NEW(call, 1));
  *call = (host_call){flow, run, data};
  memcpy(call->name, task->name, sizeof call->name);
  pthread_mutex_lock(&flow->host_calls_lock);
  LIST_INSERT_HEAD(&flow->host_calls, call, link);
  pthread_mutex_unlock(&flow->host_calls_lock);
  return stream_submit(task->track->stream,
                       &(work){WORK_HOST_CALL, .call = run_host_call, .to = call});
}

weft_status weft_task_on_host(weft_flow *flow, const char *name, const weft_use *uses, size_t count,
                              weft_status (*run)(void *data), void *data) {
  weft_task *task;
  WEFT_TRY(task_begin(flow, flow->backend->devices, name, uses, count, TASK_ON_HOST, &task));
  return weft_task_end(task, queue_host_call(task, run, data));
}
