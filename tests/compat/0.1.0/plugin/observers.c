/* An output and two services. */
#define _POSIX_C_SOURCE 200809L
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>
#include <weft/memory.h>
#include <weft/service.h>

typedef struct {
  const char *file;
  weft_products products;
  weft_texts notes;
  FILE *to;
} csv;

static weft_status open_file(weft_context *ctx) {
  csv *self = weft_self(ctx);
  self->to = fopen(self->file, "w");
  if (!self->to) return weft_fail_errno(WEFT_ERROR_IO, "cannot write %s", self->file);
  for (uint32_t i = 0; i < self->notes.count; i++)
    fprintf(self->to, "# %s\n", self->notes.items[i]);
  for (uint32_t i = 0; i < self->products.count; i++) {
    const weft_product *product = &self->products.items[i];
    const weft_column *column = &product->schema->columns[0];
    fprintf(self->to, "# %s is %s: %s, %s of %zu bytes%s\n", product->name, product->origin,
            column->name, weft_type_name(column->type), weft_type_size(column->type),
            product->role == WEFT_OF_EVENTS ? "" : ", of the job");
  }
  return WEFT_OK;
}

static weft_status mark_run(weft_context *ctx) {
  fprintf(((csv *)weft_self(ctx))->to, "# run %" PRIu32 "\n", weft_run_of(ctx));
  return WEFT_OK;
}

static weft_status write_lines(weft_context *ctx) {
  const csv *self = weft_self(ctx);
  const weft_events events = weft_events_of(ctx);
  const weft_table *table;
  WEFT_TRY(weft_get_table(ctx, self->products.items[0].port, &table));
  for (uint32_t e = 0; e < events.count; e++) {
    if (weft_event_failure(ctx, e)) fprintf(self->to, "%" PRIu64 ",failed\n", events.ids[e].event);
    if (!events.passed[e]) continue;
    fprintf(self->to, "%" PRIu64 ",%" PRIu32 "\n", events.ids[e].event,
            table->offsets[e + 1] - table->offsets[e]);
  }
  return WEFT_OK;
}

static weft_status close_file(weft_context *ctx) {
  const csv *self = weft_self(ctx);
  fprintf(self->to, "# %s\n", weft_outcome_of(ctx) == WEFT_FINISHED ? "finished" : "stopped");
  return fclose(self->to) == 0 ? WEFT_OK : weft_fail_errno(WEFT_ERROR_IO, "%s", weft_label(ctx));
}

const weft_module_type csv_type = {
    .name = "csv",
    .kind = WEFT_WRITER,
    .size = sizeof(csv),
    .fields =
        (const weft_field[]){
            WEFT_PARAM(csv, file, "what is written"),
            WEFT_PRODUCTS(csv, products, "the first one's rows are counted"),
            WEFT_PARAM(csv, notes, "lines to begin with", .optional = true),
            {0},
        },
    .begin_job = open_file,
    .begin_run = mark_run,
    .host.consume = write_lines,
    .end_job = close_file,
};

typedef struct {
  atomic_uint events;
  uint64_t budget;
} census;

static weft_status set_budget(weft_context *ctx) {
  const census *self = weft_self(ctx);
  weft_allocator_set_budget(weft_device_allocator(weft_device_at(ctx, 0)), self->budget);
  weft_log(ctx, WEFT_LOG_DEBUG, "the source is %s", weft_module_at(ctx, 0).type);
  return WEFT_OK;
}

static weft_status use_first_device(weft_context *ctx) {
  return weft_use_devices(ctx, (const uint32_t[]){0}, 1);
}

static void observe(void *data, const weft_signal *signal) {
  census *self = data;
  if (signal->kind == WEFT_SIGNAL_BATCH_END) self->events += signal->events;
}

static weft_status publish(weft_context *ctx) {
  census *self = weft_self(ctx);
  WEFT_TRY(weft_measure(ctx, "census", "events", "read", (double)weft_job_of(ctx).events_read));
  return weft_measure(ctx, "census", "events", "seen", self->events);
}

const weft_module_type census_type = {
    .name = "census",
    .kind = WEFT_SERVICE,
    .size = sizeof(census),
    .fields = (const weft_field[]){WEFT_BYTES(census, budget, "of the device"), {0}},
    .create = use_first_device,
    .begin_job = set_budget,
    .observe = observe,
    .end_job = publish,
};

/* Makes the unfinished files. */

typedef struct {
  uint64_t batch;
  int32_t number;
} interruption;

static void interrupt(void *data, const weft_signal *signal) {
  const interruption *self = data;
  if (signal->kind != WEFT_SIGNAL_BATCH_BEGIN || signal->batch != self->batch) return;
  nanosleep(&(struct timespec){0, 300000000}, NULL); /* for the commits under way */
  kill(getpid(), self->number);
  nanosleep(&(struct timespec){0, 100000000}, NULL);
}

const weft_module_type interrupt_type = {
    .name = "interrupt",
    .kind = WEFT_SERVICE,
    .size = sizeof(interruption),
    .fields =
        (const weft_field[]){
            WEFT_PARAM(interruption, batch, "when"),
            WEFT_PARAM(interruption, number, "the signal"),
            {0},
        },
    .observe = interrupt,
};
