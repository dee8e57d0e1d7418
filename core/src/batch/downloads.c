#include "batch/downloads.h"

#include "batch/inputs.h"
#include "batch/selection.h"

static weft_status queue_copy(attempt *self, const product *made, slot_stream *on) {
  product_instance *instance = instance_of(self, made);
  download *copy = &instance->download;
  if (copy->stage == DOWNLOAD_NEW) {
    copy->from = &instance->in[instance->made_in]->table;
    if (made->filtered_download_for)
      WEFT_TRY(input_select_at_producer(self, made->filtered_download_for, on, &copy->from));
  }
  scoped_allocator host = attempt_allocator(self, SPACE_HOST, made->producer);
  scoped_allocator device = attempt_allocator(self, instance->made_in, made->producer);
  return download_advance(copy, &host, &device, on->stream);
}

/* The first part has to wait for the producer. Later ones have nothing to wait for, and go on a
 * stream that all slots share: a device's copy engine would not serve several in order. */
static weft_status begin_part(attempt *self, const step *producer, const product *made) {
  const environment *env = self->resources->env;
  product_instance *instance = instance_of(self, made);
  bool first = instance->download.stage == DOWNLOAD_NEW;
  uint32_t stream = first ? made->download_stream : env->graph->shared_streams[instance->made_in];
  slot_stream *on = &self->resources->streams[stream];
  slot_stream_use(on, made->producer);
  if (first) WEFT_TRY(weft_token_acquire(producer->resources->token, WEFT_READ, on->stream));
  if (made->extent == WEFT_OPAQUE) {
    /* Nothing is copied, but its reader still must not overtake the producer's kernels. */
    instance->download.stage = DOWNLOAD_LAST;
  } else {
    weft_signal signal = attempt_signal(self, WEFT_DOWNLOADING, made->producer, on);
    environment_signal(env, &signal);
    attempt_fail(self, made->producer,
                 weft_explain(queue_copy(self, made, on), "its output '%s'", made->name));
    signal.kind = WEFT_SIGNAL_END;
    environment_signal(env, &signal);
  }
  instance->downloading = on;
  instance->ticket = slot_stream_ticket(on);
  return WEFT_OK;
}

static weft_status advance(attempt *self, const step *producer, const product *made) {
  product_instance *instance = instance_of(self, made);
  const weft_port *filtered_for = made->filtered_download_for;
  if (instance->downloading && !slot_stream_reached(instance->downloading, instance->ticket))
    return WEFT_OK;
  if (attempt_has_failed(self) || (filtered_for && !input_is_decided(self, filtered_for)))
    return WEFT_OK;
  if (instance->download.stage != DOWNLOAD_LAST) return begin_part(self, producer, made);
  if (instance->download.copy) WEFT_TRY(table_buffer_trim(instance->download.copy));
  if (instance->blank_on_host)
    table_blank_rows(&instance->download.copy->table, instance->selection->passed);
  instance->in[SPACE_HOST] = instance->download.copy;
  instance->on_host = true;
  return WEFT_OK;
}

bool downloads_advance(attempt *self, const step *producer, bool filtered) {
  bool arrived = true;
  FOR_EACH_PORT(port, producer->module) {
    const product *made = port->product;
    if (port->use != PORT_OUTPUT || !made->downloaded || instance_of(self, made)->on_host) continue;
    if ((made->filtered_download_for != NULL) != filtered) continue;
    attempt_fail(self, producer->module,
                 weft_explain(advance(self, producer, made), "its output '%s'", port->name));
    arrived &= instance_of(self, made)->on_host;
  }
  return arrived;
}
