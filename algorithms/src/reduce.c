/* Sums, scans and extremes. reduce_kernels.h explains their order. */
#include "jagged.h"
#include "reduce_kernels.h"

/* Works out all whole blocks. Only the device knows the longest event, so it may have all rows. */
static weft_status reducer_open(weft_context *ctx, const char *call, reducer *self) {
  WEFT_TRY(jagged_open(ctx, call, &self->of));
  uint32_t rows = self->of.capacity, top = self->of.offsets ? top_level(rows) : 0;
  if (top) WEFT_TRY(weft_scratch(ctx, places_below_level(rows, top + 1), &self->blocks));
  for (uint32_t level = 1; level <= top; level++)
    WEFT_TRY(WEFT_LAUNCH(weft_stream_of(ctx), reduce_blocks,
                         weft_groups_for(places_in_level(rows, level)), *self, level));
  return WEFT_OK;
}

static weft_status check_type(const char *call, const reducer *self, weft_type type) {
  weft_type own = self->of.type;
  bool fits = self->reduction == WEFT_SUM ? is_float(type) == is_float(own) : type == own;
  if (fits) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE, "%s cannot give a %s of %s as %s", call,
                   self->reduction == WEFT_SUM ? "sum" : "minimum or maximum", weft_type_name(own),
                   weft_type_name(type));
}

static weft_status find_extreme(weft_context *ctx, const char *call, reducer r, int32_t *indices) {
  WEFT_TRY(reducer_open(ctx, call, &r));
  return WEFT_LAUNCH(weft_stream_of(ctx), reduce_events, weft_groups_for(r.of.events), r, indices,
                     WEFT_I32, NULL);
}

weft_status weft_argmin(weft_context *ctx, weft_jagged values, int32_t *indices) {
  return find_extreme(ctx, "weft_argmin", (reducer){values, WEFT_MINIMUM}, indices);
}

weft_status weft_argmax(weft_context *ctx, weft_jagged values, int32_t *indices) {
  return find_extreme(ctx, "weft_argmax", (reducer){values, WEFT_MAXIMUM}, indices);
}

weft_status weft_reduce_as(weft_context *ctx, weft_jagged values, weft_reduction reduction,
                           weft_type type, void *results) {
  reducer r = {values, reduction};
  WEFT_TRY(check_type("weft_reduce", &r, type));
  WEFT_TRY(reducer_open(ctx, "weft_reduce", &r));
  return WEFT_LAUNCH(weft_stream_of(ctx), reduce_events, weft_groups_for(r.of.events), r, NULL,
                     type, results);
}

weft_status weft_scan_as(weft_context *ctx, weft_jagged values, weft_type type, void *sums) {
  reducer r = {values, WEFT_SUM};
  WEFT_TRY(check_type("weft_scan", &r, type));
  WEFT_TRY(reducer_open(ctx, "weft_scan", &r));
  uint32_t groups = weft_groups_for(r.of.events + places_in_level(r.of.capacity, 1));
  return WEFT_LAUNCH(weft_stream_of(ctx), scan_rows, groups, r.of, r.blocks, type, sums);
}
