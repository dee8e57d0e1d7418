/* Worker threads that run tasks in the order of submission, but urgent ones first. */
#ifndef WEFT_INTERNAL_POOL_H
#define WEFT_INTERNAL_POOL_H

#include <stdbool.h>
#include <weft/internal/resources.h>
#include <weft/status.h>

typedef struct weft_pool weft_pool;

/* The submitter owns the storage, so submitting cannot fail. `run` may free or resubmit it. */
typedef struct weft_pool_task {
  void (*run)(struct weft_pool_task *task);
  bool contends; /* it spends its time on one lock, so more threads would only slow it down */
  bool urgent;   /* other tasks wait for it; of no effect while it is held back */
  struct weft_pool_task *next;
} weft_pool_task;

/* At most this many tasks that contend run at once. */
enum { WEFT_POOL_CONTENDERS = 8 };

WEFT_API weft_status weft_pool_create(unsigned threads, weft_pool **pool);

/* Runs what is queued, then joins the threads. Accepts null. */
WEFT_API void weft_pool_destroy(weft_pool *pool);

/* Thread-safe. */
WEFT_API void weft_pool_submit(weft_pool *pool, weft_pool_task *task);

/* Whether an urgent task waits for a thread. It takes no lock, so a task may ask often. */
WEFT_API bool weft_pool_has_urgent(const weft_pool *pool);

#endif
