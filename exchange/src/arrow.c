/* <weft/arrow.h> */
#include <weft/arrow.h>

#include <errno.h>
#include <pthread.h>
#include <weft/internal/arrow_export.h>
#include <weft/internal/arrow_reader.h>
#include <weft/internal/kinds.h>
#include <weft/internal/queue.h>
#include <weft/output.h>

struct weft_arrow {
  weft_module_type source;
  struct ArrowArrayStream events;

  weft_queue *queue;
  weft_job *job;
  pthread_t thread;
  weft_error outcome; /* of the job; read it once the queue has ended */
  weft_error failure; /* of the stream's last call */
  bool on_device, on_gpu;
  uint32_t table_count; /* with the ids */
  const char **names;
  weft_table *tables; /* of the batch that is being exported */
};

/* In */

static weft_status check_stream(struct ArrowArrayStream *events, int error) {
  if (!error) return WEFT_OK;
  const char *text = events->get_last_error(events);
  return weft_fail(WEFT_ERROR_IO, "the stream of events failed: %s", text ? text : strerror(error));
}

static weft_status next_piece(weft_context *ctx, weft_arrow_piece *piece) {
  struct ArrowArrayStream *events = weft_type_data(ctx);
  WEFT_TRY(check_stream(events, events->get_schema(events, &piece->schema)));
  return check_stream(events, events->get_next(events, &piece->array));
}

static weft_status create_source(weft_context *ctx) {
  const weft_job_options *options = &weft_provenance_of(ctx)->options;
  if (options->resume || options->shards > 1)
    return weft_fail(WEFT_ERROR_CONFIG, "a stream can be neither resumed nor split into shards");
  ((weft_arrow_reader *)weft_self(ctx))->next = next_piece;
  struct ArrowArrayStream *events = weft_type_data(ctx);
  struct ArrowSchema schema;
  WEFT_TRY(check_stream(events, events->get_schema(events, &schema)));
  weft_status status = weft_arrow_reader_create(ctx, &schema);
  schema.release(&schema);
  return status;
}

weft_status weft_arrow_create(weft_registry *registry, struct ArrowArrayStream *events,
                              weft_arrow **arrow) {
  static const weft_field fields[] = {WEFT_ARROW_READER_FIELDS("false"), {0}};
  weft_arrow *self = *arrow = calloc(1, sizeof *self);
  if (!self && events) events->release(events);
  WEFT_TRY(weft_allocated(self));
  weft_status status = WEFT_OK;
  if (events) {
    self->events = *events;
    events->release = NULL;
    self->source = weft_arrow_reader_type();
    self->source.name = "arrow_in";
    self->source.help = "Reads the program's stream of Arrow arrays.";
    self->source.fields = fields;
    self->source.data = &self->events;
    self->source.create = create_source;
    status = weft_registry_add(registry, &self->source);
  }
  if (status == WEFT_OK)
    status = weft_queue_create(registry, "arrow_out", "arrow_device_out", &self->queue);
  if (status == WEFT_OK) return WEFT_OK;
  weft_registry_remove(registry, &self->source);
  weft_arrow_destroy(self);
  *arrow = NULL;
  return status;
}

void weft_arrow_destroy(weft_arrow *arrow) {
  if (!arrow) return;
  if (arrow->events.release) arrow->events.release(&arrow->events);
  weft_queue_destroy(arrow->queue);
  free(arrow->names);
  free(arrow->tables);
  free(arrow);
}

/* Out */

static int error_number(weft_arrow *self, weft_status status) {
  self->failure.status = WEFT_OK;
  weft_error_keep(&self->failure, status);
  return status == WEFT_OK ? 0 : status == WEFT_ERROR_MEMORY ? ENOMEM : EIO;
}

/* It is the schema of a batch with no events. */
static weft_status export_schema(weft_arrow *self, struct ArrowSchema *schema) {
  const weft_products *products = weft_queue_products(self->queue, &self->on_device);
  uint32_t most_columns = weft_ids_schema.column_count;
  for (uint32_t i = 0; i < products->count; i++)
    most_columns = WEFT_MAX(most_columns, products->items[i].schema->column_count);
  weft_column_data *empty;
  WEFT_TRY(WEFT_NEW(empty, most_columns));
  self->tables[0] = (weft_table){&weft_ids_schema, WEFT_PER_EVENT, .columns = empty};
  for (uint32_t i = 0; i < products->count; i++)
    self->tables[i + 1] =
        (weft_table){products->items[i].schema, products->items[i].extent, .columns = empty};
  const weft_arrow_export what = {WEFT_AS_RECORDS, self->table_count, self->tables, self->names,
                                  self->on_device};
  struct ArrowArray array;
  weft_status status = weft_export_tables(&what, schema, &array);
  if (array.release) array.release(&array);
  free(empty);
  return status;
}

/* The list ends with null. */
static void release_tables(void *data) {
  for (weft_kept_table **table = data; *table; table++) weft_kept_table_release(*table);
  free(data);
}

static weft_status export_next(weft_arrow *self, struct ArrowArray *array, int *gpu) {
  array->release = NULL;
  weft_kept_table **kept = calloc((size_t)self->table_count + 1, sizeof(weft_kept_table *));
  WEFT_TRY(weft_allocated(kept));
  while (weft_queue_take(self->queue, 60, kept) == WEFT_TOOK_NOTHING) continue;
  *gpu = kept[0] ? kept[0]->gpu : -1;
  if (!kept[0] || (*gpu >= 0) != self->on_gpu) {
    const bool ended = !kept[0];
    release_tables(kept);
    if (ended) return weft_error_raise(&self->outcome);
    return weft_fail(WEFT_ERROR_CONFIG, "`arrow_device_out` must run on the job's backend");
  }
  for (uint32_t t = 0; t < self->table_count && kept[t]; t++) self->tables[t] = kept[t]->table;
  const weft_arrow_export what = {WEFT_AS_RECORDS, self->table_count, self->tables, self->names,
                                  self->on_device, release_tables,    kept};
  struct ArrowSchema schema;
  WEFT_TRY(weft_export_tables(&what, &schema, array));
  schema.release(&schema);
  return WEFT_OK;
}

static void *run_job(void *data) {
  weft_arrow *self = data;
  weft_error_keep(&self->outcome, weft_job_run(self->job));
  weft_queue_end(self->queue);
  return NULL;
}

static weft_status start(weft_arrow *self, weft_job *job, bool on_device) {
  const weft_products *products = weft_queue_products(self->queue, &self->on_device);
  if (self->job || !products || self->on_device != on_device)
    return weft_fail(WEFT_ERROR_MISUSE, "this call runs one job, which has a module of type `%s`",
                     on_device ? "arrow_device_out" : "arrow_out");
  self->job = job;
  self->on_gpu = on_device && strcmp(weft_job_report(job)->backend, "cuda") == 0;
  self->table_count = products->count + 1;
  WEFT_TRY(WEFT_NEW(self->names, self->table_count));
  WEFT_TRY(WEFT_NEW(self->tables, self->table_count));
  for (uint32_t i = 0; i < products->count; i++) self->names[i + 1] = products->items[i].name;
  if ((errno = pthread_create(&self->thread, NULL, run_job, self)) == 0) return WEFT_OK;
  return weft_fail_errno(WEFT_ERROR_UNAVAILABLE, "cannot start a thread");
}

static void stop(weft_arrow *self) {
  weft_job_stop(self->job);
  weft_queue_end(self->queue);
  pthread_join(self->thread, NULL);
}

static int host_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema) {
  return error_number(stream->private_data, export_schema(stream->private_data, schema));
}

static int host_next(struct ArrowArrayStream *stream, struct ArrowArray *array) {
  return error_number(stream->private_data, export_next(stream->private_data, array, &(int){0}));
}

static const char *host_error(struct ArrowArrayStream *stream) {
  return ((const weft_arrow *)stream->private_data)->failure.message;
}

static void host_release(struct ArrowArrayStream *stream) {
  stop(stream->private_data);
  stream->release = NULL;
}

weft_status weft_arrow_run(weft_arrow *arrow, weft_job *job, struct ArrowArrayStream *batches) {
  WEFT_TRY(start(arrow, job, false));
  *batches = (struct ArrowArrayStream){host_schema, host_next, host_error, host_release, arrow};
  return WEFT_OK;
}

static int device_schema(struct ArrowDeviceArrayStream *stream, struct ArrowSchema *schema) {
  return error_number(stream->private_data, export_schema(stream->private_data, schema));
}

static int device_next(struct ArrowDeviceArrayStream *stream, struct ArrowDeviceArray *array) {
  *array = (struct ArrowDeviceArray){.device_type = stream->device_type};
  int gpu = -1;
  weft_status status = export_next(stream->private_data, &array->array, &gpu);
  array->device_id = gpu;
  return error_number(stream->private_data, status);
}

static const char *device_error(struct ArrowDeviceArrayStream *stream) {
  return ((const weft_arrow *)stream->private_data)->failure.message;
}

static void device_release(struct ArrowDeviceArrayStream *stream) {
  stop(stream->private_data);
  stream->release = NULL;
}

weft_status weft_arrow_run_device(weft_arrow *arrow, weft_job *job,
                                  struct ArrowDeviceArrayStream *batches) {
  WEFT_TRY(start(arrow, job, true));
  const ArrowDeviceType type = arrow->on_gpu ? ARROW_DEVICE_CUDA : ARROW_DEVICE_CPU;
  *batches = (struct ArrowDeviceArrayStream){type,         device_schema,  device_next,
                                             device_error, device_release, arrow};
  return WEFT_OK;
}
