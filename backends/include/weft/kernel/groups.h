/* Sums over a group: part of <weft/kernel.h>. The lanes of a group work these out together, on
 * local or global memory, and all get the result. `n` is at most 2^32 - 1,024.
 *
 * Hooks: only in a kernel, inside a group loop and between its lane loops.
 * Threads: all lanes of the group together.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_KERNEL_GROUPS_H
#define WEFT_KERNEL_GROUPS_H

#include <weft/kernel/loops.h>

#ifdef __CUDACC__

/* The sum over this lane and the lower ones of its warp. */
template <typename T> WEFT_KERNEL_FUNCTION T weft_warp_scan_(T value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    T lower = __shfl_up_sync(~0u, value, distance);
    if (threadIdx.x % 32 >= distance) value += lower;
  }
  return value;
}

/* The sum over the group's lower lanes. A barrier must come between two calls. */
template <typename T> WEFT_KERNEL_FUNCTION T weft_lane_scan_(T value, T *total) {
  __shared__ T of_warp[32];
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const T in_warp = weft_warp_scan_(value);
  if (lane == 31) of_warp[warp] = in_warp;
  __syncthreads();
  const T of_warps = weft_warp_scan_(lane < blockDim.x / 32 ? of_warp[lane] : T(0));
  *total = __shfl_sync(~0u, of_warps, 31);
  return __shfl_sync(~0u, of_warps, warp) - of_warp[warp] + in_warp - value;
}

/* Gives the sum of `n` items, in 64 bits. */
WEFT_KERNEL_FUNCTION uint64_t weft_group_sum(const uint32_t *array, uint32_t n) {
  unsigned long long own = 0, total;
  WEFT_FOR_LANES(i, n) own += array[i];
  weft_lane_scan_(own, &total);
  return total;
}

/* Replaces each of `n` items by the sum of those before it, and gives the total. */
WEFT_KERNEL_FUNCTION uint32_t weft_group_scan(uint32_t *array, uint32_t n) {
  uint32_t carried = 0;
  __syncthreads();
  for (uint32_t first = 0; first < n; first += blockDim.x) {
    const uint32_t i = first + threadIdx.x;
    uint32_t total;
    const uint32_t before = weft_lane_scan_(i < n ? array[i] : 0u, &total);
    if (i < n) array[i] = carried + before;
    carried += total;
    __syncthreads();
  }
  return carried;
}

#else

/* The lane loops let `sim` check where these are called. */

WEFT_KERNEL_FUNCTION uint64_t weft_group_sum(const uint32_t *array, uint32_t n) {
  uint64_t total = 0;
  WEFT_FOR_LANES(i, n) total += array[i];
  return total;
}

WEFT_KERNEL_FUNCTION uint32_t weft_group_scan(uint32_t *array, uint32_t n) {
  uint32_t total = 0;
  WEFT_ONCE for (uint32_t i = 0; i < n; i++) {
    const uint32_t item = array[i];
    array[i] = total;
    total += item;
  }
  return total;
}

#endif
#endif
