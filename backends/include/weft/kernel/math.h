/* Part of <weft/kernel.h>. CUDA compiles kernels as C++, in which sqrt() of a float is a float. In
 * C it would be a double, and what is computed from it would have other bits. */
#ifndef WEFT_KERNEL_MATH_H
#define WEFT_KERNEL_MATH_H

#if defined(WEFT_FOR_CPU_) || defined(WEFT_FOR_SIM_) || defined(WEFT_FOR_LIBRARY_)
#include <tgmath.h>
#undef I
#undef complex

/* C's abs() would cut a float or a long down to an int. */
#pragma GCC diagnostic error "-Wabsolute-value"
#endif

#endif
