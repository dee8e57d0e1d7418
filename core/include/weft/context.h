/* What a module can ask of Weft in its hooks. A hook is a function of a module that Weft calls. It
 * gets a context, which is valid for that call alone, and only on that thread.
 *
 * A batch hook is `acquire`, `produce`, `consume` or `prepare` when it is called on a batch of
 * events, or a hook that weft_then() adds. `each_event`, `read` and `load` are named apart.
 *
 * A call in a hook that it does not suit returns WEFT_ERROR_MISUSE. If it returns no status, then
 * the hook fails in that way, or the call gives zeros.
 *
 * Hooks: any.
 * Threads: that of the hook.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_CONTEXT_H
#define WEFT_CONTEXT_H

#include <weft/events.h>
#include <weft/log.h>
#include <weft/stream.h>

/* Stands for one call of one hook. Do not keep it, or pass it to another thread. */
typedef struct weft_context weft_context;

/* A function of a module that Weft calls. It fails with `return weft_fail(...)`, and Weft adds the
 * module's label and the events to the message. weft_kind says what follows a failure. */
typedef weft_status (*weft_hook)(weft_context *ctx);

/* The module and its job */

/* Gives the module's struct, with its fields filled in. Hooks that run on many batches at once,
 * such as those of producers and filters, must not change it.
 * Pointers: the job owns the struct, which lasts until `destroy` has returned. */
WEFT_API void *weft_self(const weft_context *ctx);

/* Gives the member `data` of the module's type.
 * Pointers: it belongs to whoever registered the type. */
WEFT_API void *weft_type_data(const weft_context *ctx);

/* Gives the module's label, which is its key in the configuration.
 * Pointers: the job owns the text. */
WEFT_API const char *weft_label(const weft_context *ctx);

/* Like weft_label(), but the copy of a module that `--validate` runs gets the label of its
 * original. Use it for what must be equal in both, such as a seed.
 * Pointers: the job owns the text. Since: 0.2. */
WEFT_API const char *weft_original_label(const weft_context *ctx);

/* Tells whether the field with this name has a value, from the configuration or from its default.
 * So it is false only for an optional field that was left out. An unknown name fails the hook. */
WEFT_API bool weft_given(weft_context *ctx, const char *parameter);

/* Logs a message under the module's label, formatted as by printf(). After ten messages of a level,
 * only one a second gets through, and the job says at its end how many did not. */
WEFT_API void weft_log(weft_context *ctx, weft_log_level level, const char *format, ...)
    WEFT_PRINTF(3);

/* Logs a warning about the job's results, such as an input that looks incomplete. Outputs also
 * store it with the file's provenance. Equal texts count once, and a job keeps at most 100.
 * Since: 0.2. */
WEFT_API void weft_record_warning(weft_context *ctx, const char *format, ...) WEFT_PRINTF(2);

/* Gives the stream on which the module queues its kernels and copies. Its inputs are ready for work
 * on that stream. For a host module, and outside a batch, it is a stream of the `cpu` backend. A
 * module should never block on it: see weft_then().
 * Pointers: the job owns the stream. Another batch may get another. */
WEFT_API weft_stream *weft_stream_of(const weft_context *ctx);

/* Allocates `count` elements with undefined contents, and stores their address in `*pointer`. They
 * are in the module's own memory, so on the device for a device implementation.
 *
 *   uint32_t *totals;
 *   WEFT_TRY(weft_scratch(ctx, events, &totals));
 *
 * If memory is short it returns WEFT_ERROR_MEMORY, and Weft runs a producer again later. An
 * analyzer cannot be run again, so then the job stops: it should keep large arrays in its
 * workspace.
 *
 * Hooks: any but `tick`.
 * Pointers: Weft frees the memory. In a batch it lasts until all the batch's streams and holds are
 *   done, or until weft_free_scratch(). In `create_workspace` it lasts as long as the workspace, in
 *   conditions as long as their tables, and otherwise until the job is destroyed. */
#define weft_scratch(ctx, count, pointer)                                                          \
  weft_allocate(ctx, false, (size_t)(count), sizeof **(pointer), pointer)

/* Like weft_scratch(), but always gives host memory. It is pinned, so copies to and from it are
 * fast and do not block.
 * Hooks: any but `tick`.
 * Pointers: as for weft_scratch(). */
#define weft_host_scratch(ctx, count, pointer)                                                     \
  weft_allocate(ctx, true, (size_t)(count), sizeof **(pointer), pointer)

/* weft_scratch(), or with `host` weft_host_scratch(), as a function. The elements have `size` bytes
 * each, and `pointer` is the address of a pointer.
 * Hooks: any but `tick`.
 * Pointers: as for weft_scratch(). Since: 0.2. */
WEFT_API weft_status weft_allocate(weft_context *ctx, bool host, size_t count, size_t size,
                                   void *pointer);

/* Frees scratch memory before the batch ends, so that the next array can have it while it is in the
 * processor's cache. No module has to. Work that was queued before may still use it, so a module
 * that runs on `sim` or `cuda` gains nothing.
 * Hooks: `each_event`, and batch hooks.
 * Pointers: `memory` is what weft_scratch() or weft_host_scratch() gave this module for this batch.
 *   No table may borrow it, no spawned work may still use it, and nothing may use it afterwards.
 *   Since: 0.2. */
WEFT_API weft_status weft_free_scratch(weft_context *ctx, const void *memory);

/* Has `destroy(object)` called when scratch memory that is taken now would be freed, whether the
 * batch succeeds or not. If this call fails, `destroy` has been called already.
 * Hooks: any but `tick`.
 * Threads: that of the hook; `destroy` is called on any.
 * Pointers: Weft owns `object` from this call on. Since: 0.2. */
WEFT_API weft_status weft_defer(weft_context *ctx, void (*destroy)(void *object), void *object);

/* Gives the run of the batch; all its events have the same. In `begin_run` and `end_run` it is the
 * run that begins or ends, and in conditions that choose their intervals the run that needs
 * them. */
WEFT_API uint32_t weft_run_of(const weft_context *ctx);

/* Gives the luminosity block of the batch's first event, or the block that conditions are called
 * for. All events of a batch have the same block only if the job has conditions or accumulators
 * that go by blocks. Since: 0.2. */
WEFT_API uint32_t weft_lumi_of(const weft_context *ctx);

/* Names a luminosity block. Since: 0.2. */
typedef struct weft_lumi_id {
  uint32_t run, lumi; /* the run's number, and the block's within it */
} weft_lumi_id;

/* Says that the tables of this call hold for the blocks from `first` to `last`, both included. The
 * present block must be among them. Without this call the tables hold for that block alone.
 * Hooks: `produce` of conditions whose type sets `chooses_intervals`. Since: 0.2. */
WEFT_API weft_status weft_set_interval(weft_context *ctx, weft_lumi_id first, weft_lumi_id last);

/* How a job has ended. */
typedef enum weft_outcome {
  WEFT_FINISHED, /* all events are done, or the job is still going */
  WEFT_DRAINED,  /* it stopped early, and all analyzers and outputs saw the same events */
  WEFT_BROKEN    /* it stopped early with no such promise, and has no results */
} weft_outcome;

/* Tells `end_job` how the job has ended. In a batch it gives WEFT_FINISHED. */
WEFT_API weft_outcome weft_outcome_of(const weft_context *ctx);

/* Setting up */

/* Names a file that the module will write. It returns WEFT_ERROR_CONFIG if the job reads that file
 * or another module writes it, even by another path. It does not create or change the file.
 * Hooks: `create`. Since: 0.2. */
WEFT_API weft_status weft_will_write(weft_context *ctx, const char *path);

/* Adds a line to what `weft check` prints, such as a choice that the module has made.
 * Hooks: `create` and `prune`. Since: 0.2. */
WEFT_API void weft_remark(weft_context *ctx, const char *format, ...) WEFT_PRINTF(2);

/* The batch
 *
 * Hooks: batch hooks, `each_event`, `read` and `load`. */

/* Gives the batch's events, in host memory. In `each_event` that is one event, and in `read` those
 * added so far.
 * Pointers: the batch owns the arrays. */
WEFT_API weft_events weft_events_of(const weft_context *ctx);

/* Like weft_events_of(), but `ids` is null. It is quicker, since Weft need not write the ids out.
 * Pointers: the batch owns the array. Since: 0.2. */
WEFT_API weft_events weft_events_without_ids(const weft_context *ctx);

/* Like weft_events_of(), but the arrays are in the module's own memory, to pass to a kernel. That
 * may take memory. If `consume` needs them, call this in `prepare` first, where a lack of memory
 * does not end the job.
 * Pointers: the batch owns the arrays. */
WEFT_API weft_status weft_get_events(weft_context *ctx, weft_events *events);

/* Fails the event with this index in the batch, and lets the module go on with the others. The
 * message is formatted as by printf(). The event's offsets and lists must still be valid, if only
 * empty. Later modules see it as not passed. Then the job stops, or with `on_error: skip` lists the
 * event under `/failed`. A kernel uses <weft/reasons.h> instead.
 * Hooks: `read`, `load`, the batch hooks and `each_event` of sources, producers and filters, and an
 *   analyzer's `prepare`. */
WEFT_API void weft_fail_event(weft_context *ctx, uint32_t event, const char *format, ...)
    WEFT_PRINTF(3);

/* Tells why the event with this index has failed, with the label of the module that failed it.
 * Gives null if it has not.
 * Pointers: the batch owns the text. */
WEFT_API const char *weft_event_failure(const weft_context *ctx, uint32_t event);

/* Gives the type's `state_size` bytes, which carry values from one hook of a batch to the next.
 * They are zeroed for each batch. They are pinned host memory, so a copy from a device can land
 * there.
 * Pointers: the batch owns the memory. It is null if `state_size` is 0. */
WEFT_API void *weft_state(const weft_context *ctx);

/* Gives the type's `workspace_size` bytes of ordinary host memory, for something costly that is
 * kept from batch to batch, such as a cuFFT plan. They are zeroed at first. Each slot has its own,
 * so they need no lock. Weft may destroy them and start anew when memory is short, so results must
 * not depend on them.
 * Hooks: `create_workspace`, batch hooks and `each_event`.
 * Pointers: the job owns the memory. */
WEFT_API void *weft_workspace(const weft_context *ctx);

/* Memory that outlasts its batch, and even its job. It counts against `options.device_memory`.
 * Since: 0.2. */
typedef struct weft_kept weft_kept;

/* Keeps `bytes` of the module's own kind of memory beyond the batch, and adds them to `*kept`,
 * which must be null at first. `pointer` is the address of a pointer to them. A table's arrays and
 * scratch memory stay where they are. Anything else is copied on the module's stream, and the
 * pointer is changed to the copy.
 * Hooks: batch hooks and `each_event`.
 * Pointers: the caller owns `*kept`, and gives it to weft_kept_release(). Since: 0.2. */
WEFT_API weft_status weft_keep(weft_context *ctx, void *pointer, size_t bytes, weft_kept **kept);

/* Gives back all that weft_keep() has added to `kept`. The caller's own work on that memory must be
 * done. Accepts null.
 * Hooks: any, or outside a job.
 * Threads: any.
 * Pointers: frees `kept`. Since: 0.2. */
WEFT_API void weft_kept_release(weft_kept *kept);

/* Waiting
 *
 * A module never blocks. To use a device's result on the host, it ends its hook, and Weft calls the
 * next one when the queued work is done. Meanwhile the thread works on other batches.
 *
 * Hooks: batch hooks. */

/* Has `next` called when the work on the module's stream is done and all its holds are released. A
 * hook may call this once. A chain of such hooks may have any length, or loop. One that begins in
 * `acquire` runs before `produce`, and one that begins in `produce` runs after it. */
WEFT_API void weft_then(weft_context *ctx, weft_hook next);

/* Stands for work outside Weft. Until it is released, the module's next hook waits, as do the
 * readers of its products, and the batch's memory stays. Each take or retain needs one release. */
typedef struct weft_hold weft_hold;

/* Takes the module's hold on this batch.
 * Pointers: the batch owns the hold, which is valid until its last release. */
WEFT_API weft_hold *weft_hold_take(weft_context *ctx);

/* Counts once more a hold that the caller has taken and not yet released.
 * Hooks: any, or outside a hook.
 * Threads: any. */
WEFT_API void weft_hold_retain(weft_hold *hold);

/* Releases a hold once. If `status` is a failure, the module fails with it, and with the calling
 * thread's weft_message().
 * Hooks: any, or outside a hook.
 * Threads: any.
 * Pointers: the hold must not be used after the caller's last release. */
WEFT_API void weft_hold_release(weft_hold *hold, weft_status status);

/* Runs `work(data)` on one of the job's threads, under a hold. Its failure becomes the module's. It
 * is not run if this call fails. An analyzer or output gets its next batch as soon as its last hook
 * has returned, so such work may overlap with that batch.
 * Pointers: `data` is borrowed until `work` has returned. */
WEFT_API weft_status weft_spawn(weft_context *ctx, weft_status (*work)(void *data), void *data);

#endif
