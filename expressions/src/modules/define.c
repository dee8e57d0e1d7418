#include "modules/module.h"

typedef struct {
  expression_module base;
  const weft_tree *columns;
} definer;

static void compile(void *module) {
  add_named_columns(module, ((const definer *)module)->columns);
  declare_output(module, "row");
}

static weft_status create(weft_context *ctx) {
  return module_create(ctx, compile);
}

const weft_module_type define_type = {
    .name = "define",
    .help = "Computes columns with one value for each event.",
    .size = sizeof(definer),
    .fields = (const weft_field[]){WEFT_PARAM(definer, columns,
                                              "a map of names to expressions, each of which may "
                                              "use those before it; the result is LABEL.row"),
                                   {0}},
    EXPRESSION_HOOKS,
    .host.produce = run_on_host,
    .device.produce = run_on_device,
};
