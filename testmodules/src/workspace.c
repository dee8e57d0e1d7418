#include "common.h"

#include <stdlib.h>

typedef struct {
  test_values_port input, values;
} planner;

/* Stands for a library's plan: part on the heap, which has to be freed, and part on the device. */
typedef struct {
  void *on_heap;
  test_values table;
} plan;

static weft_status create_workspace(weft_context *ctx) {
  plan *workspace = weft_workspace(ctx);
  uint64_t *constant;
  WEFT_TRY(weft_scratch(ctx, 1, &constant));
  WEFT_TRY(weft_fill(weft_stream_of(ctx), constant, 0, sizeof *constant));
  WEFT_TRY(weft_fill(weft_stream_of(ctx), constant, 100, 1));
  *workspace = (plan){.on_heap = malloc(1), .table = {.capacity = 1, .value = constant}};
  weft_log(ctx, WEFT_LOG_INFO, "made a workspace");
  return WEFT_OK;
}

static void destroy_workspace(void *workspace) {
  free(((plan *)workspace)->on_heap);
}

static weft_status produce(weft_context *ctx) {
  const planner *self = weft_self(ctx);
  const plan *workspace = weft_workspace(ctx);
  test_values in;
  test_values_out out;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  WEFT_TRY(weft_put_per_event(ctx, self->values, &out));
  return WEFT_LAUNCH(weft_stream_of(ctx), add_table, in.events, in, workspace->table, out);
}

const weft_module_type workspace_type = {
    .name = "test_workspace",
    .help = "Adds 100, which it keeps on the device in its workspace.",
    .size = sizeof(planner),
    .fields = (const weft_field[]){VALUES_IN(planner), VALUES_OUT(planner), {0}},
    .device.produce = produce,
    .workspace_size = sizeof(plan),
    .create_workspace = create_workspace,
    .destroy_workspace = destroy_workspace,
};
