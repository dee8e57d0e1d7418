#include <weft/internal/pool.h>

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <weft/internal/basics.h>
#include <weft/internal/busy_lock.h>
#include <weft/internal/signal_stack.h>

typedef struct worker {
  weft_pool *pool;
  pthread_t thread;
  sem_t wake;
  struct worker *next_idle;
} worker;

typedef struct queue {
  weft_pool_task *head, *tail;
} queue;

struct weft_pool {
  pthread_mutex_t lock;
  queue urgent, ready, held_back;
  atomic_bool has_urgent;
  unsigned places; /* for more tasks that contend */
  worker *idle;    /* a stack: light work stays on the few threads whose caches are warm */
  bool closing;
  unsigned started;
  worker *workers;
};

/* Waking a sleeping thread takes longer than a small batch does, so wait awake for a moment. */
static void await_work(worker *self) {
  for (double end = weft_seconds() + 50e-6; weft_seconds() < end;)
    if (sem_trywait(&self->wake) == 0) return;
  while (sem_wait(&self->wake) != 0) continue;
}

static void push(queue *self, weft_pool_task *task) {
  task->next = NULL;
  *(self->head ? &self->tail->next : &self->head) = task;
  self->tail = task;
}

static weft_pool_task *pop(queue *self) {
  weft_pool_task *task = self->head;
  if (task) self->head = task->next;
  return task;
}

static void pass_on_place(weft_pool *pool) {
  weft_pool_task *next = pop(&pool->held_back);
  if (next)
    push(&pool->ready, next);
  else
    pool->places++;
}

/* Returns null when the pool closes. */
static weft_pool_task *take(worker *self, bool has_place) {
  weft_pool *pool = self->pool;
  pthread_mutex_lock(&pool->lock);
  if (has_place) pass_on_place(pool);
  while (!pool->urgent.head && !pool->ready.head && !pool->closing) {
    self->next_idle = pool->idle;
    pool->idle = self;
    pthread_mutex_unlock(&pool->lock);
    await_work(self);
    pthread_mutex_lock(&pool->lock);
  }
  weft_pool_task *task = pop(pool->urgent.head ? &pool->urgent : &pool->ready);
  pool->has_urgent = pool->urgent.head != NULL;
  pthread_mutex_unlock(&pool->lock);
  return task;
}

static void *work(void *self) {
  weft_signal_stack stack; /* for the program's handlers; an overflow is at the far end */
  weft_signal_stack_begin(&stack);
  bool has_place = false;
  for (weft_pool_task *task; (task = take(self, has_place));) {
    has_place = task->contends;
    task->run(task);
  }
  weft_signal_stack_end(&stack);
  return NULL;
}

static weft_status start_worker(weft_pool *pool) {
  worker *self = &pool->workers[pool->started];
  self->pool = pool;
  sem_init(&self->wake, 0, 0);
  errno = pthread_create(&self->thread, NULL, work, self);
  if (errno) return weft_fail_errno(WEFT_ERROR_UNAVAILABLE, "cannot start a worker thread");
  pthread_setname_np(self->thread, "weft worker");
  pool->started++;
  return WEFT_OK;
}

weft_status weft_pool_create(unsigned threads, weft_pool **pool) {
  WEFT_TRY(WEFT_NEW(*pool, 1));
  (*pool)->places = WEFT_POOL_CONTENDERS;
  busy_lock_init(&(*pool)->lock);
  weft_status status = WEFT_NEW((*pool)->workers, threads);
  while (status == WEFT_OK && (*pool)->started < threads) status = start_worker(*pool);
  if (status != WEFT_OK) {
    weft_pool_destroy(*pool);
    *pool = NULL;
  }
  return status;
}

void weft_pool_destroy(weft_pool *pool) {
  if (!pool) return;
  pthread_mutex_lock(&pool->lock);
  pool->closing = true;
  for (; pool->idle; pool->idle = pool->idle->next_idle) sem_post(&pool->idle->wake);
  pthread_mutex_unlock(&pool->lock);
  for (unsigned i = 0; i < pool->started; i++) pthread_join(pool->workers[i].thread, NULL);
  for (unsigned i = 0; i < pool->started; i++) sem_destroy(&pool->workers[i].wake);
  pthread_mutex_destroy(&pool->lock);
  free(pool->workers);
  free(pool);
}

void weft_pool_submit(weft_pool *pool, weft_pool_task *task) {
  pthread_mutex_lock(&pool->lock);
  bool admitted = !task->contends || pool->places > 0;
  pool->places -= admitted && task->contends;
  push(!admitted ? &pool->held_back : task->urgent ? &pool->urgent : &pool->ready, task);
  pool->has_urgent = pool->urgent.head != NULL;
  worker *sleeper = admitted ? pool->idle : NULL;
  if (sleeper) pool->idle = sleeper->next_idle;
  pthread_mutex_unlock(&pool->lock);
  if (sleeper) sem_post(&sleeper->wake);
}

bool weft_pool_has_urgent(const weft_pool *pool) {
  return atomic_load_explicit(&pool->has_urgent, memory_order_relaxed);
}
