/* What a job says about itself: its provenance before the run, and its report after. */
#include <string.h>

#include "job/state.h"

/* Only counts them if `files` is null. */
static uint32_t list_files(const graph *g, weft_input_file *files) {
  uint32_t count = 0;
  FOR_EACH_NODE(it, g->needed) {
    if (it->original) continue;
    FOR_EACH_FIELD(field, it->type->fields) {
      const void *member = (const char *)it->spec->parameters + field->offset;
      weft_texts paths = {0};
      if (field->kind == WEFT_FIELD_FILES) paths = *(const weft_texts *)member;
      if (field->kind == WEFT_FIELD_FILE && *(const char *const *)member)
        paths = (weft_texts){1, member};
      for (uint32_t i = 0; i < paths.count; i++, count++)
        if (files) files[count] = (weft_input_file){it->label, paths.items[i], it == g->source};
    }
  }
  return count;
}

static weft_status name_devices(weft_job *job, const char **names) {
  const site *used = &job->sites[job->place];
  *names = "";
  for (uint32_t d = 0; d < used->count; d++) {
    weft_device_properties properties;
    WEFT_TRY(weft_device_query(used->devices[d], &properties));
    WEFT_TRY(weft_allocated(*names = arena_print(&job->memory, "%s%s%s", *names, d ? "\n" : "",
                                                 properties.name)));
  }
  return WEFT_OK;
}

weft_status job_describe(weft_job *job) {
  weft_report *report = &job->report;
  report->backend = place_name(job->place);
  report->threads = job->threads;
  report->slots = job->slot_count;
  report->working_slots = job->window;
  report->batch = job->batch_events;
  report->devices = job->sites[job->place].count;

  weft_input_file *files;
  WEFT_TRY(ARENA_NEW(&job->memory, files, list_files(&job->graph, NULL)));
  job->provenance = (weft_provenance){.version = WEFT_VERSION,
                                      .configuration = job->spec->configuration,
                                      .settings = job->spec->settings,
                                      .backend = report->backend,
                                      .backend_reason = report->backend_reason,
                                      .file_count = list_files(&job->graph, files),
                                      .files = files,
                                      .plugins = job->spec->plugins,
                                      .max_events = job->spec->options.max_events,
                                      .options = job->options};
  return name_devices(job, &job->provenance.devices);
}

static void account_for_devices(weft_job *job) {
  weft_report *report = &job->report;
  report->peak_host_bytes = weft_allocator_usage(job->pinned).peak;
  for (const site *it = job->sites; it != job->sites + PLACE_COUNT; it++) {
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
  weft_report *report = &job->report;
  pthread_mutex_lock(&job->order.lock);
  report->seconds = seconds;
  report->events_read = job->order.events_read;
  report->events_failed = job->order.events_failed;
  if (job->order.in_flight) report->in_flight = job->order.in_flight;
  pthread_mutex_unlock(&job->order.lock);
  account_for_devices(job);

  bool first = true;
  FOR_EACH_NODE(it, job->graph.committers) {
    if (!node_is(it, WEFT_WRITER) || !it->begun) continue;
    if (first) {
      report->events_written = it->written;
      report->events_rejected = it->rejected;
      /* When a job breaks, the output may hold batches that never came to their end. */
      report->events_failed = WEFT_MAX(report->events_failed, it->failed);
      report->events_read = WEFT_MAX(report->events_read, it->written + it->rejected + it->failed);
    }
    first = false;
    WEFT_TRY(job_add_figure(job, "outputs", it->label, "written", (double)it->written));
    WEFT_TRY(job_add_figure(job, "outputs", it->label, "rejected", (double)it->rejected));
    WEFT_TRY(job_add_figure(job, "outputs", it->label, "failed", (double)it->failed));
  }
  return WEFT_OK;
}
