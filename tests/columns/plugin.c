#include "types.h"

#include <stdio.h>

typedef struct {
  weft_port *table;
  weft_products products;
} old_output;

static weft_status list_products(weft_context *ctx) {
  const old_output *self = weft_self(ctx);
  for (uint32_t i = 0; i < self->products.count; i++) {
    const weft_product *product = &self->products.items[i];
    printf("%s %s\n", product->name, weft_type_name(product->schema->columns[0].type));
  }
  return WEFT_OK;
}

static const weft_module_type old_output_type = {
    .name = "old_output",
    .help = "Knows only numbers, and prints the type of each product's first column.",
    .kind = WEFT_WRITER,
    .size = sizeof(old_output),
    .fields = (const weft_field[]){WEFT_ANY_INPUT(old_output, table, "any", .optional = true),
                                   WEFT_PRODUCTS(old_output, products, "any"),
                                   {0}},
    .begin_job = list_products,
};

WEFT_PLUGIN(&drawn_type, &drawn_conditions_type, &copy_type, &hit_maker_type, &fitter_type,
            &covariance_sum_type, &old_output_type);
