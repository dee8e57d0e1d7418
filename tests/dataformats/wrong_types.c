/* Compiles as it is, and with any MISTAKE_ defined must not, even with no warning turned on. */
#include <weft/harness.h>

#define COLUMNS(X) X(float, mass)
WEFT_TABLE(apples, COLUMNS);
WEFT_TABLE(pears, COLUMNS);

typedef struct {
  int size;
} basket;
WEFT_OPAQUE_TYPE(basket);

typedef struct {
  apples_port fruit;
  basket_port holder;
} grocer;

const weft_field fields[] = {
    WEFT_INPUT(grocer, fruit, apples, WEFT_ROWS, "right"),
#ifdef MISTAKE_PORT
    WEFT_INPUT(grocer, fruit, pears, WEFT_ROWS, "wrong"),
#endif
};

void use(weft_context *ctx, const grocer *self, weft_harness *harness) {
  apples in;
  apples_out out;
  const basket *holder;
  weft_get(ctx, self->fruit, &in);
  weft_put(ctx, self->fruit, 1, &out);
  weft_get_opaque(ctx, self->holder, &holder);
  weft_harness_input(harness, "fruit", apples, &in);
  out.mass[0] = in.mass[0];
#if defined(MISTAKE_GET)
  weft_get(ctx, self->fruit, &(pears){0});
#elif defined(MISTAKE_PUT)
  weft_put(ctx, self->fruit, 1, &in);
#elif defined(MISTAKE_WRITE_TO_INPUT)
  in.mass[0] = 1;
#elif defined(MISTAKE_OPAQUE)
  weft_put_opaque(ctx, self->holder, &in, NULL);
#elif defined(MISTAKE_HARNESS)
  weft_harness_input(harness, "fruit", pears, &in);
#endif
}
