#include <weft/output.h>

typedef struct {
  weft_products products;
  bool to_host;
} discard;

static weft_status create(weft_context *ctx) {
  const discard *self = weft_self(ctx);
  if (!self->to_host) weft_leave_in_place(ctx);
  return WEFT_OK;
}

const weft_module_type discard_type = {
    .name = "discard",
    .help = "Has its products computed, waits for them and keeps nothing.",
    .kind = WEFT_WRITER,
    .any_columns = true,
    .size = sizeof(discard),
    .fields =
        (const weft_field[]){
            WEFT_PRODUCTS(discard, products, "what to compute"),
            WEFT_PARAM(discard, to_host, "also copy them to the host", .fallback = "false"),
            {0},
        },
    .create = create,
    .stateless = true,
};
