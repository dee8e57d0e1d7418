/* One producer as three types: for a device, for the host, and with both implementations. */
#include "common.h"

typedef struct {
  test_values_port input, other, values;
  uint64_t times, plus;
  uint32_t delay;
} step;

static weft_status get_and_put(weft_context *ctx, test_values *in, test_values *other,
                               test_values_out *out) {
  const step *self = weft_self(ctx);
  if (self->input.handle) WEFT_TRY(weft_get(ctx, self->input, in));
  if (self->other.handle) WEFT_TRY(weft_get(ctx, self->other, other));
  return weft_put_per_event(ctx, self->values, out);
}

static weft_status on_device(weft_context *ctx) {
  const step *self = weft_self(ctx);
  test_values in = {0}, other = {0};
  test_values_out out;
  weft_events events = {0};
  WEFT_TRY(get_and_put(ctx, &in, &other, &out));
  if (!in.value) WEFT_TRY(weft_get_events(ctx, &events));
  WEFT_TRY(queue_delay(ctx, self->delay));
  return WEFT_LAUNCH(weft_stream_of(ctx), scale, weft_groups_for(out.events), events.ids, in.value,
                     other.value, self->times, self->plus, out.events, out.value);
}

static weft_status on_host(weft_context *ctx) {
  const step *self = weft_self(ctx);
  test_values in = {0}, other = {0};
  test_values_out out;
  WEFT_TRY(get_and_put(ctx, &in, &other, &out));
  if (self->delay) weft_sleep(self->delay);
  for (uint32_t e = 0; e < out.events; e++) {
    out.value[e] = in.value ? in.value[e] : weft_events_of(ctx).ids[e].event;
    out.value[e] = out.value[e] * self->times + self->plus + (other.value ? other.value[e] : 0);
  }
  return WEFT_OK;
}

static const weft_field fields[] = {
    WEFT_INPUT(step, input, test_values, WEFT_PER_EVENT, "else the event's number",
               .optional = true),
    WEFT_INPUT(step, other, test_values, WEFT_PER_EVENT, "else 0", .optional = true),
    VALUES_OUT(step),
    WEFT_PARAM(step, times, "the factor", .fallback = "1"),
    WEFT_PARAM(step, plus, "the constant", .fallback = "0"),
    WEFT_PARAM(step, delay, "microseconds per call", .fallback = "0"),
    {0},
};

#define STEP(how)                                                                                  \
  .help = "input * times + plus + other, " how, .size = sizeof(step), .fields = fields

const weft_module_type step_type = {
    .name = "test_step", STEP("in one kernel."), .device.produce = on_device};
const weft_module_type host_step_type = {
    .name = "test_host_step", STEP("on the host, event by event."), .host.each_event = on_host};
const weft_module_type dual_step_type = {.name = "test_dual_step",
                                         STEP("on the host or a device."),
                                         .host.produce = on_host,
                                         .device.produce = on_device};
