#include "job/report.h"

#include <weft/internal/kinds.h>

/* Only counts them if `files` is null. */
static uint32_t list_files(const graph *g, weft_input_file *files) {
  uint32_t count = 0;
  FOR_EACH_NODE(it, g->needed) {
    if (it->original) continue;
    FOR_EACH_FIELD(field, it->type->fields) {
      weft_texts paths = spec_files(it->spec, field);
      for (uint32_t i = 0; i < paths.count; i++, count++)
        if (files) files[count] = (weft_input_file){it->label, paths.items[i], it == g->source};
    }
  }
  return count;
}

static weft_status name_devices(environment *env, const char **names) {
  const device_set *used = &env->devices.sets[env->devices.space];
  *names = "";
  for (uint32_t d = 0; d < used->count; d++) {
    weft_device_properties properties;
    WEFT_TRY(weft_device_query(used->devices[d], &properties));
    WEFT_TRY(weft_allocated(*names = arena_print(&env->memory, "%s%s%s", *names, d ? "\n" : "",
                                                 properties.name)));
  }
  return WEFT_OK;
}

weft_status job_describe(weft_job *job) {
  environment *env = &job->env;
  job->report = (weft_report){.backend = space_backend(env->devices.space),
                              .backend_reason = env->devices.auto_reason,
                              .threads = env->threads,
                              .slots = env->slot_count,
                              .working_slots = env->working_slots,
                              .batch = env->limits.events,
                              .devices = env->devices.sets[env->devices.space].count,
                              .in_flight = ""};
  weft_input_file *files;
  WEFT_TRY(ARENA_NEW(&env->memory, files, list_files(&job->graph, NULL)));
  env->provenance = (weft_provenance){.version = WEFT_VERSION,
                                      .threads = env->threads,
                                      .slots = env->slot_count,
                                      .configuration = job->spec->configuration,
                                      .settings = job->spec->settings,
                                      .backend = job->report.backend,
                                      .backend_reason = job->report.backend_reason,
                                      .file_count = list_files(&job->graph, files),
                                      .files = files,
                                      .plugins = job->spec->plugins,
                                      .max_events = job->spec->options.max_events,
                                      .options = env->options};
  return name_devices(env, &env->provenance.devices);
}

static void account_for_devices(const job_devices *devices, weft_report *report) {
  report->peak_host_bytes = weft_allocator_usage(devices->pinned).peak;
  for (const device_set *it = devices->sets; it != devices->sets + SPACE_COUNT; it++) {
    for (uint32_t d = 0; d < it->count; d++) {
      weft_traffic traffic = weft_device_traffic(it->devices[d]);
      report->bytes_to_device += traffic.to_device;
      report->bytes_to_host += traffic.to_host;
      uint64_t peak = weft_allocator_usage(weft_device_allocator(it->devices[d])).peak;
      report->peak_device_bytes = WEFT_MAX(report->peak_device_bytes, peak);
    }
  }
}

weft_status job_account(weft_job *job, double seconds) {
  environment *env = &job->env;
  weft_report *report = &job->report;
  report->seconds = seconds;
  report->batch = batch_limits_freeze(&env->limits);
  report->events_read = env->events_read;
  report->events_failed = env->events_failed;
  if (job->result.in_flight) report->in_flight = job->result.in_flight;
  account_for_devices(&env->devices, report);

  bool first = true;
  FOR_EACH_NODE(it, job->graph.consumers) {
    const module_state *seen = state_of(env, it);
    if (!node_is(it, WEFT_WRITER) || !seen->begun) continue;
    if (first) {
      report->events_written = seen->written;
      report->events_rejected = seen->rejected;
      /* When a job breaks, the output may hold batches that never came to their end. */
      report->events_failed = WEFT_MAX(report->events_failed, seen->failed);
      report->events_read =
          WEFT_MAX(report->events_read, seen->written + seen->rejected + seen->failed);
    }
    first = false;
    WEFT_TRY(environment_add_figure(env, "outputs", it->label, "written", (double)seen->written));
    WEFT_TRY(environment_add_figure(env, "outputs", it->label, "rejected", (double)seen->rejected));
    WEFT_TRY(environment_add_figure(env, "outputs", it->label, "failed", (double)seen->failed));
  }
  return WEFT_OK;
}
