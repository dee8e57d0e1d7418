#include "memory/constant.h"

#include "job/state.h"

static void drop(device_copy *copy) {
  weft_token_destroy(copy->uploaded);
  scope_clear(&copy->memory);
  free(copy);
}

void constant_drop_unused(constant *self) {
  for (device_copy **link = &self->copies; *link;) {
    device_copy *copy = *link;
    if (copy->users) {
      link = &copy->next;
    } else {
      *link = copy->next;
      drop(copy);
    }
  }
}

static device_copy *copy_on(const constant *self, const weft_device *device) {
  device_copy *copy = self->copies;
  while (copy && copy->device != device) copy = copy->next;
  return copy;
}

typedef weft_status (*filler)(const product *of, device_copy *copy, const memory *in,
                              weft_stream *stream);

static weft_status add_copy(weft_job *job, product *of, weft_stream *stream, filler fill) {
  device_copy *copy;
  WEFT_TRY(WEFT_NEW(copy, 1));
  weft_device *device = weft_stream_device(stream);
  *copy = (device_copy){.job = job, .device = device, .memory = {.job = job, .slot = NO_SLOT}};
  memory in = {&copy->memory, weft_device_allocator(device), device, of->producer->index};
  weft_error error = {0};
  weft_error_keep(&error, fill(of, copy, &in, stream));
  if (error.status != WEFT_OK) {
    (void)weft_stream_finish(stream); /* part of the work may be queued */
    drop(copy);
    return weft_explain(weft_error_raise(&error), "'%s'", of->full_name);
  }
  copy->next = of->constant->copies;
  of->constant->copies = copy;
  return WEFT_OK;
}

weft_status conditions_for_run(product *first, uint32_t run, product **range) {
  const node *provider = first->producer;
  for (*range = first; *range; *range = (*range)->next_range) {
    const spec_module *spec = (*range)->producer->spec;
    if (spec->first_run <= run && run <= spec->last_run) return WEFT_OK;
  }
  return weft_fail(WEFT_ERROR_CONFIG, "the conditions '%s' (%s) do not cover run %u",
                   provider->label, provider->spec->location, run);
}

static weft_status upload(const product *of, device_copy *copy, const memory *in,
                          weft_stream *stream) {
  WEFT_TRY(weft_token_create(weft_device_backend(copy->device), &copy->uploaded));
  WEFT_TRY(table_upload(in, stream, of->constant->holding.in[PLACE_HOST], &copy->table));
  WEFT_TRY(weft_token_release(copy->uploaded, WEFT_WRITE, stream));
  return weft_token_mark(copy->uploaded);
}

/* A scope is cleared when its streams are idle, and this one's waited for the upload. */
static void end_use(void *used) {
  device_copy *copy = used;
  pthread_mutex_lock(&copy->job->conditions_lock);
  copy->arrived = true;
  copy->users--;
  pthread_mutex_unlock(&copy->job->conditions_lock);
}

void conditions_drop_others(weft_job *job, product *first, const product *range) {
  pthread_mutex_lock(&job->conditions_lock);
  for (product *other = first; other; other = other->next_range)
    if (other != range) constant_drop_unused(other->constant);
  pthread_mutex_unlock(&job->conditions_lock);
}

static weft_status begin_use(product *range, weft_stream *stream, scope *user,
                             const weft_table **table) {
  weft_device *device = weft_stream_device(stream);
  if (!copy_on(range->constant, device)) WEFT_TRY(add_copy(user->job, range, stream, upload));
  device_copy *copy = copy_on(range->constant, device);
  if (!copy->arrived) WEFT_TRY(weft_token_acquire(copy->uploaded, WEFT_READ, stream));
  WEFT_TRY(scope_defer(user, end_use, copy));
  copy->users++;
  *table = &copy->table->table;
  return WEFT_OK;
}

weft_status conditions_on_device(product *range, weft_stream *stream, scope *user,
                                 const weft_table **table) {
  pthread_mutex_lock(&user->job->conditions_lock);
  weft_status status = begin_use(range, stream, user, table);
  pthread_mutex_unlock(&user->job->conditions_lock);
  return status;
}

static weft_status zero(const product *of, device_copy *copy, const memory *in,
                        weft_stream *stream) {
  WEFT_TRY(stored_create(in, constant_table(of), NULL, &copy->table));
  WEFT_TRY(weft_fill(stream, copy->table->block, 0, copy->table->block_bytes));
  return weft_stream_finish(stream);
}

weft_status accumulator_begin(weft_job *job, product *self) {
  node *owner = self->producer;
  if (!self->constant->rows)
    return weft_fail(WEFT_ERROR_MISUSE, "its accumulator '%s' got no size in `create`", self->name);
  weft_table shape = {self->schema, WEFT_NO_EVENTS, .capacity = self->constant->rows};
  memory host = job_host_memory(job, &owner->lasting, owner);
  WEFT_TRY(stored_create_empty(&host, &shape, &self->constant->holding.in[PLACE_HOST]));
  if (owner->place == PLACE_HOST) return WEFT_OK;
  const site *devices = &job->sites[owner->place];
  for (uint32_t d = 0; d < devices->count; d++) {
    weft_stream *stream;
    WEFT_TRY(weft_stream_create(devices->devices[d], &stream));
    weft_status status = add_copy(job, self, stream, zero);
    weft_stream_destroy(stream);
    WEFT_TRY(status);
  }
  return WEFT_OK;
}

weft_table *accumulator_on(const product *self, const weft_device *device) {
  device_copy *copy = copy_on(self->constant, device);
  return &(copy ? copy->table : self->constant->holding.in[PLACE_HOST])->table;
}

static void add_part(const weft_job *job, const product *to, const weft_table *part) {
  const char *wrapped = weft_table_add(accumulator_on(to, NULL), part);
  if (wrapped)
    weft_logger_write(&job->options.logger, WEFT_LOG_WARNING, to->producer->label,
                      "the sum in column '%s' of '%s' wraps around; give it a wider type", wrapped,
                      to->full_name);
}

static weft_status add_from(const device_copy *copy, const memory *host, weft_stream *stream,
                            const product *to) {
  download fetch = {&copy->table->table};
  weft_error error = {0};
  weft_error_keep(&error, download_advance(&fetch, host, NULL, stream));
  weft_error_keep(&error, weft_stream_finish(stream));
  if (error.status == WEFT_OK) add_part(copy->job, to, &fetch.copy->table);
  return weft_error_raise(&error);
}

weft_status accumulator_reduce(weft_job *job, product *self) {
  for (const device_copy *copy = self->constant->copies; copy; copy = copy->next) {
    weft_stream *stream;
    WEFT_TRY(weft_stream_create(copy->device, &stream));
    scope fetched = {.job = job, .slot = NO_SLOT};
    memory host = job_host_memory(job, &fetched, self->producer);
    weft_status status = add_from(copy, &host, stream, self);
    scope_clear(&fetched);
    weft_stream_destroy(stream);
    WEFT_TRY(status);
  }
  return WEFT_OK;
}
