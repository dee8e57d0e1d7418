#include "command.h"
#include "format.h"

#include <string.h>
#include <weft/device.h>
#include <weft/internal/basics.h>
#include <weft/internal/kinds.h>

static json_t *triple(const uint32_t values[3]) {
  return json_pack("[III]", (json_int_t)values[0], (json_int_t)values[1], (json_int_t)values[2]);
}

static json_t *device_json(uint32_t index, const weft_device_properties *device) {
  json_t *object =
      json_pack("{si so s[ii] so so}", "index", (int)index, "name", format_json_text(device->name),
                "compute_capability", device->compute_major, device->compute_minor, "block_limit",
                triple(device->block_limit), "grid_limit", triple(device->grid_limit));
#define ADD(member) json_object_set_new(object, #member, json_integer((json_int_t)device->member))
  ADD(multiprocessors);
  ADD(warp_size);
  ADD(threads_per_block);
  ADD(registers_per_block);
  ADD(total_memory);
  ADD(free_memory);
  ADD(shared_memory_per_block);
  ADD(constant_memory);
  ADD(pitch_limit);
  ADD(alignment);
  return object;
}

static void print_device(const char *backend, uint32_t index,
                         const weft_device_properties *device) {
  printf("%s:%u  %s\n", backend, index, device->name);
  if (device->total_memory)
    printf("  memory              %s, of which %s free\n", format_bytes(device->total_memory).text,
           format_bytes(device->free_memory).text);
  if (device->multiprocessors) printf("  processors          %u\n", device->multiprocessors);
  if (!device->compute_major) return;
  printf("  compute capability  %d.%d\n", device->compute_major, device->compute_minor);
  printf("  per block           %u threads in warps of %u, %u registers, %s shared memory\n",
         device->threads_per_block, device->warp_size, device->registers_per_block,
         format_bytes(device->shared_memory_per_block).text);
  printf("  largest block       %u x %u x %u\n", device->block_limit[0], device->block_limit[1],
         device->block_limit[2]);
  printf("  largest grid        %u x %u x %u\n", device->grid_limit[0], device->grid_limit[1],
         device->grid_limit[2]);
  printf("  constant memory     %s\n", format_bytes(device->constant_memory).text);
}

/* Appends the backend's devices to `list`, or prints them if that is null. */
static weft_status list_devices(const char *name, json_t *list) {
  weft_backend *backend;
  WEFT_TRY(weft_backend_open(name, NULL, &backend));
  weft_status status = WEFT_OK;
  for (uint32_t i = 0; i < weft_backend_device_count(backend); i++) {
    weft_device_properties device;
    if ((status = weft_device_query(weft_backend_device(backend, i), &device)) != WEFT_OK) break;
    if (list)
      json_array_append_new(list, device_json(i, &device));
    else
      print_device(name, i, &device);
  }
  weft_backend_close(backend);
  return status;
}

static weft_status show_backend(const char *name, json_t *all) {
  json_t *list = all ? json_array() : NULL;
  weft_status status = list_devices(name, list);
  const char *reason = status == WEFT_OK ? "" : weft_message();
  if (all)
    json_object_set_new(all, name,
                        json_pack("{sb so so}", "usable", status == WEFT_OK, "reason",
                                  format_json_text(reason), "devices", list));
  else if (status != WEFT_OK)
    printf("%s    not usable: %s\n", name, reason);
  return status;
}

static weft_status run(const arguments *args) {
  static const char *const names[] = {WEFT_BACKEND_NAMES};
  const char *required = option_text(args, "require");
  bool known = !required;
  for (size_t i = 0; !known && i < WEFT_COUNT_OF(names); i++)
    known = strcmp(required, names[i]) == 0;
  if (!known)
    return weft_fail(WEFT_ERROR_CONFIG, "--require: '%s' is not one of %s", required,
                     strchr(WEFT_BACKEND_CHOICES, '|') + 1);

  json_t *all = option_flag(args, "json") ? json_object() : NULL;
  weft_error error = {0};
  for (size_t i = 0; i < WEFT_COUNT_OF(names); i++) {
    weft_status status = show_backend(names[i], all);
    if (required && strcmp(required, names[i]) == 0)
      weft_error_keep(&error, weft_explain(status, "%s is required", required));
  }
  if (all) weft_error_keep(&error, format_json(stdout, all));
  return weft_error_raise(&error);
}

const command devices_command = {
    .name = "devices",
    .summary = "Lists each device and its limits.",
    .example = "weft devices --require cuda",
    .options =
        (const option[]){
            {"require", "BACKEND", "exit with 1 if it has no usable device"},
            {"json", NULL, "write JSON"},
            {0},
        },
    .run = run,
};
