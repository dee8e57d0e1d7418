/* An analyzer whose state passes from batch to batch, and so between streams and devices, through
 * one pinned block. Only its token orders that work. */
#include "common.h"

#include <inttypes.h>
#include <weft/token.h>

typedef struct {
  test_values_port input;
  weft_token *token;
  uint64_t *pinned;
} digester;

static weft_status begin_job(weft_context *ctx) {
  digester *self = weft_self(ctx);
  WEFT_TRY(weft_host_scratch(ctx, 1, &self->pinned));
  *self->pinned = 0;
  return WEFT_OK;
}

static weft_status consume(weft_context *ctx) {
  digester *self = weft_self(ctx);
  weft_stream *stream = weft_stream_of(ctx);
  weft_events events;
  test_values in;
  uint64_t *digest;
  WEFT_TRY(weft_get_events(ctx, &events));
  WEFT_TRY(weft_get(ctx, self->input, &in));
  WEFT_TRY(weft_scratch(ctx, 1, &digest));
  if (!self->token)
    WEFT_TRY(weft_token_create(weft_device_backend(weft_stream_device(stream)), &self->token));
  WEFT_TRY(weft_token_acquire(self->token, WEFT_READ_WRITE, stream));
  WEFT_TRY(weft_copy_to_device(stream, digest, self->pinned, sizeof *digest));
  WEFT_TRY(WEFT_LAUNCH(stream, digest_values, 1, events, in, digest));
  WEFT_TRY(weft_copy_to_host(stream, self->pinned, digest, sizeof *digest));
  return weft_token_release(self->token, WEFT_READ_WRITE, stream);
}

static weft_status end_job(weft_context *ctx) {
  digester *self = weft_self(ctx);
  weft_token_destroy(self->token);
  if (weft_outcome_of(ctx) != WEFT_BROKEN)
    weft_log(ctx, WEFT_LOG_INFO, "digest %" PRIu64, *self->pinned);
  return WEFT_OK;
}

const weft_module_type digest_type = {
    .name = "test_digest",
    .help = "Logs a digest of its input that depends on the order of the events.",
    .kind = WEFT_ANALYZER,
    .size = sizeof(digester),
    .fields = (const weft_field[]){VALUES_IN(digester), {0}},
    .device.consume = consume,
    .checks_passed = true,
    .begin_job = begin_job,
    .end_job = end_job,
};
