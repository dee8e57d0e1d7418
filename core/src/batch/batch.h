/* A batch is consecutive events of one run, with the tables that the source put for them. They stay
 * until all are done, so that any part can be run again. A slot owns one, and fills it again and
 * again. Only the worker that runs the slot touches it, so it has no lock. */
#ifndef WEFT_CORE_BATCH_H
#define WEFT_CORE_BATCH_H

#include <weft/source.h>

#include "batch/product_instance.h"
#include "environment/environment.h"

/* Events whose positions rise by 1. It ends where the next begins. */
typedef struct batch_range {
  uint32_t index; /* of its first event */
  bool counts_up; /* its ids follow from `first`, and are written only when they are needed */
  uint64_t position;
  weft_event_id first;
} batch_range;

typedef struct batch {
  const environment *env;
  uint64_t number;       /* from 0, in input order */
  uint64_t bytes;        /* as the source tells them */
  uint32_t run, lumi;    /* of its first event */
  uint32_t count, limit; /* of events */
  uint32_t failed_count;

  /* The job wants the events between these two, or under `options.events` the chosen ones. */
  uint32_t wanted_begin, wanted_end;
  bool has_chosen;

  /* By event. These grow, and are kept for the next batch. */
  uint32_t capacity;
  weft_event_id *ids; /* read them through batch_ids() or batch_id() */
  uint8_t *chosen;
  uint8_t *alive;        /* 0 for an event that has failed; all 1 in an empty batch */
  uint8_t *ones;         /* the flags of every module that gets all events */
  const char **failures; /* valid where `alive` is 0 */

  batch_range *ranges;
  uint32_t range_count, range_capacity;
  uint32_t ranges_written; /* all ids of these are in `ids` */
  bool ids_are_read;       /* as they were for this batch or an earlier one */

  struct payload **payloads; /* of the graph's varying conditions; null where none covers it */
  scope conditions;          /* uses those. It is apart, since they stay if the input is dropped. */

  scope memory;
  product_instance *products; /* by product index */
  void *state;                /* the source's weft_state() */
} batch;

/* Consecutive events, for messages. */
typedef struct event_span {
  uint32_t count;
  weft_event_id first, last;
} event_span;

/* `self` is zeroed. Destroying also accepts a failure. */
weft_status batch_init(batch *self, environment *env, uint32_t slot);
void batch_destroy(batch *self);

/* Frees its tables, and leaves it with no events. */
void batch_clear(batch *self);

/* Appends the first `count` of the events. */
weft_status batch_add(batch *self, const weft_source_range *events, uint32_t count);

const weft_event_id *batch_ids(batch *self);
weft_event_id batch_id(const batch *self, uint32_t event);
event_span batch_span(const batch *self, uint32_t begin, uint32_t end);
uint64_t batch_position(const batch *self, uint32_t event);

/* The first event whose position is not below this one; `count` if there is none. */
uint32_t batch_find_position(const batch *self, uint64_t position);

static inline bool batch_wants(const batch *self, uint32_t event) {
  return event >= self->wanted_begin && (!self->has_chosen || self->chosen[event]);
}

/* The first failure of an event is the one that stays. */
void batch_fail_event(batch *self, uint32_t event, const node *by, const char *cause);
uint32_t batch_count_failed(const batch *self, uint32_t begin, uint32_t end);

/* A WEFT_SIGNAL_BEGIN about all its events. `module` may be null. */
weft_signal batch_signal(const batch *self, weft_activity activity, const node *module);

static inline uint64_t range_position(const weft_source_range *events, uint64_t index) {
  return events->positions ? events->positions[index] : events->position + index;
}

static inline weft_event_id range_id(const weft_source_range *events, uint64_t index) {
  if (events->ids) return events->ids[index];
  weft_event_id id = events->first;
  id.event += index;
  return id;
}

#endif
