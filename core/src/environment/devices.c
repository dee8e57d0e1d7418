#include "environment/devices.h"

#include <string.h>
#include <weft/internal/claim.h>

/* Null `indices` stand for the first `count`. */
static weft_status choose(job_devices *self, memory_space space, const uint32_t *indices,
                          uint32_t count) {
  device_set *set = &self->sets[space];
  uint32_t present = weft_backend_device_count(set->backend);
  if (count == 0) return weft_fail(WEFT_ERROR_CONFIG, "a job needs at least one device");
  WEFT_TRY(ARENA_NEW(&self->memory, set->devices, count));
  for (uint32_t i = 0; i < count; i++) {
    set->devices[i] = weft_backend_device(set->backend, indices ? indices[i] : i);
    if (!set->devices[i])
      return weft_fail(WEFT_ERROR_CONFIG,
                       "there is no device %u; backend %s has %u, numbered from 0",
                       indices ? indices[i] : i, space_backend(space), present);
    for (uint32_t j = 0; j < i; j++)
      if (set->devices[j] == set->devices[i])
        return weft_fail(WEFT_ERROR_CONFIG, "device %u is named twice",
                         weft_device_index(set->devices[i]));
  }
  set->count = count;
  set->claimed = false;
  return WEFT_OK;
}

weft_status devices_choose(job_devices *self, const uint32_t *indices, uint32_t count) {
  return choose(self, self->space, indices, count);
}

static bool is_shard(const job_devices *self) {
  return self->options->shards > 1;
}

/* A shard takes the device of its rank or, if another process has that to itself, the next. */
static weft_status claim_one(device_set *set, uint32_t rank) {
  for (uint64_t i = rank; i < (uint64_t)rank + set->count; i++) {
    if (weft_device_claim(set->devices[i % set->count]) != WEFT_OK) continue;
    set->devices += i % set->count;
    set->count = 1;
    return WEFT_OK;
  }
  return weft_explain(WEFT_ERROR_UNAVAILABLE, "no usable GPU");
}

static weft_status claim(job_devices *self, memory_space space) {
  device_set *set = &self->sets[space];
  if (is_shard(self) && !set->claimed) WEFT_TRY(claim_one(set, self->options->local_rank));
  set->claimed = true;
  /* Host memory is pinned for the backend that gains most from it, which comes last. */
  for (memory_space each = 0; each < SPACE_COUNT; each++) {
    if (!self->sets[each].claimed) continue;
    self->pinned = weft_pinned_allocator(self->sets[each].backend);
    self->host_only = each == SPACE_HOST;
  }
  return WEFT_OK;
}

static weft_status open_space(job_devices *self, memory_space space) {
  device_set *set = &self->sets[space];
  if (set->backend) return WEFT_OK;
  WEFT_TRY((is_shard(self) ? weft_backend_open_unclaimed : weft_backend_open)(
      space_backend(space), &self->settings->backend_options, &set->backend));
  return choose(self, space, NULL, weft_backend_device_count(set->backend));
}

static bool is_auto(const job_devices *self) {
  return strcmp(self->settings->backend, "auto") == 0;
}

/* `status` is that of opening or claiming the job's backend. */
static weft_status fall_back_or_fail(job_devices *self, weft_status status) {
  if (!is_auto(self))
    return weft_explain(status, "%s: backend %s", self->settings->backend_location,
                        self->settings->backend);
  if (status != WEFT_ERROR_UNAVAILABLE) return status;
  self->space = SPACE_HOST;
  WEFT_TRY(weft_allocated(self->auto_reason = arena_print(&self->memory, "%s", weft_message())));
  weft_logger_write(&self->options->logger, WEFT_LOG_INFO, "job", "running on the CPU: %s",
                    self->auto_reason);
  return WEFT_OK;
}

weft_status devices_open(job_devices *self, const spec_options *settings,
                         const weft_job_options *options) {
  *self = (job_devices){.settings = settings, .options = options, .auto_reason = ""};
  WEFT_TRY(open_space(self, SPACE_HOST));
  WEFT_TRY(claim(self, SPACE_HOST));
  WEFT_TRY(weft_stream_create(self->sets[SPACE_HOST].devices[0], &self->host_stream));
  self->space = SPACE_CUDA;
  if (!is_auto(self)) WEFT_TRY(space_of_backend(settings->backend, &self->space));
  return fall_back_or_fail(self, open_space(self, self->space));
}

weft_status devices_claim(job_devices *self) {
  return fall_back_or_fail(self, claim(self, self->space));
}

weft_status devices_open_for(job_devices *self, const graph *g) {
  FOR_EACH_NODE(it, g->needed) {
    weft_status status = open_space(self, it->space);
    if (status == WEFT_OK) status = claim(self, it->space);
    WEFT_TRY(weft_explain(status, "%s: module '%s': backend %s", it->spec->location, it->label,
                          space_backend(it->space)));
  }
  for (const device_set *set = self->sets; set != self->sets + SPACE_COUNT; set++)
    for (uint32_t d = 0; d < set->count; d++)
      weft_allocator_set_budget(weft_device_allocator(set->devices[d]),
                                self->settings->device_memory);
  return WEFT_OK;
}

/* What a module has kept keeps the backends open too, and should not keep their caches. */
static void trim(const device_set *set) {
  for (uint32_t d = 0; set->claimed && d < set->count; d++)
    weft_allocator_trim(weft_device_allocator(set->devices[d]));
  if (set->claimed) weft_allocator_trim(weft_pinned_allocator(set->backend));
}

/* One backend's streams may copy to memory that a later one pinned, so that is closed last. */
void devices_close(job_devices *self) {
  weft_stream_destroy(self->host_stream);
  for (memory_space space = 0; self->has_kept && space < SPACE_COUNT; space++)
    trim(&self->sets[space]);
  for (memory_space space = 0; space < SPACE_COUNT; space++)
    weft_backend_close(self->sets[space].backend);
  arena_clear(&self->memory);
}
