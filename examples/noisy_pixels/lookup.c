#include "kernels.h"

#include <weft/module.h>

typedef struct {
  pixel_mask_port mask;
  pixel_bitmap_port bitmap;
} lookup;

static weft_status produce(weft_context *ctx) {
  const lookup *self = weft_self(ctx);
  pixel_mask mask;
  pixel_bitmap_out out;
  WEFT_TRY(weft_get(ctx, self->mask, &mask));
  WEFT_TRY(weft_put(ctx, self->bitmap, PIXEL_MODULES * MODULE_PIXELS / 8, &out));
  memset(out.bits, 0, out.capacity);
  for (uint32_t r = 0; r < mask.capacity; r++) {
    if (mask.module[r] >= PIXEL_MODULES || mask.row[r] >= PIXEL_ROWS || mask.col[r] >= PIXEL_COLS)
      return weft_fail(WEFT_ERROR_DATA, "entry %u of the mask is no pixel: module %u row %u col %u",
                       r, mask.module[r], mask.row[r], mask.col[r]);
    uint32_t pixel = pixel_number(mask.module[r], mask.row[r], mask.col[r]);
    out.bits[pixel / 8] |= 1 << pixel % 8;
  }
  return WEFT_OK;
}

const weft_module_type lookup_type = {
    .name = "noisy_lookup",
    .help = "Checks a list of pixels, and turns it into a bitmap.",
    .kind = WEFT_CONDITIONS,
    .size = sizeof(lookup),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(lookup, mask, pixel_mask, WEFT_NO_EVENTS, "the pixels, in any order"),
            WEFT_OUTPUT(lookup, bitmap, pixel_bitmap, WEFT_NO_EVENTS, "a bit per pixel"),
            {0},
        },
    .host.produce = produce,
};
