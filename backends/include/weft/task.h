/* Tasks name the tokens that they read and write. Each gets a stream on which its work is ordered
 * as if the tasks ran one after another, while tasks that do not conflict overlap.
 *
 *   WEFT_TRY(weft_task_begin(flow, device, "smooth",
 *                            WEFT_USES({raw, WEFT_READ}, {smoothed, WEFT_WRITE}), &task));
 *   WEFT_TRY(weft_task_end(task, WEFT_LAUNCH(weft_task_stream(task), smooth, groups, in, out)));
 *   WEFT_TRY(weft_token_wait(smoothed, WEFT_READ));
 *
 * Hooks: any, or outside a job.
 * Threads: any.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_TASK_H
#define WEFT_TASK_H

#include <stdio.h>
#include <weft/token.h>

/* The tasks that one fence waits for. A flow has up to 32 streams on each device. A task continues
 * on its predecessor's stream if no other task has, so a chain of writers records no event.
 *
 * Its first failure ends a flow. Later tasks are refused and queued host tasks are skipped, but
 * queued kernels still run. The fence returns the failure, with the task's name. So does waiting
 * for or reading a token that the flow wrote last, until that is reset or written anew. A reader
 * outside the flow that was queued before the failure still runs, and is not told. */
typedef struct weft_flow weft_flow;

/* Work that is being queued, between weft_task_begin() and weft_task_end(). */
typedef struct weft_task weft_task;

/* How a flow works. Zeros are the defaults. */
typedef struct weft_flow_options {
  bool record;     /* tasks are only noted, and run in weft_flow_replay() */
  bool keep_graph; /* for weft_flow_write_graphviz(); memory grows with every task */
} weft_flow_options;

/* A token that a task uses. */
typedef struct weft_use {
  weft_token *token;  /* which one */
  weft_access access; /* how */
} weft_use;

/* In C, stands for the two arguments `uses` and `count`. Each of its own is a weft_use in braces,
 * such as `{token, WEFT_READ}`. */
#define WEFT_USES(...)                                                                             \
  (const weft_use[]){__VA_ARGS__}, sizeof((const weft_use[]){__VA_ARGS__}) / sizeof(weft_use)

/* Makes a flow for the devices of a backend.
 * Pointers: the caller owns `*flow`, and must destroy it before closing the backend. `options` is
 *   copied, and may be null. */
WEFT_API weft_status weft_flow_create(weft_backend *backend, const weft_flow_options *options,
                                      weft_flow **flow);

/* Waits for a flow's tasks, and frees it. Accepts null.
 * Threads: any, once no other uses the flow.
 * Pointers: frees `flow`. */
WEFT_API void weft_flow_destroy(weft_flow *flow);

/* Begins a task on a device of the flow's backend. Until it ends, other threads' tasks on the same
 * tokens wait to begin. So only queue work in between, and begin no other task.
 * Threads: any, but the same one must end the task.
 * Pointers: the caller gives `*task` to weft_task_end(). `uses` and the first 63 bytes of `name`
 *   are copied. */
WEFT_API weft_status weft_task_begin(weft_flow *flow, weft_device *device, const char *name,
                                     const weft_use *uses, size_t count, weft_task **task);

/* Gives the stream on which to queue the task's work.
 * Pointers: the flow owns the stream. Use it only until the task ends. */
WEFT_API weft_stream *weft_task_stream(const weft_task *task);

/* Ends a task, without waiting for its work. `status` tells how queueing that went. A failure fails
 * the flow, and is returned.
 * Threads: the one that began the task.
 * Pointers: frees `task`. */
WEFT_API weft_status weft_task_end(weft_task *task, weft_status status);

/* Queues a call of `run(data)` on the host, ordered by its tokens like any task. Its failure fails
 * the flow. `run` must not call this library or CUDA.
 * Threads: any; `run` is called on any.
 * Pointers: `data` is borrowed until `run` has returned, or for as long as a recorded flow
 *   lives. */
WEFT_API weft_status weft_task_on_host(weft_flow *flow, const char *name, const weft_use *uses,
                                       size_t count, weft_status (*run)(void *data), void *data);

/* Queues all tasks of a recorded flow, ordered by their tokens like one task. On `cuda` they are
 * one CUDA graph. The first call ends the recording. Kernel arguments and addresses are those of
 * the recording, and a block that was freed on a task's stream stays allocated until the flow is
 * destroyed. While recording:
 *
 * - Do not wait for a task's stream, hand it to a token yourself, or share an event between it and
 *   anything outside the flow. Each is WEFT_ERROR_MISUSE.
 * - Copy only from and to pinned or device memory.
 * - Do not call cudaDeviceSynchronize(), in any thread.
 *
 * Pointers: the tokens and memory that the tasks name must still exist. */
WEFT_API weft_status weft_flow_replay(weft_flow *flow);

/* Blocks until all tasks that have ended, and all replays, are done. Returns the flow's failure, if
 * it has one. */
WEFT_API weft_status weft_flow_fence(weft_flow *flow);

/* Writes the tasks so far, and what each waits for, in Graphviz's DOT language. The flow must have
 * `keep_graph`. */
WEFT_API weft_status weft_flow_write_graphviz(weft_flow *flow, FILE *file);

#endif
