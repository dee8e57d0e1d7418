/* The table that a backend fills, and the objects that the common layer builds on it. */
#ifndef WEFT_BACKEND_H
#define WEFT_BACKEND_H

#include <pthread.h>
#include <stdatomic.h>
#include <weft/internal/basics.h>
#include <weft/internal/busy_lock.h>
#include <weft/memory.h>

#include "brief_lock.h"
#include "work.h"

typedef struct notifier notifier;
typedef struct recording recording;

/* An optional entry that is null has nothing to do. All but the first three are thread-safe. */
typedef struct backend_ops {
  const char *name;
  bool synchronous; /* work is done when `submit` returns, and a device's memory is the host's */

  /* Sets `device_count`, and `state` if it likes. `close` follows even if it fails. */
  weft_status (*open)(weft_backend *backend);
  void (*close)(weft_backend *backend);      /* optional */
  weft_status (*claim)(weft_device *device); /* optional */
  weft_status (*query)(weft_device *device, weft_device_properties *properties);
  weft_status (*set_limit)(weft_device *device, weft_limit limit, size_t *bytes); /* optional */
  int (*ordinal)(const weft_device *device);                                      /* optional */
  weft_status (*use)(const weft_device *device);                                  /* optional */
  void (*finish)(weft_device *device); /* optional: waits for other libraries' work too */

  weft_status (*submit)(weft_stream *stream, const work *item);

  /* Optional, on a synchronous backend. Creating sets `native`. */
  weft_status (*stream_create)(weft_stream *stream);
  void (*stream_destroy)(weft_stream *stream);
  bool (*stream_is_idle)(weft_stream *stream);
  void (*stream_drain)(weft_stream *stream); /* a last resort: waits, whatever has failed */
  weft_status (*event_create)(weft_event *event);
  void (*event_destroy)(weft_event *event);
  weft_status (*event_query)(weft_event *event, bool *done);
  weft_status (*event_finish)(weft_event *event); /* even if it fails, the work is over */
  weft_status (*event_seconds)(weft_event *start, weft_event *end, double *seconds);

  /* Optional: turns the work of a stream, and of those that wait for it, into a native graph. */
  weft_status (*capture_begin)(weft_stream *origin);
  weft_status (*capture_end)(weft_stream *origin, void **graph);
  weft_status (*graph_launch)(void *graph, weft_stream *stream);
  void (*graph_destroy)(void *graph);

  /* A null `device` stands for pinned host memory. */
  weft_status (*allocate)(weft_backend *backend, weft_device *device, size_t bytes, void **memory);
  void (*release)(weft_backend *backend, weft_device *device, void *memory, size_t bytes);

  /* Optional, for a checker: may refuse any weft_alloc, and spoils a block that changes hands,
   * behind the stream's work or, with no stream, at once. */
  weft_status (*admit_allocation)(weft_backend *backend);
  void (*poison)(weft_backend *backend, weft_stream *stream, void *memory, size_t bytes);
} backend_ops;

extern const backend_ops cpu_ops, cuda_ops, sim_ops;

struct weft_backend {
  const backend_ops *ops;
  weft_backend_options options;
  bool unclaimed; /* `open` must touch no device */
  void *state;
  uint32_t device_count;
  weft_device *devices;
  weft_allocator *pinned;
  notifier *notifier;
  atomic_uint other_owners;       /* besides the one who opened it */
  _Atomic uint64_t calls, tokens; /* how many have been numbered */
};

/* A blocking event puts the thread that waits for it to sleep, and costs more than a plain one. */
typedef enum event_kind { EVENT_PLAIN, EVENT_TIMED, EVENT_BLOCKING, EVENT_KINDS } event_kind;

/* Streams and events live until the backend closes, so a token may name a destroyed stream. */
struct weft_device {
  weft_backend *backend;
  uint32_t index;
  weft_allocator *allocator;
  _Atomic uint64_t to_device, to_host;

  brief_lock lock; /* guards the lists */
  weft_stream *streams, *cached_streams, *last_cached_stream, *private_streams;
  weft_event *events, *cached_events[EVENT_KINDS];
};

struct weft_stream {
  weft_device *device;
  const backend_ops *ops;
  void *native;
  recording *recording; /* if its work is noted instead of run */
  weft_stream *next, *next_cached;
  struct notice *notices, *last_notice; /* the notifier's */
};

struct weft_event {
  weft_device *device;
  event_kind kind;
  void *native;
  atomic_bool recorded;           /* since it left the cache */
  _Atomic(recording *) recording; /* of the stream that it was last recorded on */
  atomic_uint owners;
  _Atomic double seconds; /* when a timed record was reached, on a backend that runs on the host */
  weft_event *next, *next_cached;
};

weft_status stream_submit(weft_stream *stream, const work *item);
weft_status stream_check_waitable(const weft_stream *stream);
bool ranges_overlap(const void *a, const void *b, size_t bytes);
void stream_count_traffic(const weft_stream *stream, const work *item);

/* Streams for recordings have a cache of their own. A token may record an event on any stream that
 * it has ever been given, and that must not end up in a recording. */
weft_status stream_create_private(weft_device *device, weft_stream **stream);
void stream_destroy_private(weft_stream *stream);

void streams_drain(weft_device *device);
void streams_close(weft_device *device);

/* Records a new event. If that fails, the stream's work is over when this returns. */
weft_status stream_mark_or_drain(weft_stream *stream, event_kind kind, weft_event **event);

weft_status event_create(weft_device *device, event_kind kind, weft_event **event);

/* Adds an owner, who must call weft_event_destroy too. Accepts null. */
weft_event *event_share(weft_event *event);

/* An event orders work within one recording, or outside all, which a null `where` stands for. */
weft_status event_check_recording(const weft_event *event, const recording *where);
void events_close(weft_device *device);

weft_status allocator_create(weft_backend *backend, weft_device *device, weft_allocator **created);
void allocator_destroy(weft_allocator *allocator);

weft_status notifier_create(notifier **created);

/* Delivers the notices that are still due. */
void notifier_destroy(notifier *self);

/* For the backends that run on the host. */
void host_describe(weft_device_properties *properties);
weft_status host_event_seconds(weft_event *start, weft_event *end, double *seconds);

enum { BLOCK_ALIGNMENT = 256, LARGE_HOST_BLOCK = 4 << 20 };

/* Memory for free(). A large block lies on huge pages, if the system has them. */
weft_status host_allocate(size_t bytes, void **memory);

#endif
