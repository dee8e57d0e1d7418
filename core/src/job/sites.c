/* Opening a job's backends, and choosing its devices. */
#include <string.h>

#include "job/state.h"

weft_status job_use_devices(weft_job *job, place where, const uint32_t *indices, uint32_t count) {
  site *self = &job->sites[where];
  uint32_t present = weft_backend_device_count(self->backend);
  if (count == 0) return weft_fail(WEFT_ERROR_CONFIG, "a job needs at least one device");
  WEFT_TRY(ARENA_NEW(&job->memory, self->devices, count));
  for (uint32_t i = 0; i < count; i++) {
    self->devices[i] = weft_backend_device(self->backend, indices ? indices[i] : i);
    if (!self->devices[i])
      return weft_fail(WEFT_ERROR_CONFIG,
                       "there is no device %u; backend %s has %u, numbered from 0",
                       indices ? indices[i] : i, place_name(where), present);
    for (uint32_t j = 0; j < i; j++)
      if (self->devices[j] == self->devices[i])
        return weft_fail(WEFT_ERROR_CONFIG, "device %u is named twice",
                         weft_device_index(self->devices[i]));
  }
  self->count = count;
  if (job->options.shards > 1) {
    self->devices += job->options.local_rank % count;
    self->count = 1;
  }
  return WEFT_OK;
}

static weft_status open_site(weft_job *job, place where) {
  site *self = &job->sites[where];
  if (self->backend) return WEFT_OK;
  WEFT_TRY(
      weft_backend_open(place_name(where), &job->spec->options.backend_options, &self->backend));
  return job_use_devices(job, where, NULL, weft_backend_device_count(self->backend));
}

static weft_status open_best(weft_job *job) {
  job->place = PLACE_CUDA;
  weft_status status = open_site(job, PLACE_CUDA);
  if (status != WEFT_ERROR_UNAVAILABLE) return status;
  job->place = PLACE_HOST;
  job->report.backend_reason = arena_print(&job->memory, "%s", weft_message());
  WEFT_TRY(weft_allocated(job->report.backend_reason));
  weft_logger_write(&job->options.logger, WEFT_LOG_INFO, "job", "backend auto is cpu: %s",
                    job->report.backend_reason);
  return WEFT_OK;
}

/* Host memory is pinned for the device that gains most from it. */
static void choose_pinned(weft_job *job) {
  for (place where = 0; where < PLACE_COUNT; where++) {
    if (!job->sites[where].backend) continue;
    job->pinned = weft_pinned_allocator(job->sites[where].backend);
    job->on_host_only = where == PLACE_HOST;
  }
}

weft_status job_open_backend(weft_job *job) {
  const spec_options *options = &job->spec->options;
  WEFT_TRY(open_site(job, PLACE_HOST));
  WEFT_TRY(weft_stream_create(job->sites[PLACE_HOST].devices[0], &job->host_stream));
  if (strcmp(options->backend, "auto") == 0) {
    WEFT_TRY(open_best(job));
  } else {
    WEFT_TRY(place_named(options->backend, &job->place));
    WEFT_TRY(weft_explain(open_site(job, job->place), "%s: backend %s", options->backend_location,
                          options->backend));
  }
  choose_pinned(job);
  return WEFT_OK;
}

weft_status job_open_other_backends(weft_job *job) {
  FOR_EACH_NODE(it, job->graph.needed)
    WEFT_TRY(weft_explain(open_site(job, it->place), "%s: module '%s': backend %s",
                          it->spec->location, it->label, place_name(it->place)));
  choose_pinned(job);
  for (const site *it = job->sites; it != job->sites + PLACE_COUNT; it++)
    for (uint32_t d = 0; d < it->count; d++)
      weft_allocator_set_budget(weft_device_allocator(it->devices[d]),
                                job->spec->options.device_memory);
  return WEFT_OK;
}

/* One backend's streams may copy to memory that a later one pinned, so that is closed last. */
void job_close_backends(weft_job *job) {
  weft_stream_destroy(job->host_stream);
  for (place where = 0; where < PLACE_COUNT; where++) weft_backend_close(job->sites[where].backend);
}
