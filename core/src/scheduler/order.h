/* The order is all that slots have to agree on: who reads, who may hold memory, whose turn it is at
 * each consumer, and when to stop. The scheduler owns it. Its lock guards all of it, and every call
 * is thread-safe. It knows a slot only by its index and its slot_state, never by its batch.
 *
 * A slot that cannot pass a gate gives up its worker, and is woken when it may try again. */
#ifndef WEFT_CORE_ORDER_H
#define WEFT_CORE_ORDER_H

#include "batch/mailbox.h"

typedef enum gate {
  GATE_NONE,
  GATE_READER, /* to call the source's `read` */
  GATE_OLDEST, /* all earlier batches have ended */
  GATE_MEMORY, /* to allocate for an attempt */
  GATE_TURN    /* to call a consumer */
} gate;

typedef enum gate_result {
  GATE_BLOCKED,
  GATE_PASSED,
  GATE_ABANDON, /* the job ends before this batch */
  GATE_YIELD    /* the oldest batch needs this one's memory */
} gate_result;

/* What GATE_MEMORY allows an attempt. */
typedef struct memory_permit {
  uint32_t most_events;
  bool exclusive; /* no other attempt runs meanwhile */
} memory_permit;

/* What the order knows of a slot. */
typedef struct slot_state {
  mailbox *mailbox;
  gate blocked_at;
  uint32_t consumer; /* whose turn it asked for last */
  bool awaits_call;  /* a type that limits its calls has refused it one */

  bool has_batch;
  uint64_t batch; /* its number */
  bool reading;
  bool can_unload;          /* it holds input that the source can load again */
  bool has_permit;          /* it has passed GATE_MEMORY */
  bool exclusive;           /* as its last permit said */
  bool committing;          /* its attempt has reached a consumer */
  bool was_in_device_fault; /* it had this batch when a device failed */
  char apart[64];           /* keeps the next slot off this cache line */
} slot_state;

typedef struct order {
  environment *env;
  lock lock;
  slot_state *slots;
  slot_state **blocked; /* those at a gate, in any order */
  uint32_t blocked_count;
  pthread_cond_t idle; /* signalled when the last slot retires */
  uint32_t working;    /* slots that have not retired */

  uint64_t next_batch;
  bool reading, input_ended;
  uint64_t *turns; /* by consumer: the batch that it gets next */
  uint32_t *calls; /* by `first_of_type`: how many are being made */

  _Atomic uint64_t stop_at; /* this batch and later ones are abandoned; may be read with no lock */
  bool broken;
  weft_error error;

  /* Short memory narrows the window, then the attempts; a streak of successes widens them again. */
  uint32_t permits;     /* that slots hold */
  uint32_t window;      /* only this many of the oldest batches may get one */
  uint32_t most_events; /* of an attempt */
  uint32_t streak;
  bool out_of_memory; /* the oldest batch was, and is to run alone */
  bool warned;
} order;

/* `self` is zeroed. Then give each slot_state its mailbox. Destroying also accepts a failure. */
weft_status order_init(order *self, environment *env);
void order_destroy(order *self);

/* For GATE_READER and GATE_OLDEST. */
gate_result order_try(order *self, uint32_t slot, gate at);
gate_result order_try_memory(order *self, uint32_t slot, memory_permit *permit);
gate_result order_try_turn(order *self, uint32_t slot, uint32_t consumer);

/* Around each call of a module whose type has `max_concurrent_calls`. If it is refused, the slot is
 * woken when such a call has ended. */
bool order_begin_call(order *self, uint32_t slot, const node *module);
void order_end_call(order *self, const node *module);

/* After GATE_READER: numbers the slot's batch. */
uint64_t order_begin_batch(order *self, uint32_t slot);

/* Lets the next slot read. */
void order_end_read(order *self, uint32_t slot, bool input_ended);

/* The slot has dropped what the source had loaded. */
void order_unloaded(order *self, uint32_t slot);

/* After GATE_TURN, when the consumer may have the next batch. */
void order_pass_turn(order *self, uint32_t slot);

/* After GATE_MEMORY, once the attempt's memory is free. */
void order_return_permit(order *self, uint32_t slot, bool committed);

/* After the slot ran out of memory with this many events. Returns whether there will be more for
 * its next try; if not, later attempts are made smaller. */
bool order_find_memory(order *self, uint32_t slot, uint32_t events);

/* Returns whether a device failed while the batch was in flight. */
bool order_end_batch(order *self, uint32_t slot);
void order_retire(order *self);

/* Both keep the calling thread's message, unless the job has ended for an earlier reason. The first
 * lets the batches before the slot's finish; the second abandons all. */
void order_stop(order *self, uint32_t slot, weft_status status);
void order_break(order *self, weft_status status);

/* For the job's own thread */

/* Returns whether all slots have retired, which it waits for this long. */
bool order_await_idle(order *self, double seconds);

typedef struct order_summary {
  weft_error error;
  bool broken, input_ended;
  bool hung;           /* a slot has not retired */
  bool hung_in_commit; /* and it may be inside a consumer */
} order_summary;

order_summary order_summarize(order *self);

#endif
