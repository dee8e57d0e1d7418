#include "batch/publish.h"

#include "batch/relation_checks.h"
#include "batch/selection.h"

weft_status publish_source_tables(attempt *self, const node *source) {
  FOR_EACH_PORT(port, source) {
    product_instance *part = instance_of(self, port->product);
    const product_instance *whole = &self->batch->products[port->product->index];
    if (port->use != PORT_OUTPUT || !whole->put) continue;
    *part = *whole;
    part->checked = true;
    if (!whole->in[SPACE_HOST] || attempt_events(self) == self->batch->count) continue;
    scoped_allocator host = attempt_allocator(self, SPACE_HOST, source);
    WEFT_TRY(table_buffer_slice(&host, &whole->in[SPACE_HOST]->table, self->begin,
                                attempt_events(self), &part->in[SPACE_HOST]));
  }
  return WEFT_OK;
}

static weft_status publish(attempt *self, step *producer, const product *made) {
  const node *module = producer->module;
  product_instance *instance = instance_of(self, made);
  instance->on_host = instance->made_in == SPACE_HOST;
  instance->rows.product = made;
  if (instance->checked || made->unread) return WEFT_OK;
  if (producer->passing && !instance->put) return weft_fail(WEFT_ERROR_MISUSE, "it was never put");
  if (made->extent == WEFT_OPAQUE) return WEFT_OK;

  table_buffer **table = &instance->in[instance->made_in];
  if (!producer->passing) {
    /* The module was not called. A device gets this like any other table on the host. */
    scoped_allocator host = attempt_allocator(self, SPACE_HOST, module);
    weft_table shape = {made->schema, made->extent, attempt_events(self)};
    return table_buffer_create_empty(&host, &shape, table);
  }
  instance->selection = producer->selection;
  instance->blank_on_host = producer->selection && !instance->on_host && !made->read_where_made &&
                            made->extent == WEFT_PER_EVENT && !weft_has_lists(made->schema);
  if (producer->selection && !instance->selected && !instance->blank_on_host) {
    /* The lists of events that did not pass need not have been written. */
    if (instance->on_host) WEFT_TRY(table_buffer_check_offsets(*table));
    WEFT_TRY(selection_copy_table(self, producer->selection, module, producer->stream,
                                  &(*table)->table, table));
  }
  return instance->on_host ? table_buffer_trim(*table) : WEFT_OK;
}

weft_status publish_outputs(attempt *self, step *producer) {
  FOR_EACH_PORT(port, producer->module)
    if (port->use == PORT_OUTPUT)
      WEFT_TRY(weft_explain(publish(self, producer, port->product), "its output '%s'", port->name));
  if (self->resources->env->devices.space == SPACE_SIM) WEFT_TRY(check_links(self, producer));
  weft_token *token = producer->resources->token;
  if (!token || !producer->passing) return WEFT_OK;
  weft_token_reset(token);
  WEFT_TRY(weft_token_release(token, WEFT_WRITE, producer->stream->stream));
  return producer->module->records_event ? weft_token_mark(token) : WEFT_OK;
}
