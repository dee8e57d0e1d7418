/* A service watches a job. Its `begin_job` comes before the modules', and its `end_job` after
 * theirs, in reverse order. In between, `observe` is called from many threads at once.
 * Later releases may add kinds of signal and activities, so it must ignore those it does not know.
 */
#ifndef WEFT_SERVICE_H
#define WEFT_SERVICE_H

#include <weft/module.h>

typedef enum weft_signal_kind {
  WEFT_SIGNAL_BEGIN, /* an activity begins on this thread */
  WEFT_SIGNAL_END,   /* and ends on it; a copy's may lie within a module's */
  WEFT_SIGNAL_BATCH_BEGIN,
  WEFT_SIGNAL_BATCH_END, /* events recorded in its activities are done; a stream may be shared */
  WEFT_SIGNAL_ALLOCATE,
  WEFT_SIGNAL_RELEASE
} weft_signal_kind;

typedef enum weft_activity {
  WEFT_READING,   /* the source's `read`; comes before its batch begins */
  WEFT_LOADING,   /* its `load` */
  WEFT_CALLING,   /* one hook of a module on a batch */
  WEFT_WORKING,   /* something that the module spawned */
  WEFT_UPLOADING, /* queueing the copy of a product of the module */
  WEFT_DOWNLOADING,
  WEFT_SELECTING /* the same for a copy without the events that a reader's filters reject */
} weft_activity;

/* Signals of one slot never overlap, except those of WEFT_WORKING. Those of no slot may. */
typedef struct weft_signal {
  weft_signal_kind kind;
  weft_activity activity;
  uint32_t module; /* its index for weft_module_at(); 0 in signals about a batch */
  uint32_t slot;   /* below weft_job_view.slots; equal to it for what outlasts batches */
  uint64_t batch;  /* counts from 0 in input order */
  uint32_t events;
  weft_stream *stream; /* that the activity queues work on; null if it is all on this thread */
  weft_device *device; /* of the memory; null for pinned host memory */
  uint64_t bytes;      /* of the memory */
} weft_signal;

/* A module that the job runs. The strings are borrowed from the job. */
typedef struct weft_module_view {
  const char *label, *type, *backend;
  weft_kind kind;
  bool on_device; /* it runs its device implementation, if only on `cpu` */
} weft_module_view;

typedef struct weft_job_view {
  weft_backend *backend; /* the job's, borrowed */
  uint32_t modules, slots, threads;
  uint64_t events_read, events_failed; /* whole batches that are done, so far */
  double fraction;                     /* of the input that they are; below 0 if unknown */
} weft_job_view;

WEFT_API weft_job_view weft_job_of(const weft_context *ctx);
WEFT_API weft_module_view weft_module_at(const weft_context *ctx, uint32_t module);

/* In `create`: the devices of the job's backend to use. The default is all; for a shard, one. */
WEFT_API weft_status weft_use_devices(weft_context *ctx, const uint32_t *indices, uint32_t count);

/* From `begin_job` on: the devices in use, and null after the last. */
WEFT_API weft_device *weft_device_at(const weft_context *ctx, uint32_t index);

/* In `end_job`: adds a figure to the job's report, as group.label.name. The strings are copied. */
WEFT_API weft_status weft_measure(weft_context *ctx, const char *group, const char *label,
                                  const char *name, double value);

#endif
