/* An analyzer whose two inputs must have the same rows. */
#include "common.h"

typedef struct {
  test_values_port first, second;
} alike;

static weft_status consume(weft_context *ctx WEFT_UNUSED) {
  return WEFT_OK;
}

const weft_module_type alike_type = {
    .name = "test_alike",
    .help = "Does nothing but have Weft check that two tables have the same rows.",
    .kind = WEFT_ANALYZER,
    .size = sizeof(alike),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(alike, first, test_values, WEFT_ROWS, "any rows"),
            WEFT_INPUT(alike, second, test_values, WEFT_ROWS, "as many", .like = "first"),
            {0},
        },
    .device.consume = consume,
};
