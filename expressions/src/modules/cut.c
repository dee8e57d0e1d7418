#include "modules/module.h"

typedef struct {
  expression_module base;
  const weft_tree *where;
} cutter;

static void compile(void *module) {
  cutter *self = module;
  compiler *c = self->base.compiler;
  const syntax *at = expression_in(c, self->where, "where");
  const value truth = as_truth(c, evaluate(c, at), at);
  add_column(module, "pass", &truth, NULL, 1, at);
  declare_output(module, "decisions");
}

static weft_status create(weft_context *ctx) {
  return module_create(ctx, compile);
}

const weft_module_type cut_type = {
    .name = "cut",
    .help = "Passes the events for which an expression is true.",
    .kind = WEFT_FILTER,
    .size = sizeof(cutter),
    .fields =
        (const weft_field[]){WEFT_PARAM(cutter, where, "the expression, such as: len(Jet) >= 2"),
                             {0}},
    EXPRESSION_HOOKS,
    .host.produce = run_on_host,
    .device.produce = run_on_device,
};
