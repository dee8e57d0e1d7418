/* What a slot keeps from batch to batch, and lends to its attempts: its mailbox, streams, tokens
 * and workspaces. The slot owns them. Apart from the mailbox they have no lock: another slot drops
 * the workspaces only during an exclusive attempt, when this one has none. */
#ifndef WEFT_CORE_SLOT_RESOURCES_H
#define WEFT_CORE_SLOT_RESOURCES_H

#include <weft/token.h>

#include "batch/slot_stream.h"
#include "store/store.h"

typedef struct module_resources {
  weft_token *token; /* stands for all its outputs on its device; null on the host */
  void *workspace;   /* null until it is set up */
  scope workspace_memory;
} module_resources;

typedef struct slot_resources {
  environment *env;
  store *store;
  uint32_t index; /* of the slot */
  mailbox mailbox;
  slot_stream *streams;      /* as the graph numbers them */
  module_resources *modules; /* by step_index */
  weft_token **uploads;      /* by product index and memory space; made when first needed */
} slot_resources;

#define FOR_EACH_STREAM(it, of)                                                                    \
  for (slot_stream *it = (of)->streams; it != (of)->streams + (of)->env->graph->stream_count; it++)

/* `self` is zeroed. `first_on_device` gives, for each space, the slot that has made the device's
 * shared stream, which may be this one. Destroying also accepts a failure. */
weft_status resources_init(slot_resources *self, store *products, uint32_t index,
                           const slot_resources *const first_on_device[SPACE_COUNT],
                           void (*run)(weft_pool_task *task));
void resources_destroy(slot_resources *self);

void resources_drop_workspaces(slot_resources *self);

#endif
