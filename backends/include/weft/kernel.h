/* Kernels, written once for all backends. They live in a header, in the common subset of C11 and
 * C++, or in C++17 if its name ends in `.hpp`. Any other file may include that header to launch
 * them.
 *
 * CMake's `weft_add_kernels(TARGET HEADER...)` compiles each header for each backend. It turns off
 * fused multiply-add for the whole target, and makes a pointer of the wrong type an error. If the
 * project names no build type and no `-O` option, kernels get `-O3`, but variants and other sources
 * do not. Give a header to only one target of a binary, and do not include one kernel header in
 * another: put what they share in a third. The first call in a directory enables CUDA, so it must
 * not be inside a CMake function.
 *
 * All backends give the same bits unless a kernel
 *
 * - uses weft_atomic_add() on floats or doubles, or the order of weft_append();
 * - calls one of the few mathematical functions that Weft does not have, such as tgamma();
 * - computes a NaN, whose sign and payload differ between processors (store `NAN` itself instead);
 * - does what C leaves undefined, such as converting a float to an integer type that cannot hold
 *   it.
 *
 * Hooks: any, or outside a job.
 * Threads: any.
 * Pointers: none.
 * Since: 0.1. */
#ifndef WEFT_KERNEL_H
#define WEFT_KERNEL_H

#include <string.h>
#include <weft/kernel/arguments.h>
#include <weft/kernel/atomics.h>
#include <weft/kernel/groups.h>
#include <weft/kernel/languages.h>
#include <weft/kernel/loops.h>
#include <weft/kernel/math.h>
#include <weft/kernel/rows.h>
#include <weft/kernel/text.h>
#include <weft/stream.h>

/* The lanes of a group on `cuda`, which are the threads of a block. */
enum { WEFT_DEFAULT_LANES = 256 };

/* Defines a kernel. Each argument is a pair `(type, name)`. It has 1 to 12, of at most 4,096 bytes
 * together. This also declares `NAME_args`, a struct of the arguments. <weft/kernel/loops.h> has
 * the loops and their rules.
 *
 *   WEFT_KERNEL(scale, (float *, values), (uint32_t, count), (float, factor)) {
 *     WEFT_FOR_ELEMENTS(i, count) values[i] *= factor;
 *   } */
#define WEFT_KERNEL(name, ...) WEFT_KERNEL_WITH_LANES(name, WEFT_DEFAULT_LANES, __VA_ARGS__)

/* Like WEFT_KERNEL, with another number of lanes on `cuda`: a multiple of 32, up to 1,024. */
#define WEFT_KERNEL_WITH_LANES(name, lanes, ...)                                                   \
  WEFT_DECLARE_(name, lanes, __VA_ARGS__)                                                          \
  WEFT_KERNEL_FUNCTION void name##_body_(WEFT_LIST_(WEFT_PARAMETER_, __VA_ARGS__));                \
  WEFT_DEFINE_(name, lanes, __VA_ARGS__)                                                           \
  WEFT_KERNEL_FUNCTION void name##_body_(WEFT_LIST_(WEFT_PARAMETER_, __VA_ARGS__))

/* Queues a kernel, and gives a weft_status. On `cpu` the kernel has run, on the calling thread,
 * when it returns. `...` is the number of groups, and then the kernel's arguments.
 *
 *   WEFT_TRY(WEFT_LAUNCH(stream, scale, weft_groups_for(count), values, count, 2.5f));
 *
 * The groups are CUDA's blocks. Their number affects only speed: any from 1 gives the same results,
 * and 0 launches nothing. Use the count of the group loop, or weft_groups_for() for an element
 * loop.
 *
 * Hooks: any, or outside a job.
 * Pointers: the arguments are copied. What they point to is borrowed until the kernel has run. */
#define WEFT_LAUNCH(stream, name, ...) name##_launch_(stream, __VA_ARGS__)

/* Gives the number of groups that has a lane for each of `elements`, with WEFT_DEFAULT_LANES. */
static inline uint32_t weft_groups_for(uint32_t elements) {
  return elements / WEFT_DEFAULT_LANES + (elements % WEFT_DEFAULT_LANES != 0);
}

/* Defines a tuned form of a kernel, which must give the same results. Its body sees
 * `const NAME_args *args`.
 *
 *   WEFT_VARIANT(scale, avx2) { scale_with_vectors(args->values, args->count, args->factor); }
 *
 * `kind` is one of these. A launch takes the first that exists, and that the processor and
 * weft_tuning allow. `sim` and WEFT_TUNING_PORTABLE take none, which is how a test compares a
 * variant with the kernel. With no variant, the kernel's own source runs, compiled for AVX2 where
 * that is allowed.
 *
 * - `avx512` (F, BW, CD, DQ and VL), `avx2` (with BMI2) or `cpu`, in a C file.
 * - `cuda`, in a `.cu` file that includes <weft/cuda.h>. The body is host code that launches what
 *   it likes. It also sees `groups` and `cudaStream_t stream`.
 *
 * A variant goes in any source file of the same binary. In a static library, put it in the file
 * that launches the kernel, or the linker will drop it. That is an ordinary file, so it calls
 * weft_sinf() where the kernel calls sinf(). */
#define WEFT_VARIANT(name, kind) WEFT_VARIANT_##kind##_(name)

/* What a launch needs to know of a kernel. A form that was not compiled is null. */
typedef void weft_host_form_(const void *args);
typedef int weft_cuda_form_(const void *args, uint32_t groups, void *native_stream);
typedef struct weft_kernel_ {
  const char *name;
  size_t args_size;
  weft_host_form_ *cpu, *sim, *tuned_cpu, *tuned_avx2, *tuned_avx512;
  weft_cuda_form_ *cuda, *tuned_cuda;
  weft_host_form_ *avx2; /* the portable source, as `cpu` is */
} weft_kernel_;

WEFT_API weft_status weft_launch_(weft_stream *stream, const weft_kernel_ *kernel, uint32_t groups,
                                  const void *args);

#define WEFT_HIDDEN_ WEFT_EXTERN __attribute__((visibility("hidden")))

/* `sim` looks for pointers in the arguments, so padding must not hold stale ones. */
#if __has_builtin(__builtin_clear_padding) && !defined(__CUDACC__)
#define WEFT_CLEAR_PADDING_(pointer) __builtin_clear_padding(pointer)
#else
#define WEFT_CLEAR_PADDING_(pointer) (void)0
#endif

#define WEFT_DECLARE_(name, lanes, ...)                                                            \
  typedef struct name##_args {                                                                     \
    WEFT_EACH_(WEFT_MEMBER_, __VA_ARGS__)                                                          \
  } name##_args;                                                                                   \
  static_assert((lanes) > 0 && (lanes) <= 1024 && (lanes) % 32 == 0,                               \
                "lanes must be a multiple of 32, up to 1024");                                     \
  static_assert(sizeof(name##_args) <= 4096, "a kernel's arguments must fit in 4096 bytes");       \
  WEFT_HIDDEN_ const weft_kernel_ name##_kernel_;                                                  \
  static inline WEFT_UNUSED weft_status name##_launch_(weft_stream *weft_stream_,                  \
                                                       uint32_t weft_groups_,                      \
                                                       WEFT_LIST_(WEFT_PARAMETER_, __VA_ARGS__)) { \
    name##_args weft_args_;                                                                        \
    memset((void *)&weft_args_, 0, sizeof weft_args_);                                             \
    WEFT_EACH_(WEFT_PACK_, __VA_ARGS__)                                                            \
    WEFT_CLEAR_PADDING_(&weft_args_);                                                              \
    return weft_launch_(weft_stream_, &name##_kernel_, weft_groups_, &weft_args_);                 \
  }

#define WEFT_HOST_FORM_(name, form, ...)                                                           \
  WEFT_HIDDEN_ weft_host_form_ name##_##form##_;                                                   \
  void name##_##form##_(const void *weft_packed_) {                                                \
    const name##_args *weft_args_ = (const name##_args *)weft_packed_;                             \
    name##_body_(WEFT_LIST_(WEFT_UNPACK_, __VA_ARGS__));                                           \
  }

#ifdef WEFT_WITH_CUDA_
#define WEFT_CUDA_LINKAGE_ WEFT_HIDDEN_
#else
#define WEFT_CUDA_LINKAGE_ WEFT_HIDDEN_ __attribute__((weak))
#endif

/* AVX2 widens the vectors and changes no result, since it has no fused multiply-add. What is not
 * inlined into this form stays compiled for every processor. */
#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__AVX2__)
#define WEFT_AVX2_FORM_(name, ...)                                                                 \
  static WEFT_AVX2 __attribute__((flatten)) void name##_on_avx2_(const void *weft_packed_) {       \
    const name##_args *weft_args_ = (const name##_args *)weft_packed_;                             \
    name##_body_(WEFT_LIST_(WEFT_UNPACK_, __VA_ARGS__));                                           \
  }
#define WEFT_AVX2_FORM_OF_(name) name##_on_avx2_
#else
#define WEFT_AVX2_FORM_(name, ...)
#define WEFT_AVX2_FORM_OF_(name) NULL
#endif

#if defined(WEFT_FOR_CPU_)
#define WEFT_DEFINE_(name, lanes, ...)                                                             \
  WEFT_HOST_FORM_(name, on_cpu, __VA_ARGS__)                                                       \
  WEFT_AVX2_FORM_(name, __VA_ARGS__)                                                               \
  WEFT_HIDDEN_ weft_host_form_ name##_on_sim_;                                                     \
  WEFT_HIDDEN_ __attribute__((weak)) weft_host_form_ name##_cpu_, name##_avx2_, name##_avx512_;    \
  WEFT_CUDA_LINKAGE_ weft_cuda_form_ name##_on_cuda_;                                              \
  WEFT_HIDDEN_ __attribute__((weak)) weft_cuda_form_ name##_cuda_;                                 \
  const weft_kernel_ name##_kernel_ = {#name,          sizeof(name##_args),                        \
                                       name##_on_cpu_, name##_on_sim_,                             \
                                       name##_cpu_,    name##_avx2_,                               \
                                       name##_avx512_, name##_on_cuda_,                            \
                                       name##_cuda_,   WEFT_AVX2_FORM_OF_(name)};
#elif defined(WEFT_FOR_SIM_)
#define WEFT_DEFINE_(name, lanes, ...) WEFT_HOST_FORM_(name, on_sim, __VA_ARGS__)
#elif defined(WEFT_FOR_CUDA_)
/* The grid is cut to 2^31 threads, so that a thread's number fits in 32 bits. */
#define WEFT_DEFINE_(name, lanes, ...)                                                             \
  static __global__ void __launch_bounds__(lanes) name##_kernel(const name##_args weft_packed_) {  \
    const name##_args *weft_args_ = &weft_packed_;                                                 \
    name##_body_(WEFT_LIST_(WEFT_UNPACK_, __VA_ARGS__));                                           \
  }                                                                                                \
  WEFT_HIDDEN_ int name##_on_cuda_(const void *weft_args_, uint32_t weft_groups_,                  \
                                   void *weft_stream_) {                                           \
    if (weft_groups_ > 0x80000000u / (lanes)) weft_groups_ = 0x80000000u / (lanes);                \
    return cudaLaunchKernel((const void *)name##_kernel, dim3(weft_groups_), dim3(lanes),          \
                            (void **)&weft_args_, 0, (cudaStream_t)weft_stream_);                  \
  }
#else
#define WEFT_DEFINE_(name, lanes, ...)
#endif

#define WEFT_HOST_VARIANT_(name, kind, target)                                                     \
  static target void name##_##kind##_body_(const name##_args *args);                               \
  WEFT_HIDDEN_ weft_host_form_ name##_##kind##_;                                                   \
  void name##_##kind##_(const void *args) {                                                        \
    name##_##kind##_body_((const name##_args *)args);                                              \
  }                                                                                                \
  static target void name##_##kind##_body_(const name##_args *args)

#define WEFT_VARIANT_cpu_(name) WEFT_HOST_VARIANT_(name, cpu, )

#ifdef __x86_64__
/* Marks a function that an `avx2` variant calls. Off x86-64 such variants are dropped, but still
 * parsed, so put intrinsics under `#ifdef __x86_64__`. */
#define WEFT_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

/* Like WEFT_AVX2, for an `avx512` variant. */
#define WEFT_AVX512                                                                                \
  __attribute__((target("avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx2,bmi,bmi2,popcnt")))
#define WEFT_VARIANT_avx2_(name) WEFT_HOST_VARIANT_(name, avx2, WEFT_AVX2)
#define WEFT_VARIANT_avx512_(name) WEFT_HOST_VARIANT_(name, avx512, WEFT_AVX512)
#else
#define WEFT_AVX2
#define WEFT_AVX512
#define WEFT_VARIANT_avx2_(name) WEFT_FUNCTION void name##_no_avx2_(const name##_args *args)
#define WEFT_VARIANT_avx512_(name) WEFT_FUNCTION void name##_no_avx512_(const name##_args *args)
#endif

#endif
