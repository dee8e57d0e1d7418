/* What the baseline programs share. Each prints its figures as numbers, and exits on any error. */
#ifndef WEFT_BENCH_BASELINE_H
#define WEFT_BENCH_BASELINE_H

#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define REQUIRE(condition)                                                                         \
  do {                                                                                             \
    if (!(condition)) err(1, "%s:%d: %s", __FILE__, __LINE__, #condition);                         \
  } while (0)

static inline double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static inline void *allocate(size_t bytes) {
  void *memory = NULL;
  REQUIRE(posix_memalign(&memory, 4096, bytes) == 0);
  return memory;
}

#endif
