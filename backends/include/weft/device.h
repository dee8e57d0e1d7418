/* Backends and their devices. A program can use these, with streams, memory, kernels and tasks,
 * without the rest of Weft: link `Weft::device`.
 *
 * - `cpu` has one device. Work runs at once on the calling thread, and its memory is the host's.
 * - `cuda` has the GPUs on which a test kernel of this build runs. That is tried on one GPU of each
 *   architecture, and on each that is not in the default compute mode; the others get no context
 *   until they are used. Calls on this backend change the thread's current GPU.
 * - `sim` behaves like a GPU but runs on a CPU, to find mistakes; see weft_sim_options.
 *
 * Hooks: any, or outside a job.
 * Threads: any.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_DEVICE_H
#define WEFT_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <weft/status.h>

/* An open `cpu`, `cuda` or `sim`, with all its devices. Backends share no state. */
typedef struct weft_backend weft_backend;

/* One GPU, real or simulated, or the host. */
typedef struct weft_device weft_device;

/* How `sim` behaves. Zeros give one device and no faults. Its device memory must come from Weft's
 * allocators. It shows these mistakes:
 *
 * - A missing wait: work runs only when somebody waits for it, and mostly newest first, so a reader
 *   overtakes its writer.
 * - Reading fresh or freed memory, which is poisoned.
 * - Relying on the order of a loop, which is shuffled. Breaking a rule of the loops is
 *   WEFT_ERROR_DEVICE.
 * - Using memory of another device, or a copy that overruns its block: WEFT_ERROR_MISUSE.
 *
 * It does not notice a kernel that is given ordinary host memory, host code that reads device
 * memory, or a race between lanes. So it does not replace a run on a real GPU. */
typedef struct weft_sim_options {
  uint32_t devices; /* how many, up to 64 */
  /* Draws the order of queued work and of loops. With one waiting thread, a seed repeats
   * exactly. */
  uint64_t seed;
  uint32_t poison; /* fresh and freed blocks hold the byte `0xA5 ^ poison` */
  uint64_t memory; /* the bytes of each device; 0 is no limit */
  /* The allocation or device call with this number, from 1, fails. See weft_backend_calls(). */
  uint64_t fail_call;
} weft_sim_options;

/* The best WEFT_VARIANT of a kernel that a launch may choose. */
typedef enum weft_tuning {
  WEFT_TUNING_BEST,     /* any that this machine runs; the default */
  WEFT_TUNING_AVX2,     /* any but `avx512` */
  WEFT_TUNING_BASELINE, /* `cpu` or `cuda`, which need no optional instructions */
  WEFT_TUNING_PORTABLE  /* none: the kernel's own source */
} weft_tuning;

/* How to open a backend. Zeros are the defaults. */
typedef struct weft_backend_options {
  weft_tuning tuning;   /* which variants of kernels may run */
  weft_sim_options sim; /* for `sim` alone */
} weft_backend_options;

/* Opens "cpu", "cuda" or "sim". An unknown name is WEFT_ERROR_CONFIG. No usable device is
 * WEFT_ERROR_UNAVAILABLE, and the message says why. "auto" or null opens "cuda" if that is usable.
 * Otherwise it opens "cpu", and weft_message() says why.
 * Hooks: none; a program calls it.
 * Threads: any, but one at a time.
 * Pointers: the caller owns `*backend`, and gives it to weft_backend_close(). `options` is copied,
 *   and may be null. */
WEFT_API weft_status weft_backend_open(const char *name, const weft_backend_options *options,
                                       weft_backend **backend);

/* Waits for the queued work, and then frees all streams, events and memory. Accepts null.
 * Hooks: none; a program calls it.
 * Threads: any, once no other uses the backend.
 * Pointers: frees `backend`, with its devices and allocators. */
WEFT_API void weft_backend_close(weft_backend *backend);

/* Gives "cpu", "cuda" or "sim".
 * Pointers: the text is static. */
WEFT_API const char *weft_backend_name(const weft_backend *backend);

/* Tells how many devices the backend has. */
WEFT_API uint32_t weft_backend_device_count(const weft_backend *backend);

/* Gives the device with this index, from 0, or null if there is none.
 * Pointers: the backend owns the device. */
WEFT_API weft_device *weft_backend_device(weft_backend *backend, uint32_t index);

/* Tells how many calls `sim` has numbered for `fail_call` so far, so that a test can fail each in
 * turn. It is 0 on other backends. */
WEFT_API uint64_t weft_backend_calls(const weft_backend *backend);

/* Gives the backend that has this device.
 * Pointers: the result belongs to whoever opened it. */
WEFT_API weft_backend *weft_device_backend(const weft_device *device);

/* Gives the device's index in its backend. */
WEFT_API uint32_t weft_device_index(const weft_device *device);

/* What a device is, as in CUDA's `cudaDeviceProp`. What a backend does not have is 0. Sizes are in
 * bytes. */
typedef struct weft_device_properties {
  char name[256];                   /* such as the GPU's model */
  int compute_major, compute_minor; /* its compute capability */
  /* Its multiprocessors, or on the host its cores; the threads of a warp; and the most threads and
   * registers of a block. */
  uint32_t multiprocessors, warp_size, threads_per_block, registers_per_block;
  uint32_t block_limit[3], grid_limit[3]; /* the greatest block and grid, in x, y and z */
  /* All its memory, what is free of that now, the shared memory of a block, and constant memory. */
  uint64_t total_memory, free_memory, shared_memory_per_block, constant_memory;
  uint64_t pitch_limit, alignment; /* the greatest pitch of a copy; the alignment of textures */
} weft_device_properties;

/* Fills `*properties` with the device's name, memory and limits. */
WEFT_API weft_status weft_device_query(weft_device *device, weft_device_properties *properties);

/* A size that CUDA lets a program set. */
typedef enum weft_limit {
  WEFT_LIMIT_STACK,  /* the stack of each thread */
  WEFT_LIMIT_PRINTF, /* the buffer for printf() in kernels */
  WEFT_LIMIT_HEAP    /* the heap for malloc() in kernels */
} weft_limit;

/* Asks for a limit, and stores the one that then holds in `*granted`. A refusal shows there, and is
 * no error. A backend with no such limits grants what was asked. */
WEFT_API weft_status weft_device_set_limit(weft_device *device, weft_limit limit, size_t bytes,
                                           size_t *granted);

#endif
