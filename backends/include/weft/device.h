/* Backends and their devices. Every call here is thread-safe, but for opening and closing. */
#ifndef WEFT_DEVICE_H
#define WEFT_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <weft/status.h>

typedef struct weft_backend weft_backend;
typedef struct weft_device weft_device;

/* How `sim` behaves. Zeros give one device and no faults. */
typedef struct weft_sim_options {
  uint32_t devices;
  uint64_t seed;      /* draws the order of queued work and of loop iterations */
  uint32_t poison;    /* fresh and freed blocks hold 0xA5 ^ this byte */
  uint64_t memory;    /* bytes per device; 0 is no limit */
  uint64_t fail_call; /* the allocation or device call with this number, from 1, fails */
} weft_sim_options;

/* The best tuned variant of a kernel that a launch may choose. */
typedef enum weft_tuning {
  WEFT_TUNING_BEST,     /* whatever this machine runs */
  WEFT_TUNING_AVX2,     /* no AVX-512 */
  WEFT_TUNING_BASELINE, /* tuned for the backend, with no optional instruction set */
  WEFT_TUNING_PORTABLE  /* the portable source */
} weft_tuning;

typedef struct weft_backend_options {
  weft_tuning tuning;
  weft_sim_options sim;
} weft_backend_options;

/* Opens "cpu", "cuda" or "sim". `options` is copied and may be null. Backends share no state.
 * An unknown name is WEFT_ERROR_CONFIG; no usable device is WEFT_ERROR_UNAVAILABLE, with why.
 * "auto", or null, opens "cuda" if it is usable, or else "cpu", and weft_message() says why. */
WEFT_API weft_status weft_backend_open(const char *name, const weft_backend_options *options,
                                       weft_backend **backend);

/* Waits for queued work, then frees all streams, events and memory. Accepts null. */
WEFT_API void weft_backend_close(weft_backend *backend);

WEFT_API const char *weft_backend_name(const weft_backend *backend);
WEFT_API uint32_t weft_backend_device_count(const weft_backend *backend);

/* Borrowed from the backend; null if there is no such device. */
WEFT_API weft_device *weft_backend_device(weft_backend *backend, uint32_t index);

/* The calls that `sim` has numbered for `fail_call` so far; 0 on other backends. */
WEFT_API uint64_t weft_backend_calls(const weft_backend *backend);

WEFT_API weft_backend *weft_device_backend(const weft_device *device);
WEFT_API uint32_t weft_device_index(const weft_device *device);

/* As in CUDA's cudaDeviceProp; `alignment` is that of textures. On the host, `multiprocessors` are
 * cores. What a backend does not have is 0. Sizes are in bytes. */
typedef struct weft_device_properties {
  char name[256];
  int compute_major, compute_minor;
  uint32_t multiprocessors, warp_size, threads_per_block, registers_per_block;
  uint32_t block_limit[3], grid_limit[3];
  uint64_t total_memory, free_memory, shared_memory_per_block, constant_memory;
  uint64_t pitch_limit, alignment;
} weft_device_properties;

WEFT_API weft_status weft_device_query(weft_device *device, weft_device_properties *properties);

typedef enum weft_limit { WEFT_LIMIT_STACK, WEFT_LIMIT_PRINTF, WEFT_LIMIT_HEAP } weft_limit;

/* Asks for a CUDA limit, and reads back what holds. A refusal shows in `*granted` and is no error.
 * A backend with no such limits grants what was asked. */
WEFT_API weft_status weft_device_set_limit(weft_device *device, weft_limit limit, size_t bytes,
                                           size_t *granted);

#endif
