/* C and C++: part of <weft/kernel.h>. A kernel header in C may use `restrict` and `_Static_assert`,
 * although nvcc compiles it as C++. In one in C++, Eigen's vector code is off, so that all backends
 * give the same bits.
 *
 * Since: 0.2. */
#ifndef WEFT_KERNEL_LANGUAGES_H
#define WEFT_KERNEL_LANGUAGES_H

#ifdef __CUDACC__
/* Marks a member function or constructor in C++, as WEFT_FUNCTION marks a free function. It is
 * always inlined, or else the linker would keep one backend's copy for all. */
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
