/* Carrying out a plan for one batch. */
#ifndef WEFT_EXPRESSIONS_RUN_H
#define WEFT_EXPRESSIONS_RUN_H

#include "plan/plan.h"

#include <weft/module.h>

/* All that running needs of a module. It begins the module's struct. */
typedef struct runnable {
  plan plan;
  weft_port *output;
  const input *like;     /* whose rows the output has; or null */
  const char **failures; /* the text for each code of an error, from 1 */
  uint32_t failure_count;
} runnable;

/* The module's weft_state(). */
typedef struct run_state {
  uint32_t next_step;
  bool on_host;
  const weft_table **inputs;
  weft_table *output;
  struct bound_array {
    void *items;
    uint32_t size;
    bool bound;
  } * arrays;
  instances *levels;
  uint64_t total;          /* of the level that was last counted */
  const instruction *fill; /* the pass that is left for `consume` */
} run_state;

/* Hooks that take all steps, but for filling a histogram. */
weft_status run_on_host(weft_context *ctx);
weft_status run_on_device(weft_context *ctx);

/* The hook that does that. */
weft_status run_fill(weft_context *ctx);

/* arrays.c: finds or allocates one of the plan's arrays, on first use. 0 gives null. */
weft_status bind_array(weft_context *ctx, uint32_t number, struct bound_array *found);

/* Frees those that no later step uses. A batch then stays in the cache with more events. */
weft_status free_arrays(weft_context *ctx, const step *done);

#endif
