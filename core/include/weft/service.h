/* A service watches a job, and never changes its results. It has no inputs or outputs. Services
 * begin before the modules, in the order written, and end after them in reverse order.
 *
 * In between, `observe` hears of each hook, batch, copy and allocation. It is called from many
 * threads at once, so it needs atomics or a lock. Later releases may add kinds of signal and
 * activities, so it must ignore those that it does not know.
 *
 * Hooks: any.
 * Threads: that of the hook.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_SERVICE_H
#define WEFT_SERVICE_H

#include <weft/module.h>

/* What a signal tells. */
typedef enum weft_signal_kind {
  WEFT_SIGNAL_BEGIN,       /* an activity begins on this thread */
  WEFT_SIGNAL_END,         /* and ends on it; a copy may lie within a module's call */
  WEFT_SIGNAL_BATCH_BEGIN, /* a batch has been read, and its work begins */
  /* A batch has ended. Any weft_event that was recorded in its activities is done, but a stream may
   * still be busy for another batch. */
  WEFT_SIGNAL_BATCH_END,
  WEFT_SIGNAL_ALLOCATE, /* memory is taken for a module */
  WEFT_SIGNAL_RELEASE   /* and is given back */
} weft_signal_kind;

/* What begins or ends. */
typedef enum weft_activity {
  WEFT_READING,     /* the source's `read`, which comes before its batch begins */
  WEFT_LOADING,     /* the source's `load` */
  WEFT_CALLING,     /* one hook of a module on a batch */
  WEFT_WORKING,     /* what the module gave to weft_spawn() */
  WEFT_UPLOADING,   /* queueing the copy of one of the module's products to a device */
  WEFT_DOWNLOADING, /* the same, to the host */
  /* The same, for a copy without the events that a reader's filters reject. Since: 0.2. */
  WEFT_SELECTING
} weft_activity;

/* What `observe` gets, for that call alone. Signals of one slot never overlap, except those of
 * WEFT_WORKING. Those of no slot may. */
typedef struct weft_signal {
  weft_signal_kind kind;  /* what has happened */
  weft_activity activity; /* for WEFT_SIGNAL_BEGIN and WEFT_SIGNAL_END */
  uint32_t module;        /* its index for weft_module_at(); 0 in signals about a batch */
  uint32_t slot;          /* below the job's `slots`; equal to it for what outlasts batches */
  uint64_t batch;         /* counts from 0 in input order */
  uint32_t events;        /* how many it is about */
  weft_stream *stream;    /* that the activity queues work on; null if it is all on this thread */
  weft_device *device;    /* that has the memory; null for pinned host memory */
  uint64_t bytes;         /* of the memory */
} weft_signal;

/* A module that the job runs. */
typedef struct weft_module_view {
  const char *label, *type, *backend; /* its label, and the names of its type and backend */
  weft_kind kind;                     /* that of its type */
  bool on_device;                     /* it runs its device implementation, if only on `cpu` */
} weft_module_view;

/* The size of a job, and how far it has come. */
typedef struct weft_job_view {
  weft_backend *backend;               /* the job's */
  uint32_t modules, slots, threads;    /* how many it has */
  uint64_t events_read, events_failed; /* in the batches that are done so far */
  double fraction; /* the part of the input that those are; below 0 if unknown */
} weft_job_view;

/* Tells the size of the job, and how far it has come.
 * Hooks: any from `begin_job` on.
 * Pointers: the job owns the backend. */
WEFT_API weft_job_view weft_job_of(const weft_context *ctx);

/* Describes the module with this index, which is below the `modules` of weft_job_of(). For any
 * other index it gives zeros.
 * Hooks: any from `begin_job` on.
 * Pointers: the job owns the strings. */
WEFT_API weft_module_view weft_module_at(const weft_context *ctx, uint32_t module);

/* Chooses the devices of the job's backend to use, by their indices. The default is all. A shard
 * takes one of them. No device, an unknown one, or one that is named twice is WEFT_ERROR_CONFIG.
 * Hooks: `create`. */
WEFT_API weft_status weft_use_devices(weft_context *ctx, const uint32_t *indices, uint32_t count);

/* Gives the devices in use, from index 0, and null after the last.
 * Hooks: any from `begin_job` on.
 * Pointers: the job owns the device. */
WEFT_API weft_device *weft_device_at(const weft_context *ctx, uint32_t index);

/* Adds a figure to the job's report, as `group.label.name`.
 * Hooks: `end_job`; also `begin_job`, `begin_run` and `end_run`.
 * Pointers: the strings are copied. */
WEFT_API weft_status weft_measure(weft_context *ctx, const char *group, const char *label,
                                  const char *name, double value);

#endif
