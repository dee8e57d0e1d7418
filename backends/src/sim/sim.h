/* The `sim` backend: a GPU's semantics on a CPU, as unforgiving as they may legally be. */
#ifndef WEFT_SIM_H
#define WEFT_SIM_H

#include "../backend.h"

typedef struct sim_stream sim_stream;

/* A place in a stream: reached when that many of its steps are complete. */
typedef struct sim_place {
  sim_stream *stream;
  uint64_t position;
} sim_place;

typedef struct sim_step {
  work item;
  bool poisons;    /* instead of `item`: spoils `item.bytes` at `item.to` */
  sim_place after; /* of a wait */
  uint64_t number; /* in the order of submission over all streams */
  uint64_t seed;
  struct sim_step *next;
  max_align_t payload[]; /* a kernel's arguments, or the bytes of a copy from pageable memory */
} sim_step;

struct sim_stream {
  uint32_t device, index;
  sim_step *first, *last; /* the first stays here while it runs */
  uint64_t submitted, completed;
  uint64_t asked; /* the furthest position that a query has been told to wait for */
  bool running;
  sim_stream *next;
};

typedef struct sim_device {
  uint64_t used;
  const char *lost; /* why: its own `failure`, or that of a device that it waited for */
  char failure[256];
} sim_device;

typedef struct sim_region {
  char *start;
  size_t bytes;
  const weft_device *device; /* null for pinned memory */
} sim_region;

typedef struct sim {
  weft_backend *backend;
  int poison_file;
  pthread_mutex_t lock; /* guards all below, and the streams and events */
  pthread_cond_t progress;
  uint64_t random, steps;
  sim_device *devices;
  sim_stream *streams;
  uint32_t stream_count;
  sim_region *regions; /* sorted by address */
  size_t region_count;
} sim;

/* queue.c. These need the lock, and the last two may drop it for a while. */
void sim_enqueue(sim *self, sim_stream *stream, sim_step *step);
void sim_run_until(sim *self, sim_place place);
bool sim_has_reached(sim *self, sim_place place);

/* memory.c */
void sim_memory_open(sim *self);
void sim_memory_close(sim *self);
weft_status sim_allocate(weft_backend *backend, weft_device *device, size_t bytes, void **memory);
void sim_release(weft_backend *backend, weft_device *device, void *memory, size_t bytes);
void sim_poison_now(const sim *self, void *memory, size_t bytes);

/* These two need the lock. */
weft_status sim_check_pointers(const sim *self, const weft_device *device, const work *item);
bool sim_is_pinned(const sim *self, const void *pointer);

#endif
