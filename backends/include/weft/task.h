/* Tasks name the tokens that they read and write, and get a stream on which their work is ordered
 * as if the tasks ran one after another. See docs/device-library.md.
 * Every call here is thread-safe, but for destroying. */
#ifndef WEFT_TASK_H
#define WEFT_TASK_H

#include <stdio.h>
#include <weft/token.h>

/* The tasks that one fence waits for. After its first failure a flow takes no more, and returns
 * that failure to whoever waits for it or for a token that it wrote last. */
typedef struct weft_flow weft_flow;
typedef struct weft_task weft_task;

typedef struct weft_flow_options {
  bool record;     /* tasks do not run until weft_flow_replay */
  bool keep_graph; /* for weft_flow_write_graphviz; memory grows with every task */
} weft_flow_options;

typedef struct weft_use {
  weft_token *token;
  weft_access access;
} weft_use;

/* In C, stands for the arguments `uses, count`: WEFT_USES({a, WEFT_READ}, {b, WEFT_WRITE}). */
#define WEFT_USES(...)                                                                             \
  (const weft_use[]){__VA_ARGS__}, sizeof((const weft_use[]){__VA_ARGS__}) / sizeof(weft_use)

/* `options` is copied and may be null. Destroy the flow before closing the backend. */
WEFT_API weft_status weft_flow_create(weft_backend *backend, const weft_flow_options *options,
                                      weft_flow **flow);

/* Waits for its tasks. Accepts null. */
WEFT_API void weft_flow_destroy(weft_flow *flow);

/* Starts a task on a device of the flow's backend. `uses` and the first 63 bytes of `name` are
 * copied. The same thread must end it. Until then, other threads' tasks on the same tokens wait to
 * begin, so only queue work in between, and begin no other task. */
WEFT_API weft_status weft_task_begin(weft_flow *flow, weft_device *device, const char *name,
                                     const weft_use *uses, size_t count, weft_task **task);

/* Borrowed until the task ends. */
WEFT_API weft_stream *weft_task_stream(const weft_task *task);

/* Ends and frees the task. `status` tells how queuing its work went; a failure fails the flow. */
WEFT_API weft_status weft_task_end(weft_task *task, weft_status status);

/* Queues a call on the host. `data` is borrowed until it has run, or for as long as a recorded flow
 * lives. `run` may be called on any thread, and must not call this library or CUDA. */
WEFT_API weft_status weft_task_on_host(weft_flow *flow, const char *name, const weft_use *uses,
                                       size_t count, weft_status (*run)(void *data), void *data);

/* Queues all tasks of a recorded flow once more, ordered by their tokens like one task. The first
 * call ends the recording. The tokens and memory that the tasks name must still exist. */
WEFT_API weft_status weft_flow_replay(weft_flow *flow);

/* Blocks until all tasks that have ended, and all replays, are done. */
WEFT_API weft_status weft_flow_fence(weft_flow *flow);

/* Writes the tasks so far, and what each waits for, in the DOT language. Needs `keep_graph`. */
WEFT_API weft_status weft_flow_write_graphviz(weft_flow *flow, FILE *file);

#endif
