#include <weft/job.h>

#include "context/context.h"

#define MIB(count) ((uint64_t)(count) << 20)

/* A GPU wants batches large enough to hide its launches, and a CPU small enough for its caches. */
static void choose_batch(weft_job *job) {
  const spec_options *options = &job->spec->options;
  bool gpu = job->place == PLACE_CUDA;
  job->threads = options->threads ? options->threads : weft_usable_cores();
  job->batch_events = options->batch ? options->batch : gpu ? 256 : 64;
  job->batch_bytes = options->batch ? MIB(256) : gpu ? MIB(8) : MIB(1);
  if (job->options.diagnose) job->batch_events = 1;
}

static bool computes_on_host(const graph *g) {
  FOR_EACH_NODE(it, g->producers)
    if (it != g->source && it->place == PLACE_HOST) return true;
  return false;
}

/* A few batches fill a GPU and its link. The other slots read ahead, and hold no device memory. */
static void choose_slots(weft_job *job) {
  uint32_t devices = job->sites[job->place].count, slots = 2 * job->threads, window = slots;
  if (job->place == PLACE_SIM) window = slots = WEFT_MAX(slots, 4 * devices);
  if (job->place == PLACE_CUDA) {
    uint32_t readers = WEFT_MIN(job->threads, 16 * devices);
    window = (job->batch_events < 16 ? 16 : 8) * devices; /* small batches are mostly latency */
    slots = window + readers + readers / 4;               /* batches are not read in equal times */
    if (computes_on_host(&job->graph)) window = slots;
  }
  if (job->spec->options.slots) window = slots = job->spec->options.slots;
  if (job->options.diagnose) window = slots = 1;
  job->slot_count = slots;
  job->window = window;
}

static weft_status take_options(weft_job *job, const weft_job_options *options) {
  if (!options) return WEFT_OK;
  job->options = *options;
  if (options->shard >= WEFT_MAX(options->shards, 1))
    return weft_fail(WEFT_ERROR_CONFIG, "there is no shard %u of %u; they count from 0",
                     options->shard, options->shards);
  if (options->force && options->resume)
    return weft_fail(WEFT_ERROR_CONFIG, "force and resume exclude each other");
  if (!options->validate) return WEFT_OK;
  return weft_allocated(job->options.validate = arena_print(&job->memory, "%s", options->validate));
}

static weft_status build(weft_job *job, const weft_registry *registry, const weft_config *config,
                         const weft_job_options *options) {
  WEFT_TRY(take_options(job, options));
  WEFT_TRY(spec_create(registry, config, &job->spec));
  for (uint32_t i = 0; i < job->spec->warnings.count; i++)
    job_record_warning(job, "job", job->spec->warnings.items[i]);
  WEFT_TRY(job_open_backend(job));
  choose_batch(job);
  WEFT_TRY(graph_build(job));
  WEFT_TRY(job_open_other_backends(job));
  choose_slots(job);
  return job_describe(job);
}

weft_status weft_job_create(const weft_registry *registry, const weft_config *config,
                            const weft_job_options *options, weft_job **job) {
  weft_job *self;
  *job = NULL;
  WEFT_TRY(WEFT_NEW(self, 1));
  self->report.backend_reason = self->report.in_flight = "";
  order_init(&self->order);
  pthread_mutex_init(&self->conditions_lock, NULL);
  pthread_mutex_init(&self->log_lock, NULL);

  weft_error error = {0};
  weft_error_keep(&error, build(self, registry, config, options));
  if (error.status == WEFT_OK)
    *job = self;
  else
    weft_job_destroy(self);
  return weft_error_raise(&error);
}

static weft_status start(weft_job *job) {
  weft_progress from;
  WEFT_TRY(slots_create(job));
  WEFT_TRY(job_begin(job));
  WEFT_TRY(job_resume_point(job, &from));
  return intake_begin(job, from);
}

static void finish(weft_job *job, double started, weft_error *error) {
  if (job->hung) {
    if (job->outputs_hung) return;
    job_end_outputs(job, error);
    weft_error_keep(error, job_account(job, weft_seconds() - started));
    return;
  }
  job_end(job, error);
  weft_error_keep(error, job_account(job, weft_seconds() - started));
  weft_pool_destroy(job->pool);
  slots_destroy(job);
  job_end_services(job, error);
  job_log_dropped(job);
}

weft_status weft_job_run(weft_job *job) {
  if (job->ran) return weft_fail(WEFT_ERROR_MISUSE, "a job can be run only once");
  job->ran = true;
  weft_error error = {0};
  weft_error_keep(&error, start(job));
  double started = weft_seconds();
  if (error.status == WEFT_OK) weft_error_keep(&error, job_loop(job));
  if (error.status != WEFT_OK && job->outcome == WEFT_FINISHED) job->outcome = WEFT_BROKEN;
  finish(job, started, &error);
  return weft_error_raise(&error);
}

void weft_job_stop(weft_job *job) {
  job->stop_requested = true;
}

void weft_job_destroy(weft_job *job) {
  if (!job || job->hung) return;
  graph_destroy(&job->graph);
  job_close_backends(job);
  spec_destroy(job->spec);
  order_destroy(&job->order);
  pthread_mutex_destroy(&job->conditions_lock);
  pthread_mutex_destroy(&job->log_lock);
  arena_clear(&job->warning_memory);
  arena_clear(&job->memory);
  free(job->figures);
  free(job);
}

const weft_report *weft_job_report(const weft_job *job) {
  return &job->report;
}

const weft_outline *weft_job_outline(const weft_job *job) {
  return &job->graph.outline;
}

const weft_provenance *weft_provenance_of(const weft_context *ctx) {
  return &ctx->job->provenance;
}
