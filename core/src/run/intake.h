/* Which events enter the job, and in which batches. Only the slot that reads touches this. */
#ifndef WEFT_CORE_INTAKE_H
#define WEFT_CORE_INTAKE_H

#include "memory/holding.h"

typedef struct intake {
  uint64_t first, end; /* the positions of this shard; `end` is UINT64_MAX if unknown */
  uint64_t start;      /* events before this position are dropped */
  uint64_t limit;      /* and those from this one on are not taken */
  uint64_t next;       /* one past the last position; a source that cannot seek is there */
  uint64_t taken;      /* towards max_events */
  bool ended;
  bool has_run_hooks, in_run;
  uint32_t run;
} intake;

/* Events as the source delivered them. They stay until all are done, so any part can run again. */
typedef struct batch {
  uint64_t number, bytes;
  uint32_t count, room;
  uint32_t wanted_end; /* one past the last event that the job wants */
  weft_event_id *ids;
  uint64_t *positions;
  const char **failures;
  uint8_t *alive; /* 0 where there is a failure */
  scope memory;
  holding *products; /* by product index */
  void *state;
} batch;

struct slot;

/* Finds the shard's range, and moves the source to `start` within it. */
weft_status intake_begin(weft_job *job, weft_progress start);

/* Reads until the slot's batch has events that the job wants, or the input ends. */
weft_status intake_read(struct slot *self);

/* Runs the source's `load`, and checks its tables. */
weft_status intake_load(struct slot *self);

bool intake_wants(const weft_job *job, const batch *from, uint32_t event);

/* The first failure of an event is the one that stays. */
void batch_fail_event(batch *self, uint32_t event, const node *by, const char *cause);

void batch_clear(const weft_job *job, batch *self);
void batch_destroy(batch *self);

#endif
