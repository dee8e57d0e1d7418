#include "services.h"

#include <inttypes.h>
#include <weft/memory.h>

enum { MOST_DEVICES = 64, MOST_BLOCKS = 4096 };

typedef struct {
  weft_integers devices;
  uint64_t stack, printf_buffer, heap;
  uint32_t device_blocks, pinned_blocks;
  uint64_t device_block_size, pinned_block_size;
} device_setup;

static weft_status create(weft_context *ctx) {
  const device_setup *self = weft_self(ctx);
  if (!weft_given(ctx, "devices")) return WEFT_OK;
  if (self->devices.count == 0) return weft_fail(WEFT_ERROR_CONFIG, "'devices' lists none");
  uint32_t indices[MOST_DEVICES];
  uint64_t listed = 0;
  for (uint32_t i = 0; i < self->devices.count; i++) {
    uint32_t index = (uint32_t)self->devices.items[i];
    if (listed >> index & 1) return weft_fail(WEFT_ERROR_CONFIG, "'devices' lists %u twice", index);
    listed |= UINT64_C(1) << index;
    indices[i] = index;
  }
  return weft_use_devices(ctx, indices, self->devices.count);
}

/* Leaves in `*bytes` what the device has granted. */
static weft_status set_limit(weft_context *ctx, weft_device *device, weft_limit limit,
                             const char *name, uint64_t *bytes) {
  if (*bytes == 0) return WEFT_OK;
  size_t granted;
  WEFT_TRY(weft_device_set_limit(device, limit, *bytes, &granted));
  if (granted < *bytes)
    weft_log(ctx, WEFT_LOG_WARNING, "%s refused a %s of %" PRIu64 " bytes; it has %zu",
             device_name_of(device).text, name, *bytes, granted);
  *bytes = granted;
  return WEFT_OK;
}

/* Takes all the blocks at once, then leaves them in the allocator's cache. */
static weft_status preallocate(weft_allocator *allocator, uint32_t count, uint64_t bytes) {
  void **blocks;
  WEFT_TRY(WEFT_NEW(blocks, count));
  weft_status status = WEFT_OK;
  for (uint32_t i = 0; i < count && status == WEFT_OK; i++)
    status = weft_alloc(allocator, NULL, bytes, &blocks[i]);
  for (uint32_t i = 0; i < count; i++) weft_free(allocator, NULL, blocks[i]);
  free(blocks);
  return weft_explain(status, "cannot preallocate %u blocks of %" PRIu64 " bytes", count, bytes);
}

static weft_status set_up(weft_context *ctx, weft_device *device, device_setup asked) {
  WEFT_TRY(set_limit(ctx, device, WEFT_LIMIT_STACK, "stack", &asked.stack));
  WEFT_TRY(set_limit(ctx, device, WEFT_LIMIT_PRINTF, "printf buffer", &asked.printf_buffer));
  WEFT_TRY(set_limit(ctx, device, WEFT_LIMIT_HEAP, "heap", &asked.heap));
  WEFT_TRY(
      preallocate(weft_device_allocator(device), asked.device_blocks, asked.device_block_size));

  weft_device_properties has;
  WEFT_TRY(weft_device_query(device, &has));
  device_name name = device_name_of(device);
  uint64_t cached = weft_allocator_usage(weft_device_allocator(device)).cached;
  weft_log(ctx, WEFT_LOG_INFO,
           "%s is %s, with %" PRIu64 " of %" PRIu64 " MiB free and %" PRIu64 " MiB preallocated",
           name.text, has.name, has.free_memory >> 20, has.total_memory >> 20, cached >> 20);
  return measure_all(ctx, "device_setup", name.text,
                     (const named_value[]){{"total_bytes", (double)has.total_memory},
                                           {"free_bytes", (double)has.free_memory},
                                           {"preallocated_bytes", (double)cached},
                                           {"stack", (double)asked.stack},
                                           {"printf_buffer", (double)asked.printf_buffer},
                                           {"heap", (double)asked.heap},
                                           {0}});
}

static weft_status begin_job(weft_context *ctx) {
  const device_setup *self = weft_self(ctx);
  weft_device *device;
  for (uint32_t i = 0; (device = weft_device_at(ctx, i)); i++)
    WEFT_TRY(weft_explain(set_up(ctx, device, *self), "%s", device_name_of(device).text));
  weft_allocator *pinned = weft_pinned_allocator(weft_job_of(ctx).backend);
  WEFT_TRY(weft_explain(preallocate(pinned, self->pinned_blocks, self->pinned_block_size),
                        "pinned memory"));
  return weft_measure(ctx, "device_setup", "pinned", "preallocated_bytes",
                      (double)weft_allocator_usage(pinned).cached);
}

/* The modules have ended. Device memory goes back before the pinned memory that fed it. */
static weft_status end_job(weft_context *ctx) {
  weft_device *device;
  for (uint32_t i = 0; (device = weft_device_at(ctx, i)); i++)
    weft_allocator_trim(weft_device_allocator(device));
  weft_allocator_trim(weft_pinned_allocator(weft_job_of(ctx).backend));
  return WEFT_OK;
}

const weft_module_type device_setup_type = {
    .name = "device_setup",
    .help = "Chooses the devices, sets their limits, and fills the allocators' caches.",
    .kind = WEFT_SERVICE,
    .size = sizeof(device_setup),
    .fields =
        (const weft_field[]){
            WEFT_PARAM(device_setup, devices,
                       "the indices of the devices to use, as in `weft devices`; by default all, "
                       "or for a shard one",
                       .optional = true, .min = 0, .max = MOST_DEVICES - 1),
            WEFT_BYTES(device_setup, stack,
                       "CUDA's stack per thread. This and the next two have no effect on cpu and "
                       "sim, and the job warns if less is granted",
                       .optional = true),
            WEFT_BYTES(device_setup, printf_buffer, "CUDA's buffer for printf in kernels",
                       .optional = true),
            WEFT_BYTES(device_setup, heap, "CUDA's heap for malloc in kernels", .optional = true),
            WEFT_PARAM(device_setup, device_blocks,
                       "blocks to put in each device's cache before the first event; the caches "
                       "are emptied after the modules have ended",
                       .fallback = "0", .max = MOST_BLOCKS),
            WEFT_BYTES(device_setup, device_block_size, "the size of each device block",
                       .fallback = "16MiB"),
            WEFT_PARAM(device_setup, pinned_blocks,
                       "blocks to put in the cache of pinned host memory", .fallback = "0",
                       .max = MOST_BLOCKS),
            WEFT_BYTES(device_setup, pinned_block_size, "the size of each pinned block",
                       .fallback = "16MiB"),
            {0},
        },
    .create = create,
    .begin_job = begin_job,
    .end_job = end_job,
};
