#include "backend.h"

#include <weft/internal/claim.h>
#include <weft/internal/sharing.h>

static const backend_ops *const backends[] = {&cpu_ops, &cuda_ops, &sim_ops};

static weft_status find_ops(const char *name, const backend_ops **ops) {
  weft_nearest nearest = {.name = name};
  for (size_t i = 0; i < WEFT_COUNT_OF(backends); i++) {
    *ops = backends[i];
    if (strcmp(name, backends[i]->name) == 0) return WEFT_OK;
    weft_nearest_offer(&nearest, backends[i]->name);
  }
  return weft_fail(WEFT_ERROR_CONFIG, "unknown backend '%s' (there are auto, cpu, cuda and sim)%s",
                   name, nearest.hint);
}

static weft_status start(weft_backend *backend) {
  WEFT_TRY(backend->ops->open(backend));
  WEFT_TRY(WEFT_NEW(backend->devices, backend->device_count));
  for (uint32_t i = 0; i < backend->device_count; i++) {
    weft_device *device = &backend->devices[i];
    device->backend = backend;
    device->index = i;
    WEFT_TRY(allocator_create(backend, device, &device->allocator));
  }
  WEFT_TRY(allocator_create(backend, NULL, &backend->pinned));
  return notifier_create(&backend->notifier);
}

static weft_status open_with(const backend_ops *ops, const weft_backend_options *options,
                             bool unclaimed, weft_backend **backend) {
  if (options && (unsigned)options->tuning > WEFT_TUNING_PORTABLE)
    return weft_fail(WEFT_ERROR_CONFIG, "there is no tuning %d", (int)options->tuning);
  weft_backend *opened;
  WEFT_TRY(WEFT_NEW(opened, 1));
  opened->ops = ops;
  opened->unclaimed = unclaimed;
  if (options) opened->options = *options;
  weft_status status = start(opened);
  if (status == WEFT_OK) *backend = opened;
  if (status != WEFT_OK) weft_backend_close(opened);
  return status;
}

weft_status weft_backend_open(const char *name, const weft_backend_options *options,
                              weft_backend **backend) {
  *backend = NULL;
  if (!name || strcmp(name, "auto") == 0) {
    weft_status status = open_with(&cuda_ops, options, false, backend);
    return status == WEFT_ERROR_UNAVAILABLE ? open_with(&cpu_ops, options, false, backend) : status;
  }
  const backend_ops *ops;
  WEFT_TRY(find_ops(name, &ops));
  return open_with(ops, options, false, backend);
}

weft_status weft_backend_open_unclaimed(const char *name, const weft_backend_options *options,
                                        weft_backend **backend) {
  *backend = NULL;
  const backend_ops *ops;
  WEFT_TRY(find_ops(name, &ops));
  return open_with(ops, options, true, backend);
}

weft_status weft_device_claim(weft_device *device) {
  const backend_ops *ops = device->backend->ops;
  return ops->claim ? ops->claim(device) : WEFT_OK;
}

void weft_backend_retain(weft_backend *backend) {
  backend->other_owners++;
}

void weft_backend_close(weft_backend *backend) {
  if (!backend || backend->other_owners-- > 0) return;
  weft_error earlier = {0};
  weft_error_keep(&earlier, WEFT_ERROR_DEVICE); /* a lost device must not hide the caller's cause */
  notifier_destroy(backend->notifier);
  uint32_t count = backend->devices ? backend->device_count : 0;
  for (uint32_t i = 0; i < count; i++) streams_drain(&backend->devices[i]);
  allocator_destroy(backend->pinned);
  for (uint32_t i = 0; i < count; i++) {
    allocator_destroy(backend->devices[i].allocator);
    events_close(&backend->devices[i]);
    streams_close(&backend->devices[i]);
  }
  if (backend->ops->close) backend->ops->close(backend);
  free(backend->devices);
  free(backend);
  (void)weft_error_raise(&earlier);
}

const char *weft_backend_name(const weft_backend *backend) {
  return backend->ops->name;
}

uint32_t weft_backend_device_count(const weft_backend *backend) {
  return backend->device_count;
}

weft_device *weft_backend_device(weft_backend *backend, uint32_t index) {
  return index < backend->device_count ? &backend->devices[index] : NULL;
}

uint64_t weft_backend_calls(const weft_backend *backend) {
  return backend->calls;
}

weft_allocator *weft_pinned_allocator(weft_backend *backend) {
  return backend->pinned;
}

weft_backend *weft_device_backend(const weft_device *device) {
  return device->backend;
}

uint32_t weft_device_index(const weft_device *device) {
  return device->index;
}

int weft_device_ordinal(const weft_device *device) {
  const backend_ops *ops = device->backend->ops;
  return ops->ordinal ? ops->ordinal(device) : -1;
}

weft_status weft_device_use(const weft_device *device) {
  return device->backend->ops->use ? device->backend->ops->use(device) : WEFT_OK;
}

void weft_device_finish(weft_device *device) {
  if (device->backend->ops->finish) device->backend->ops->finish(device);
}

void *weft_stream_handle(const weft_stream *stream) {
  return stream->ops->ordinal ? stream->native : NULL;
}

weft_allocator *weft_device_allocator(weft_device *device) {
  return device->allocator;
}

weft_traffic weft_device_traffic(const weft_device *device) {
  return (weft_traffic){device->to_device, device->to_host};
}

weft_status weft_device_query(weft_device *device, weft_device_properties *properties) {
  *properties = (weft_device_properties){.alignment = BLOCK_ALIGNMENT};
  return device->backend->ops->query(device, properties);
}

weft_status weft_device_set_limit(weft_device *device, weft_limit limit, size_t bytes,
                                  size_t *granted) {
  if ((unsigned)limit > WEFT_LIMIT_HEAP)
    return weft_fail(WEFT_ERROR_CONFIG, "there is no device limit %d", (int)limit);
  const backend_ops *ops = device->backend->ops;
  *granted = bytes;
  return ops->set_limit ? ops->set_limit(device, limit, granted) : WEFT_OK;
}
