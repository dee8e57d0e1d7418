#include "job/job.h"

#include "api/context.h"
#include "graph/build.h"
#include "graph/relations.h"
#include "job/lifecycle.h"
#include "job/report.h"
#include "job/resume.h"
#include "job/validate.h"
#include "registry/path_types.h"
#include "store/conditions.h"

static weft_status take_options(environment *env, const weft_job_options *options) {
  if (!options) return WEFT_OK;
  env->options = *options;
  if (options->shard >= WEFT_MAX(options->shards, 1))
    return weft_fail(WEFT_ERROR_CONFIG, "there is no shard %u of %u; they count from 0",
                     options->shard, options->shards);
  if (options->force && options->resume)
    return weft_fail(WEFT_ERROR_CONFIG, "force and resume exclude each other");
  if (!options->validate) return WEFT_OK;
  return weft_allocated(env->options.validate = arena_print(&env->memory, "%s", options->validate));
}

/* Before the modules are created, since they may ask. */
static void choose_threads_and_batch(environment *env) {
  const uint64_t memory_of_thread = 64 << 20; /* its stack, its slots and what it compresses */
  const spec_options *asked = &env->spec->options;
  uint64_t memory = weft_usable_memory();
  env->threads = (uint32_t)WEFT_MIN(weft_usable_cores(), WEFT_MAX(memory / memory_of_thread, 1));
  if (asked->threads) env->threads = asked->threads;
  batch_limits_choose(&env->limits, asked->batch, env->devices.space == SPACE_CUDA, env->threads,
                      memory);
  if (env->options.diagnose) batch_limits_lower(&env->limits, 1);
}

/* Such as a prescale. */
static bool filters_by_id(const node *self) {
  FOR_EACH_PORT(port, self)
    if (port->use == PORT_INPUT && port_reads_batch(port)) return false;
  return node_is(self, WEFT_FILTER);
}

static bool computes_on_host(const graph *g) {
  FOR_EACH_NODE(it, g->producers)
    if (it != g->source && it->space == SPACE_HOST && !is_type_for_paths(it->type) &&
        !filters_by_id(it))
      return true;
  return false;
}

/* A few batches fill a GPU and its link. The other slots read ahead, and hold no device memory. */
static void choose_slots(environment *env) {
  memory_space space = env->devices.space;
  uint32_t devices = env->devices.sets[space].count, slots = 2 * env->threads, working = slots;
  if (space == SPACE_SIM) working = slots = WEFT_MAX(slots, 4 * devices);
  if (space == SPACE_CUDA) {
    uint32_t readers = WEFT_MIN(env->threads, 16 * devices);
    working = (env->limits.most < 16 ? 16 : 8) * devices; /* small batches are mostly latency */
    slots = working + readers + readers / 4;              /* batches are not read in equal times */
    if (computes_on_host(env->graph)) working = slots;
  }
  if (env->spec->options.slots) working = slots = env->spec->options.slots;
  if (env->options.diagnose) working = slots = 1;
  env->slot_count = slots;
  env->working_slots = working;
}

static weft_status create_module(void *data, node *module) {
  weft_job *job = data;
  state_of(&job->env, module)->created = true;
  weft_context ctx = context_outside(&job->env, NULL, module, STAGE_CREATE);
  ctx.building = &job->graph;
  return module->type->create ? context_call(&ctx, module->type->create) : WEFT_OK;
}

/* Readers come first, since what they read depends on what is read of them. */
static weft_status prune_modules(weft_job *job) {
  for (uint32_t i = job->graph.created.count; i-- > 0;) {
    const node *module = job->graph.created.items[i];
    if (!module->needed || !module->type->prune) continue;
    weft_context ctx = context_outside(&job->env, NULL, module, STAGE_PRUNE);
    ctx.building = &job->graph;
    WEFT_TRY(weft_explain(node_explain(module, context_call(&ctx, module->type->prune)), "%s",
                          module->spec->location));
  }
  return WEFT_OK;
}

/* A program may run many jobs with the code that it loaded once, so this is no reason to refuse. */
static void warn_of_changed_plugins(environment *env) {
  const weft_texts plugins = env->spec->plugins;
  for (uint32_t i = 0; i < plugins.count; i++) {
    if (!plugin_has_changed(plugins.items[i])) continue;
    weft_message_set("the plugin %s has changed since it was loaded, so its fingerprint is not "
                     "that of the code that ran",
                     plugins.items[i]);
    log_record_warning(&env->log, "job", weft_message());
  }
}

static weft_status build(weft_job *job, const weft_registry *registry, const weft_config *config,
                         const weft_job_options *options) {
  environment *env = &job->env;
  graph *g = &job->graph;
  WEFT_TRY(take_options(env, options));
  env->provenance.options = env->options;
  WEFT_TRY(spec_create(registry, config, &job->spec));
  const job_spec *spec = env->spec = job->spec;
  for (uint32_t i = 0; i < spec->warnings.count; i++)
    log_record_warning(&env->log, "job", spec->warnings.items[i]);
  WEFT_TRY(files_watch(&env->files, spec));
  warn_of_changed_plugins(env);
  WEFT_TRY(devices_open(&env->devices, &spec->options, &env->options));
  choose_threads_and_batch(env);

  const size_t most_nodes = graph_most_nodes(spec);
  WEFT_TRY(ARENA_NEW(&env->memory, env->modules, most_nodes));
  for (size_t i = 0; i < most_nodes; i++) env->modules[i].memory = environment_scope(env, NO_SLOT);
  g->create = create_module;
  g->create_data = job;
  WEFT_TRY(graph_build(g, spec, env->options.shards > 1));
  WEFT_TRY(devices_claim(&env->devices)); /* a service may have chosen among them */
  WEFT_TRY(graph_place(g, env->devices.space));
  FOR_EACH_NODE(it, g->created)
    if (it->needed) relations_warn(it, environment_warn_of, env);
  if (env->options.validate) WEFT_TRY(job_add_validation(job));
  WEFT_TRY(prune_modules(job));
  WEFT_TRY(graph_plan_demand(g));
  WEFT_TRY(graph_plan(g));
  WEFT_TRY(graph_outline(g));

  WEFT_TRY(devices_open_for(&env->devices, g));
  choose_slots(env);
  WEFT_TRY(store_init(&job->store, env));
  return job_describe(job);
}

weft_status weft_job_create(const weft_registry *registry, const weft_config *config,
                            const weft_job_options *options, weft_job **job) {
  weft_job *self;
  *job = NULL;
  WEFT_TRY(WEFT_NEW(self, 1));
  environment_init(&self->env, &self->graph);
  weft_error error = {0};
  weft_error_keep(&error, build(self, registry, config, options));
  if (error.status == WEFT_OK)
    *job = self;
  else
    weft_job_destroy(self);
  return weft_error_raise(&error);
}

static weft_status start(weft_job *job, scheduler **batches) {
  weft_progress from;
  WEFT_TRY(scheduler_create(&job->store, batches));
  WEFT_TRY(job_begin(job));
  /* Outputs have now taken fingerprints, which must be of what was loaded. */
  WEFT_TRY(files_check_watched(&job->env.files));
  WEFT_TRY(job_resume_point(job, &from));
  return scheduler_seek(*batches, from);
}

static void log_dropped_messages(environment *env) {
  FOR_EACH_NODE(it, env->graph->needed)
    for (weft_log_level level = 0; level <= WEFT_LOG_ERROR; level++)
      log_dropped(&env->log, &state_of(env, it)->log[level], level, it->label);
  log_dropped(&env->log, &env->log.own, WEFT_LOG_WARNING, "job");
}

weft_status weft_job_run(weft_job *job) {
  if (job->ran) return weft_fail(WEFT_ERROR_MISUSE, "a job can be run only once");
  job->ran = true;
  environment *env = &job->env;
  scheduler *batches = NULL;
  weft_error error = {0};
  weft_error_keep(&error, start(job, &batches));
  double started = weft_seconds();
  if (error.status == WEFT_OK) weft_error_keep(&error, scheduler_run(batches, &job->result));
  if (error.status != WEFT_OK && env->outcome == WEFT_FINISHED) env->outcome = WEFT_BROKEN;

  if (job->result.hung) {
    if (job->result.hung_in_commit) return weft_error_raise(&error);
    job_end_outputs(job, &error);
  } else {
    job_end(job, &error);
  }
  weft_error_keep(&error, job_account(job, weft_seconds() - started));
  if (!job->result.hung) {
    scheduler_destroy(batches);
    job_end_services(job, &error);
    log_dropped_messages(env);
  }
  job->report.figures = env->figures;
  job->report.figure_count = env->figure_count;
  return weft_error_raise(&error);
}

void weft_job_stop(weft_job *job) {
  job->env.stop_requested = true;
}

void weft_job_destroy(weft_job *job) {
  if (!job || job->result.hung) return;
  conditions_destroy(&job->store);
  store_destroy(&job->store);
  for (uint32_t i = job->graph.all.count; i-- > 0;) {
    const node *it = job->graph.all.items[i];
    module_state *state = state_of(&job->env, it);
    if (state->created && it->type->destroy) it->type->destroy(it->self);
    scope_clear(&state->memory);
  }
  environment_destroy(&job->env);
  arena_clear(&job->graph.memory);
  spec_destroy(job->spec);
  free(job);
}

const weft_report *weft_job_report(const weft_job *job) {
  return &job->report;
}

const weft_outline *weft_job_outline(const weft_job *job) {
  return &job->graph.outline;
}

const char *weft_job_configuration(const weft_job *job) {
  return job->spec->configuration;
}
