/* Part of <weft/kernel.h>: functions, loops and group-local memory.
 *
 *   WEFT_FOR_ELEMENTS(i, n)  independent iterations, spread over the whole device
 *   WEFT_FOR_GROUPS(g, n)    independent iterations, each run by one group of lanes
 *   WEFT_FOR_LANES(i, n)     inside a group: iterations spread over its lanes, between barriers
 *   WEFT_ONCE                inside a group: a lane loop of one iteration
 *   WEFT_LOCAL               inside a group: a variable that its lanes share, at first undefined
 *
 * Indices are uint32_t, `n` is evaluated once, and the order of iterations is undefined. `continue`
 * ends an iteration; `break` and `return` must not leave a loop. Code between lane loops is the
 * same for all lanes and writes no memory. */
#ifndef WEFT_KERNEL_LOOPS_H
#define WEFT_KERNEL_LOOPS_H

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <weft/export.h>

/* WEFT_FUNCTION          can be called from host code and from kernels
 * WEFT_KERNEL_FUNCTION   is for kernels alone, and may hold loops
 * WEFT_LIBRARY_FUNCTION  is a WEFT_FUNCTION that weft_add_device_library() compiles separately */
#ifdef __CUDACC__
#define WEFT_FUNCTION static inline WEFT_UNUSED __host__ __device__
#define WEFT_KERNEL_FUNCTION static __forceinline__ WEFT_UNUSED __device__
#define WEFT_LIBRARY_FUNCTION WEFT_EXTERN __host__ __device__
#else
#define WEFT_FUNCTION static inline WEFT_UNUSED
#define WEFT_KERNEL_FUNCTION static inline WEFT_UNUSED
#define WEFT_LIBRARY_FUNCTION WEFT_EXTERN
#endif

/* A table at file scope, for host code and kernels: WEFT_CONSTANT float radii[] = {3, 7, 11}; */
#ifdef __CUDA_ARCH__
#define WEFT_CONSTANT static WEFT_UNUSED __device__ const
#else
#define WEFT_CONSTANT static WEFT_UNUSED const
#endif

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

/* The outer loop runs once. It holds the barriers, which all lanes must reach together. */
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

#define WEFT_LOCAL
#define WEFT_FOR_ELEMENTS(i, n) WEFT_LOOP_(WEFT_ELEMENTS_, i, n)
#define WEFT_FOR_GROUPS(g, n) WEFT_LOOP_(WEFT_GROUPS_, g, n)
#define WEFT_FOR_LANES(i, n) WEFT_LOOP_(WEFT_LANES_, i, n)

#endif

/* Ends the kernel with WEFT_ERROR_DEVICE. On `cuda` and `sim` the device is lost for good.
 * Outside a kernel it does nothing. */
WEFT_FUNCTION void weft_trap(void) {
#ifdef __CUDA_ARCH__
  __trap();
#else
  weft_host_trap_();
#endif
}

/* Makes a kernel slow, for tests. Burns no CPU. */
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
