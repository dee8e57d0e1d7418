/* Part of <weft/kernel.h>: what a kernel header needs because it is written in C, or in C++. */
#ifndef WEFT_KERNEL_LANGUAGES_H
#define WEFT_KERNEL_LANGUAGES_H

/* Marks a member function, as WEFT_FUNCTION marks a free one. It is always inlined, or else the
 * linker would keep one backend's copy for all. */
#ifdef __CUDACC__
#define WEFT_METHOD __forceinline__ __host__ __device__
#elif defined(__cplusplus)
#define WEFT_METHOD inline __attribute__((always_inline))
#endif

#ifdef WEFT_WRITTEN_IN_CXX_

/* Eigen sums in a GPU's order only without its vector code and its blocked products. A namespace of
 * its own keeps the linker from mixing this Eigen with that of host code. */
#define Eigen weft_eigen_
#define EIGEN_DONT_VECTORIZE
#define EIGEN_CACHEFRIENDLY_PRODUCT_THRESHOLD 1000000

/* Eigen pastes these names together from ones that <weft/math/cxx_names.h> has replaced. */
#define scalar_weft_plain_pow__op scalar_pow_op
#define scalar_weft_plain_atan2__op scalar_atan2_op

#elif defined(WEFT_FOR_CUDA_) || (defined(WEFT_FOR_LIBRARY_) && defined(__CUDACC__))

/* C's keywords, for nvcc. */
#ifndef restrict
#define restrict __restrict__
#endif
#ifndef _Static_assert
#define _Static_assert static_assert
#endif

#endif
#endif
