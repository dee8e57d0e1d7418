/* All that slots have to agree on: who reads, who may hold memory, who commits, and when to stop.
 * A slot that cannot pass a gate gives up its worker, and is woken when it may try again.
 * Every function here is thread-safe. */
#ifndef WEFT_CORE_ORDER_H
#define WEFT_CORE_ORDER_H

#include <pthread.h>
#include <stdatomic.h>
#include <weft/job.h>

struct slot;
struct node;

typedef enum gate {
  GATE_NONE,
  GATE_READER, /* to call the source's `read` */
  GATE_OLDEST, /* all earlier batches are done */
  GATE_ROOM,   /* to allocate for an attempt */
  GATE_TURN    /* to call the slot's next analyzer or output */
} gate;

typedef enum verdict {
  BLOCKED,
  PASSED,
  ABANDON, /* the job ends before this batch */
  YIELD    /* the oldest batch needs this one's memory */
} verdict;

/* A slot's part of the order, under its lock. */
typedef struct standing {
  gate blocked_at;
  bool active; /* it has a batch, whose number and ids are fixed meanwhile */
  bool reading, committing;
  uint32_t range; /* the most events that this attempt may have */
  bool alone;     /* no other batch holds memory during this attempt */
} standing;

typedef struct order {
  pthread_mutex_t lock;
  pthread_cond_t idle; /* signalled when the last slot retires */
  uint32_t working;    /* slots that have not retired */
  uint64_t next_batch;
  bool reading, input_ended;

  _Atomic uint64_t stop_at; /* this batch and later ones are abandoned; 0 once broken */
  bool broken;
  weft_error error;
  char *in_flight;

  /* Short memory narrows the window, then the range; a streak of successes widens them again. */
  uint32_t holders, committers;
  uint32_t window; /* only this many of the oldest batches may hold memory */
  uint32_t range;  /* the most events of an attempt */
  uint32_t streak;
  bool starved, warned;

  uint64_t events_read, events_failed, position;
} order;

void order_init(order *self);
void order_destroy(order *self);

verdict order_try(struct slot *self, gate at);

/* After GATE_READER: numbers the slot's batch, and lets the next slot read. */
void order_number(struct slot *self);
void order_end_read(struct slot *self, bool input_ended);

/* After GATE_TURN, once the batch's last events have been through this analyzer or output. */
void order_pass_turn(struct slot *self, struct node *committer);

/* After GATE_ROOM, once the attempt's memory is free. */
void order_leave_room(struct slot *self, uint32_t committed, uint32_t failed);

/* After an attempt ran out of memory. Returns whether there will be more for the next one; if not,
 * later attempts are made smaller than its `events`. */
bool order_make_room(struct slot *self, uint32_t events);

/* Whether an older batch of another run is in flight, and may yet need its conditions. */
bool order_awaits_other_run(struct slot *self);

void order_end_batch(struct slot *self);
void order_retire(struct slot *self);

/* Both keep the calling thread's message, unless the job has ended for an earlier reason. The first
 * lets the batches before the slot's finish; the second abandons all. */
void order_stop(struct slot *self, weft_status status);
void order_break(weft_job *job, weft_status status);

#endif
