/* Kernels, written once for all backends: see docs/kernels.md. They live in a header, in the common
 * subset of C11 and C++, which weft_add_kernels() compiles for each backend. Any other file may
 * include that header to launch them. Names that end in an underscore are not for users. */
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

enum { WEFT_DEFAULT_LANES = 256 };

/* WEFT_KERNEL(name, (type, argument)...) { body }, with 1 to 12 arguments.
 * Also declares `name_args`, a struct of the arguments. */
#define WEFT_KERNEL(name, ...) WEFT_KERNEL_WITH_LANES(name, WEFT_DEFAULT_LANES, __VA_ARGS__)

/* The same, with the threads of a CUDA block: a multiple of 32, up to 1024. */
#define WEFT_KERNEL_WITH_LANES(name, lanes, ...)                                                   \
  WEFT_DECLARE_(name, lanes, __VA_ARGS__)                                                          \
  WEFT_KERNEL_FUNCTION void name##_body_(WEFT_LIST_(WEFT_PARAMETER_, __VA_ARGS__));                \
  WEFT_DEFINE_(name, lanes, __VA_ARGS__)                                                           \
  WEFT_KERNEL_FUNCTION void name##_body_(WEFT_LIST_(WEFT_PARAMETER_, __VA_ARGS__))

/* WEFT_LAUNCH(stream, name, groups, argument...) queues a kernel and yields a weft_status.
 * The arguments are copied. `groups` only sizes the grid on a GPU: any value from 1 gives the same
 * results, and 0 launches nothing. Thread-safe. */
#define WEFT_LAUNCH(stream, name, ...) name##_launch_(stream, __VA_ARGS__)

/* The groups that give each of `elements` a lane of its own. */
static inline uint32_t weft_groups_for(uint32_t elements) {
  return elements / WEFT_DEFAULT_LANES + (elements % WEFT_DEFAULT_LANES != 0);
}

/* WEFT_VARIANT(name, cpu | avx2 | avx512) { body } is a tuned form of a kernel, in any C file of
 * the same binary. The body sees `const name_args *args`. A launch on `cpu` takes the best that the
 * processor and weft_tuning allow; `sim` takes none. For `cuda`, see <weft/cuda.h>. */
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

/* WEFT_AVX2 and WEFT_AVX512 mark the functions that such a variant calls. Off x86-64 these variants
 * are dropped, but still parsed: put intrinsics under `#ifdef __x86_64__`. */
#ifdef __x86_64__
#define WEFT_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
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
