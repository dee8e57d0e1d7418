/* Atomics: part of <weft/kernel.h>. They are relaxed, work on local and global memory, and are
 * atomic in host code too. Each gives the value that `*at` had before.
 *
 * Hooks: any, or outside a job. In a kernel, only inside an element loop or a lane loop.
 * Threads: any.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_KERNEL_ATOMICS_H
#define WEFT_KERNEL_ATOMICS_H

#include <string.h>
#include <weft/kernel/loops.h>
#include <weft/math.h>

/* C++ overloads one name. In C each type has its own, and _Generic chooses. */
#ifdef __cplusplus
#define WEFT_ATOMIC_NAME_(verb, type) weft_atomic_##verb
#else
#define WEFT_ATOMIC_NAME_(verb, type) weft_atomic_##verb##_##type##_
#endif

#ifdef __CUDA_ARCH__
#define WEFT_ATOMIC_BODY_(on_cuda, on_host) return on_cuda;
#elif defined(WEFT_FOR_SIM_)
#define WEFT_ATOMIC_BODY_(on_cuda, on_host)                                                        \
  weft_check_atomic_();                                                                            \
  on_host
#else
#define WEFT_ATOMIC_BODY_(on_cuda, on_host) on_host
#endif

/* `native` is the type by which CUDA knows `type`. */
#define WEFT_ATOMIC_(verb, type, native, on_cuda, on_host)                                         \
  WEFT_FUNCTION type WEFT_ATOMIC_NAME_(verb, type)(type * at, type value) {                        \
    WEFT_ATOMIC_BODY_((type)on_cuda((native *)at, (native)value), on_host)                         \
  }

#define WEFT_BUILTIN_(name) return __atomic_##name(at, value, __ATOMIC_RELAXED);
#define WEFT_SWAP_(old, next)                                                                      \
  __atomic_compare_exchange(at, &old, &next, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)
#define WEFT_RETRY_(type, needed, result)                                                          \
  type old;                                                                                        \
  __atomic_load(at, &old, __ATOMIC_RELAXED);                                                       \
  while (needed) {                                                                                 \
    type next = result;                                                                            \
    if (WEFT_SWAP_(old, next)) break;                                                              \
  }                                                                                                \
  return old;

#define WEFT_INTEGER_ATOMICS_(type, native)                                                        \
  WEFT_ATOMIC_(add, type, native, atomicAdd, WEFT_BUILTIN_(fetch_add))                             \
  WEFT_ATOMIC_(or_, type, native, atomicOr, WEFT_BUILTIN_(fetch_or))                               \
  WEFT_ATOMIC_(exchange, type, native, atomicExch, WEFT_BUILTIN_(exchange_n))                      \
  WEFT_ATOMIC_(min, type, native, atomicMin, WEFT_RETRY_(type, value < old, value))                \
  WEFT_ATOMIC_(max, type, native, atomicMax, WEFT_RETRY_(type, value > old, value))                \
  WEFT_FUNCTION type WEFT_ATOMIC_NAME_(cas, type)(type * at, type expected, type value) {          \
    WEFT_ATOMIC_BODY_((type)atomicCAS((native *)at, (native)expected, (native)value),              \
                      WEFT_SWAP_(expected, value);                                                 \
                      return expected;)                                                            \
  }

WEFT_INTEGER_ATOMICS_(uint32_t, unsigned)
WEFT_INTEGER_ATOMICS_(int32_t, int)
WEFT_INTEGER_ATOMICS_(uint64_t, unsigned long long)
WEFT_ATOMIC_(add, int64_t, unsigned long long, atomicAdd, WEFT_BUILTIN_(fetch_add))
WEFT_ATOMIC_(add, float, float, atomicAdd, WEFT_RETRY_(float, true, old + value))
WEFT_ATOMIC_(add, double, double, atomicAdd, WEFT_RETRY_(double, true, old + value))

/* These follow fmin() and fmax(), so the result does not depend on the order. */
#define WEFT_FLOAT_BOUND_(verb, type, word, choose)                                                \
  WEFT_FUNCTION type WEFT_ATOMIC_NAME_(verb, type)(type * at, type value) {                        \
    WEFT_ATOMIC_BODY_(                                                                             \
        (weft_bound_<type, word, choose>(at, value)),                                              \
        WEFT_RETRY_(type, weft_differ_##type##_(old, choose(old, value)), choose(old, value)))     \
  }
#define WEFT_FLOAT_BOUNDS_(type, word, fmin, fmax)                                                 \
  WEFT_FUNCTION bool weft_differ_##type##_(type a, type b) {                                       \
    word of_a, of_b;                                                                               \
    memcpy(&of_a, &a, sizeof a);                                                                   \
    memcpy(&of_b, &b, sizeof b);                                                                   \
    return of_a != of_b;                                                                           \
  }                                                                                                \
  WEFT_FLOAT_BOUND_(min, type, word, fmin) WEFT_FLOAT_BOUND_(max, type, word, fmax)

#ifdef __CUDA_ARCH__
template <typename T, typename Word, T choose(T, T)>
WEFT_KERNEL_FUNCTION T weft_bound_(T *at, T value) {
  for (Word seen = *(volatile Word *)at;;) {
    const Word expected = seen;
    T old;
    memcpy(&old, &expected, sizeof old);
    const T chosen = choose(old, value);
    Word next;
    memcpy(&next, &chosen, sizeof next);
    if (next == expected) return old;
    seen = atomicCAS((Word *)at, expected, next);
    if (seen == expected) return old;
  }
}
#endif

WEFT_FLOAT_BOUNDS_(float, unsigned, weft_fminf, weft_fmaxf)
WEFT_FLOAT_BOUNDS_(double, unsigned long long, weft_fmin, weft_fmax)

/* `or` is an operator in C++, and cannot be part of a pasted name. */
#ifdef __cplusplus
#define weft_atomic_or weft_atomic_or_
#else
#define WEFT_CASE_(verb, type)                                                                     \
  type:                                                                                            \
  WEFT_ATOMIC_NAME_(verb, type)
#define WEFT_INTEGER_CASES_(verb)                                                                  \
  WEFT_CASE_(verb, uint32_t), WEFT_CASE_(verb, int32_t), WEFT_CASE_(verb, uint64_t)
#define WEFT_FLOAT_CASES_(verb) WEFT_CASE_(verb, float), WEFT_CASE_(verb, double)

/* Adds `value` to a `uint32_t`, `int32_t`, `uint64_t`, `int64_t`, `float` or `double`. A sum of
 * floats depends on its order, so its bits differ between runs. */
#define weft_atomic_add(at, value)                                                                 \
  _Generic(*(at), WEFT_INTEGER_CASES_(add), WEFT_CASE_(add, int64_t),                              \
           WEFT_FLOAT_CASES_(add))(at, value)

/* Sets the bits of `value` in a `uint32_t`, `int32_t` or `uint64_t`. */
#define weft_atomic_or(at, value) _Generic(*(at), WEFT_INTEGER_CASES_(or_))(at, value)

/* Stores `value` if it is less, in a `uint32_t`, `int32_t`, `uint64_t`, or since 0.2 a `float` or
 * `double`. A NaN loses to any number, and -0 is less than +0. */
#define weft_atomic_min(at, value)                                                                 \
  _Generic(*(at), WEFT_INTEGER_CASES_(min), WEFT_FLOAT_CASES_(min))(at, value)

/* Like weft_atomic_min(), but stores `value` if it is greater. */
#define weft_atomic_max(at, value)                                                                 \
  _Generic(*(at), WEFT_INTEGER_CASES_(max), WEFT_FLOAT_CASES_(max))(at, value)

/* Stores `value` in a `uint32_t`, `int32_t` or `uint64_t`. */
#define weft_atomic_exchange(at, value) _Generic(*(at), WEFT_INTEGER_CASES_(exchange))(at, value)

/* Stores `value` in a `uint32_t`, `int32_t` or `uint64_t`, if that equals `expected`. */
#define weft_atomic_cas(at, expected, value)                                                       \
  _Generic(*(at), WEFT_INTEGER_CASES_(cas))(at, expected, value)
#endif

/* Claims the next place in a list with room for `capacity` items, and stores its index in `*slot`.
 * Returns false if the list is full. `*count` counts every attempt, so a final count above the
 * capacity shows the overflow and its size. Places go in order of arrival, which differs between
 * backends and runs. */
WEFT_FUNCTION bool weft_append(uint32_t *count, uint32_t capacity, uint32_t *slot) {
  *slot = weft_atomic_add(count, 1u);
  return *slot < capacity;
}

#endif
