#include "run/intake.h"

#include <inttypes.h>
#include <string.h>
#include <weft/source.h>

#include "context/context.h"

uint32_t weft_batch_event_limit(const weft_context *ctx) {
  return ctx->job->batch_events;
}

void weft_limit_batches(weft_context *ctx, uint64_t events) {
  ctx->job->batch_events = (uint32_t)WEFT_MIN(ctx->job->batch_events, events);
}

uint64_t weft_batch_byte_limit(const weft_context *ctx) {
  return ctx->job->batch_bytes;
}

static uint64_t position_of(const weft_context *ctx, const weft_source_event *event) {
  return ctx->node->type->seek ? event->position : ctx->job->intake.next;
}

static bool job_wants_more(const weft_job *job, uint64_t position) {
  return position < job->intake.limit && job->intake.taken < job->spec->options.max_events;
}

bool weft_batch_takes(weft_context *ctx, const weft_source_event *event) {
  if (ctx->stage != STAGE_READ) return false;
  weft_job *job = ctx->job;
  const batch *b = &ctx->slot->batch;
  if (!job_wants_more(job, position_of(ctx, event))) {
    job->intake.ended = true;
    return false;
  }
  return b->count == 0 || (b->count < job->batch_events && event->id.run == b->ids[0].run &&
                           b->bytes + event->bytes <= job->batch_bytes);
}

static weft_status resize(void *array, size_t bytes) {
  void *items;
  memcpy(&items, array, sizeof items);
  WEFT_TRY(weft_allocated(items = realloc(items, bytes)));
  memcpy(array, &items, sizeof items);
  return WEFT_OK;
}

static weft_status grow(batch *b) {
  size_t room = WEFT_MAX(2 * (size_t)b->room, 64);
  WEFT_TRY(resize(&b->ids, room * sizeof *b->ids));
  WEFT_TRY(resize(&b->positions, room * sizeof *b->positions));
  WEFT_TRY(resize(&b->failures, room * sizeof *b->failures));
  WEFT_TRY(resize(&b->alive, room * sizeof *b->alive));
  b->room = (uint32_t)room;
  return WEFT_OK;
}

weft_status weft_add_event(weft_context *ctx, const weft_source_event *event) {
  if (!weft_batch_takes(ctx, event))
    return weft_fail(WEFT_ERROR_MISUSE, "it adds an event that the batch does not take");
  uint64_t position = position_of(ctx, event);
  /* Resuming and sharding would lose or repeat events. */
  if (position < ctx->job->intake.next)
    return weft_fail(WEFT_ERROR_MISUSE, "its positions must rise, but %" PRIu64 " follows %" PRIu64,
                     position, ctx->job->intake.next - 1);
  batch *b = &ctx->slot->batch;
  if (b->count == b->room) WEFT_TRY(grow(b));
  uint32_t e = b->count++;
  b->ids[e] = event->id;
  b->positions[e] = position;
  b->failures[e] = NULL;
  b->alive[e] = 1;
  b->bytes += event->bytes;
  ctx->job->intake.next = position + 1;
  if (ctx->node == ctx->job->graph.source && intake_wants(ctx->job, b, e)) {
    ctx->job->intake.taken++;
    job_note_chosen(ctx->job, event->id);
    b->wanted_end = b->count;
  }
  return WEFT_OK;
}

bool intake_wants(const weft_job *job, const batch *from, uint32_t event) {
  return from->positions[event] >= job->intake.start && job_chooses(job, from->ids[event]);
}

void batch_fail_event(batch *self, uint32_t event, const node *by, const char *cause) {
  if (!self->alive[event]) return;
  const char *text = arena_print(&self->memory.notes, "module '%s': %s", by->label, cause);
  self->failures[event] = text ? text : "out of host memory";
  self->alive[event] = 0;
}

void batch_clear(const weft_job *job, batch *self) {
  scope_clear(&self->memory);
  memset(self->products, 0, job->graph.product_count * sizeof *self->products);
  self->count = self->wanted_end = 0;
  self->bytes = 0;
}

void batch_destroy(batch *self) {
  free(self->ids);
  free(self->positions);
  free(self->failures);
  free(self->alive);
}

static weft_status read_once(slot *self, node *source) {
  batch_clear(self->job, &self->batch);
  weft_context ctx = context_in_source(self, source, STAGE_READ);
  WEFT_TRY(context_new_state(&ctx, &self->batch.state));
  WEFT_TRY(slot_call(self, &ctx, source->type->read, WEFT_READING));
  self->job->intake.ended |= self->batch.count == 0;
  return WEFT_OK;
}

weft_status intake_read(slot *self) {
  weft_job *job = self->job;
  do {
    job->intake.ended |= !job_wants_more(job, job->intake.start);
    if (job->intake.ended || job->stop_requested) return WEFT_OK;
    WEFT_TRY(weft_explain(read_once(self, job->graph.source), "source"));
  } while (!self->batch.wanted_end);
  return WEFT_OK;
}

weft_status intake_load(slot *self) {
  node *source = self->job->graph.source;
  weft_context ctx = context_in_source(self, source, STAGE_LOAD);
  if (source->type->load)
    WEFT_TRY(weft_explain(slot_call(self, &ctx, source->type->load, WEFT_LOADING), "source"));
  FOR_EACH_PORT(port, source) {
    stored *table = self->batch.products[port->product->index].in[PLACE_HOST];
    if (port->use != PORT_OUTPUT || !table) continue;
    if (table->table.events != self->batch.count)
      return weft_fail(WEFT_ERROR_MISUSE, "source: it added events after it put '%s'", port->name);
    WEFT_TRY(weft_explain(stored_trim(table), "source: its output '%s'", port->name));
  }
  return WEFT_OK;
}

/* Reads the whole input with a second instance of the source. A stop leaves the count short, but
 * then no batch is read either. */
static weft_status count_events(weft_job *job, uint64_t *count) {
  node *counter = job->graph.counter;
  WEFT_TRY(call_outside(job, counter, counter->type->begin_job));
  weft_error error = {0};
  while (error.status == WEFT_OK && !job->intake.ended && !job->stop_requested)
    weft_error_keep(&error, weft_explain(read_once(&job->slots[0], counter), "source"));
  batch_clear(job, &job->slots[0].batch);
  weft_error_keep(&error, call_outside(job, counter, counter->type->end_job));
  *count = job->intake.next;
  job->intake.next = 0;
  job->intake.ended = false;
  return weft_error_raise(&error);
}

static uint64_t share(uint64_t total, uint32_t part, uint32_t parts) {
  return total / parts * part + total % parts * part / parts;
}

static weft_status choose_shard(weft_job *job, weft_context *ctx) {
  intake *self = &job->intake;
  uint32_t shard = job->options.shard, shards = job->options.shards;
  uint64_t total = 0;
  if (job->graph.counter)
    WEFT_TRY(count_events(job, &total));
  else
    WEFT_TRY(weft_explain(ctx->node->type->tell_end(ctx, &total), "source"));
  self->first = share(total, shard, shards);
  self->end = share(total, shard + 1, shards);
  if (shard + 1 < shards) self->limit = self->end;
  return WEFT_OK;
}

weft_status intake_begin(weft_job *job, weft_progress start) {
  intake *self = &job->intake;
  const weft_module_type *type = job->graph.source->type;
  weft_context ctx = context_outside(job, job->graph.source, STAGE_JOB);
  WEFT_TRY(ARENA_NEW(&job->memory, job->ranges_met, job->spec->options.event_range_count));
  self->end = self->limit = UINT64_MAX;
  if (job->options.shards > 1) WEFT_TRY(choose_shard(job, &ctx));
  /* The end is then only for showing progress, and a pipe has none. */
  else if (type->tell_end && type->tell_end(&ctx, &self->end) != WEFT_OK)
    self->end = UINT64_MAX;

  self->start = WEFT_MAX(self->first, start.position);
  self->taken = start.events;
  FOR_EACH_NODE(it, job->graph.needed)
    self->has_run_hooks |= it->type->begin_run || it->type->end_run;
  if (!type->seek || self->start == 0 || !job_wants_more(job, self->start)) return WEFT_OK;
  return weft_explain(type->seek(&ctx, self->start), "source");
}
