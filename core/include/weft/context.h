/* A context is what the framework hands to each hook of a module. It is borrowed for that call,
 * and only for that thread. A call that does not suit the hook fails with WEFT_ERROR_MISUSE. */
#ifndef WEFT_CONTEXT_H
#define WEFT_CONTEXT_H

#include <weft/events.h>
#include <weft/log.h>
#include <weft/stream.h>

typedef struct weft_context weft_context;
typedef weft_status (*weft_hook)(weft_context *ctx);

/* In any hook */

/* The module's struct. Producers and filters must not change it while they work on a batch. */
WEFT_API void *weft_self(const weft_context *ctx);
WEFT_API void *weft_type_data(const weft_context *ctx);
WEFT_API const char *weft_label(const weft_context *ctx);

/* The same, but the copy of a module that `--validate` runs gets the label of its original. Use it
 * for what must be equal in both, such as a seed. */
WEFT_API const char *weft_original_label(const weft_context *ctx);

/* Whether the field has a value, from the configuration or its default: so false only for an
 * optional one that was left out. */
WEFT_API bool weft_given(weft_context *ctx, const char *parameter);

/* Logs under the module's label. After ten messages of a level, one a second gets through, and the
 * job says at its end how many did not. */
WEFT_API void weft_log(weft_context *ctx, weft_log_level level, const char *format, ...)
    WEFT_PRINTF(3);

/* Logs a warning about the job's results, such as an input that looks incomplete, and keeps it for
 * the outputs' provenance. One text counts once, and a job keeps at most 100. */
WEFT_API void weft_record_warning(weft_context *ctx, const char *format, ...) WEFT_PRINTF(2);

/* A stream of the module's device; for a host module and outside a batch, of the cpu backend. */
WEFT_API weft_stream *weft_stream_of(const weft_context *ctx);

/* Points `pointer` at `count` elements of memory with undefined contents, which nobody frees. It
 * lasts until the batch has left its devices; outside a batch, until the job is destroyed.
 * weft_scratch() gives the module's own kind of memory, and the other pinned host memory. Not in
 * `tick`. */
#define weft_scratch(ctx, count, pointer)                                                          \
  weft_allocate(ctx, false, (size_t)(count), sizeof **(pointer), pointer)
#define weft_host_scratch(ctx, count, pointer)                                                     \
  weft_allocate(ctx, true, (size_t)(count), sizeof **(pointer), pointer)

/* The same as a plain call, for elements of `size` bytes. `pointer` is the address of a pointer. */
WEFT_API weft_status weft_allocate(weft_context *ctx, bool host, size_t count, size_t size,
                                   void *pointer);

/* Has `destroy` called when scratch memory taken now would end, on any thread. If this call fails,
 * it has been called already. */
WEFT_API weft_status weft_defer(weft_context *ctx, void (*destroy)(void *object), void *object);

/* The run of the batch, or the one that begins or ends. */
WEFT_API uint32_t weft_run_of(const weft_context *ctx);

/* The luminosity block of the batch's first event. All its events have the same, if the job has
 * conditions or accumulators that go by blocks. */
WEFT_API uint32_t weft_lumi_of(const weft_context *ctx);

typedef struct weft_lumi_id {
  uint32_t run, lumi;
} weft_lumi_id;

/* In `produce`, for a type with `chooses_intervals`: its tables hold from `first` to `last`, both
 * included. Without this call they hold for the present block alone. */
WEFT_API weft_status weft_set_interval(weft_context *ctx, weft_lumi_id first, weft_lumi_id last);

typedef enum weft_outcome {
  WEFT_FINISHED, /* all events are done, or the job is still going */
  WEFT_DRAINED,  /* it stopped early, and all analyzers and outputs saw the same events */
  WEFT_BROKEN    /* it stopped early with no such promise, and has no results */
} weft_outcome;

WEFT_API weft_outcome weft_outcome_of(const weft_context *ctx);

/* In `create` */

/* Names a file that the module will write. Fails with WEFT_ERROR_CONFIG if, under any spelling, the
 * job reads that file or another module writes it. Touches no file. */
WEFT_API weft_status weft_will_write(weft_context *ctx, const char *path);

/* Adds a line to what `weft check` prints, such as a choice that the module has made. */
WEFT_API void weft_remark(weft_context *ctx, const char *format, ...) WEFT_PRINTF(2);

/* In a batch */

/* The batch's events, in host memory. */
WEFT_API weft_events weft_events_of(const weft_context *ctx);

/* The same with null for `ids`, which spares writing them out. */
WEFT_API weft_events weft_events_without_ids(const weft_context *ctx);

/* weft_events_of() in the module's own memory, to pass to a kernel. */
WEFT_API weft_status weft_get_events(weft_context *ctx, weft_events *events);

/* Fails one event, and lets the module go on with the others. Later modules see it as not passed.
 * Its offsets and lists must still be valid, if only empty. For sources, producers, filters
 * and an analyzer's `prepare`. A kernel does it through <weft/reasons.h>. */
WEFT_API void weft_fail_event(weft_context *ctx, uint32_t event, const char *format, ...)
    WEFT_PRINTF(3);

/* Why an event failed, with the module's label; null if it has not. Borrowed from the batch. */
WEFT_API const char *weft_event_failure(const weft_context *ctx, uint32_t event);

/* `state_size` bytes of pinned host memory, zeroed for each batch and kept from hook to hook. */
WEFT_API void *weft_state(const weft_context *ctx);

/* `workspace_size` bytes of ordinary host memory, zeroed at first and kept from batch to batch. */
WEFT_API void *weft_workspace(const weft_context *ctx);

/* Memory that outlasts its batch, and its job. It counts against `options.device_memory`. */
typedef struct weft_kept weft_kept;

/* Adds `bytes` of the module's own kind of memory to `*kept`, which is null at first. `pointer` is
 * the address of a pointer to them. A table's arrays and scratch memory stay where they are.
 * Anything else is copied on the module's stream, and the pointer changed. */
WEFT_API weft_status weft_keep(weft_context *ctx, void *pointer, size_t bytes, weft_kept **kept);

/* From any thread, once the caller's own work on that memory is done. Accepts null. */
WEFT_API void weft_kept_release(weft_kept *kept);

/* Waiting, which holds no worker */

/* Calls `next` when the work on the module's stream is done and all its holds are released. From
 * `acquire`, a chain of any length runs before `produce`; from `produce`, after it. */
WEFT_API void weft_then(weft_context *ctx, weft_hook next);

/* A hold keeps the module's next hook, its consumers and the batch's memory waiting for work
 * outside the framework. It is counted: each take or retain needs one release. */
typedef struct weft_hold weft_hold;
WEFT_API weft_hold *weft_hold_take(weft_context *ctx);

/* From any thread. A failure, with that thread's weft_message(), becomes the module's. */
WEFT_API void weft_hold_retain(weft_hold *hold);
WEFT_API void weft_hold_release(weft_hold *hold, weft_status status);

/* Runs `work` on a worker thread, under a hold. It is not run if this call fails. An analyzer or
 * output gets its next batch when its last hook has returned, while such work may go on. */
WEFT_API weft_status weft_spawn(weft_context *ctx, weft_status (*work)(void *data), void *data);

#endif
