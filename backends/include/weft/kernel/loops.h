/* Functions, loops and local memory: part of <weft/kernel.h>.
 *
 * A kernel works in an element loop, or in a group loop with lane loops inside it. No other loops
 * of these nest. An index is a `uint32_t`, and `n` is evaluated once. The rules:
 *
 * - Iterations must not depend on their order. `cpu` runs them in order, and `sim` shuffles them.
 * - Code outside element loops and lane loops is run by every lane. It may read memory and branch
 *   on what it read, but must not write memory, not even with an atomic.
 * - Inside a lane loop, write only variables declared there, local memory and global memory.
 * - `continue` ends an iteration. `break` and `return` must not leave one of these loops.
 * - Nothing orders two element or group loops of one kernel. Use two kernels.
 *
 * On `sim`, a loop or atomic in the wrong place, or a `break` or `return` out of a loop, fails with
 * WEFT_ERROR_DEVICE and the kernel's name. But `sim` runs one lane after another, so it cannot see
 * a plain write in the wrong place, a forgotten WEFT_LOCAL or a race between lanes. On a GPU,
 * `weft run --validate cpu` and compute-sanitizer's `racecheck` can.
 *
 * Hooks: in a kernel.
 * Threads: any.
 * Pointers: none.
 * Since: 0.1. */
#ifndef WEFT_KERNEL_LOOPS_H
#define WEFT_KERNEL_LOOPS_H

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <weft/export.h>

#ifdef __CUDACC__
/* Marks a function in a header that both host code and kernels can call. */
#define WEFT_FUNCTION static inline WEFT_UNUSED __host__ __device__

/* Marks a function in a header that only kernels call. It may hold loops and local memory. */
#define WEFT_KERNEL_FUNCTION static __forceinline__ WEFT_UNUSED __device__

/* Marks the declaration and the definition of a function in a static library, which both host code
 * and kernels can call. CMake's `weft_add_device_library(NAME SOURCE...)` builds that, and
 * `weft_link_device_library(TARGET NAME)` links it. nvcc compiles those sources too, so they keep
 * to the common subset of C and C++. */
#define WEFT_LIBRARY_FUNCTION WEFT_EXTERN __host__ __device__
#else
#define WEFT_FUNCTION static inline WEFT_UNUSED
#define WEFT_KERNEL_FUNCTION static inline WEFT_UNUSED
#define WEFT_LIBRARY_FUNCTION WEFT_EXTERN
#endif

#ifdef __CUDA_ARCH__
/* Stands for `static const` on an array at file scope, which a GPU could not read otherwise. Both
 * kernels and host code can read it: `WEFT_CONSTANT float radii[] = {3, 7, 11};` Since: 0.2. */
#define WEFT_CONSTANT static WEFT_UNUSED __device__ const
#else
#define WEFT_CONSTANT static WEFT_UNUSED const
#endif

/* Inside a group loop: has one lane run the next statement. It is a lane loop of one iteration. */
#define WEFT_ONCE WEFT_FOR_LANES(weft_once_, 1)

/* How `sim` shuffles loops and checks their rules. Entering a loop draws its first index. */
typedef enum weft_loop_ { WEFT_NO_LOOP_, WEFT_ELEMENTS_, WEFT_GROUPS_, WEFT_LANES_ } weft_loop_;
WEFT_API uint32_t weft_enter_loop_(weft_loop_ kind, uint32_t count);
WEFT_API uint32_t weft_draw_step_(uint32_t count);
WEFT_API void weft_leave_loop_(uint32_t iterations_left);
WEFT_API void weft_check_atomic_(void);

WEFT_API void weft_host_trap_(void);
WEFT_API void weft_host_sleep_(uint32_t microseconds);

#if defined(__CUDACC__)

/* Stops at `end`, where a plain sum could wrap around. */
WEFT_KERNEL_FUNCTION uint32_t weft_stride_(uint32_t index, uint32_t stride, uint32_t end) {
  return index + min(stride, end - index);
}

WEFT_KERNEL_FUNCTION uint32_t weft_barrier_(uint32_t result) {
  __syncthreads();
  return result;
}

#define WEFT_STRIDED_(i, n, first, stride)                                                         \
  for (uint32_t i##_end_ = (n), i = (first); i < i##_end_; i = weft_stride_(i, stride, i##_end_))

#define WEFT_LOCAL __shared__
#define WEFT_FOR_ELEMENTS(i, n)                                                                    \
  WEFT_STRIDED_(i, n, (blockIdx.x * blockDim.x) + threadIdx.x, (gridDim.x * blockDim.x))
#define WEFT_FOR_GROUPS(g, n) WEFT_STRIDED_(g, n, blockIdx.x, gridDim.x)

/* The outer loop below runs once. It holds the barriers, which all lanes must reach together. */

#define WEFT_FOR_LANES(i, n)                                                                       \
  for (uint32_t i##_count_ = (n), i##_open_ = weft_barrier_(1); i##_open_;                         \
       i##_open_ = weft_barrier_(0))                                                               \
    for (uint32_t i = threadIdx.x; i < i##_count_; i += blockDim.x)

#else

#ifdef WEFT_FOR_SIM_
static inline void weft_end_loop_(const uint32_t *left) {
  weft_leave_loop_(*left);
}

/* Starts anywhere, and goes round in steps that share no factor with `n`. */
#define WEFT_LOOP_(kind, i, n)                                                                     \
  for (uint32_t i##_end_ = (n), i = weft_enter_loop_(kind, i##_end_),                              \
                i##_step_ = weft_draw_step_(i##_end_),                                             \
                i##_left_ __attribute__((cleanup(weft_end_loop_))) = i##_end_;                     \
       i##_left_; i##_left_--, i = i < i##_step_ ? i + (i##_end_ - i##_step_) : i - i##_step_)
#else
#define WEFT_LOOP_(kind, i, n) for (uint32_t i##_end_ = (n), i = 0; i < i##_end_; i++)
#endif

/* Inside a group loop: marks a variable that the group's lanes share. It takes no initializer, and
 * is undefined at first; `sim` poisons it with GCC 12 or Clang. On `cuda` it is shared memory, of
 * which a kernel has 48 KiB. */
#define WEFT_LOCAL

/* An element loop: `i` goes from 0 to `n - 1`, spread over all threads of the device. */
#define WEFT_FOR_ELEMENTS(i, n) WEFT_LOOP_(WEFT_ELEMENTS_, i, n)

/* A group loop: `g` goes from 0 to `n - 1`, and one group of lanes runs each iteration. On `cuda` a
 * group is a block, and a lane is one of its threads. */
#define WEFT_FOR_GROUPS(g, n) WEFT_LOOP_(WEFT_GROUPS_, g, n)

/* A lane loop, inside a group loop: `i` goes from 0 to `n - 1`, spread over the group's lanes. All
 * lanes wait for each other before and after it. `n` is at most 2^32 - 1,024. */
#define WEFT_FOR_LANES(i, n) WEFT_LOOP_(WEFT_LANES_, i, n)

#endif

/* Ends the kernel with WEFT_ERROR_DEVICE, which stops a job. On `cuda` and `sim` the device is lost
 * for good. Outside a kernel it does nothing. */
WEFT_FUNCTION void weft_trap(void) {
#ifdef __CUDA_ARCH__
  __trap();
#else
  weft_host_trap_();
#endif
}

/* Makes a kernel slow, for tests. It keeps no CPU busy. */
WEFT_FUNCTION void weft_sleep(uint32_t microseconds) {
#ifdef __CUDA_ARCH__
  uint64_t start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start)::"memory");
  do {
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
  } while (now - start < microseconds * UINT64_C(1000));
#else
  weft_host_sleep_(microseconds);
#endif
}

#endif
