#include <weft/internal/queue.h>

#include <pthread.h>
#include <time.h>
#include <weft/internal/kinds.h>

/* A module's state, so it lasts as long as its hold. */
typedef struct item {
  weft_kept_batch *batch;
  weft_hold *hold;
  struct item *next;
} item;

struct weft_queue {
  weft_module_type host_type, device_type;
  const weft_products *products;
  const char *label;
  bool on_device;

  pthread_mutex_t lock; /* guards the rest */
  pthread_cond_t changed;
  item *first, **last;
  bool ended;
};

typedef struct {
  weft_products products;
} filler;

static weft_status connect_to_queue(weft_context *ctx, bool on_device) {
  weft_queue *queue = weft_type_data(ctx);
  const weft_products *products = &((const filler *)weft_self(ctx))->products;
  for (uint32_t i = 0; i < products->count; i++)
    if (products->items[i].extent == WEFT_NO_EVENTS)
      return weft_fail(WEFT_ERROR_CONFIG, "'%s' has no events", products->items[i].origin);
  if (queue->products)
    return weft_fail(WEFT_ERROR_CONFIG, "'%s' hands tables to the program already", queue->label);
  queue->products = products;
  queue->label = weft_label(ctx);
  queue->on_device = on_device;
  return WEFT_OK;
}

static weft_status create_on_host(weft_context *ctx) {
  return connect_to_queue(ctx, false);
}

static weft_status create_on_device(weft_context *ctx) {
  return connect_to_queue(ctx, true);
}

static weft_status prepare(weft_context *ctx) {
  const filler *self = weft_self(ctx);
  return weft_kept_batch_begin(ctx, self->products, true, &((item *)weft_state(ctx))->batch);
}

static weft_status consume(weft_context *ctx) {
  weft_queue *queue = weft_type_data(ctx);
  item *added = weft_state(ctx);
  weft_kept_batch_finish(added->batch);
  pthread_mutex_lock(&queue->lock);
  if (!queue->ended) {
    added->hold = weft_hold_take(ctx);
    *queue->last = added;
    queue->last = &added->next;
    pthread_cond_signal(&queue->changed);
  }
  pthread_mutex_unlock(&queue->lock);
  return WEFT_OK;
}

static const weft_field fields[] = {WEFT_PRODUCTS(filler, products, "the tables to hand over"),
                                    {0}};

weft_status weft_queue_create(weft_registry *registry, const char *host_type,
                              const char *device_type, weft_queue **queue) {
  WEFT_TRY(WEFT_NEW(*queue, 1));
  weft_queue *self = *queue;
  pthread_mutex_init(&self->lock, NULL);
  pthread_cond_init(&self->changed, NULL);
  self->last = &self->first;
  self->host_type = self->device_type =
      (weft_module_type){.help = "Hands tables to the program that runs the job.",
                         .kind = WEFT_ANALYZER,
                         .size = sizeof(filler),
                         .fields = fields,
                         .state_size = sizeof(item),
                         .data = self,
                         .stateless = true,
                         .checks_passed = true,
                         .any_columns = true};
  self->host_type.name = host_type;
  self->host_type.create = create_on_host;
  self->device_type.name = device_type;
  self->device_type.create = create_on_device;
  self->host_type.host = self->device_type.device =
      (weft_implementation){.prepare = prepare, .consume = consume};
  weft_status status = weft_registry_add(registry, &self->host_type);
  if (status == WEFT_OK) status = weft_registry_add(registry, &self->device_type);
  if (status == WEFT_OK) return WEFT_OK;
  weft_registry_remove(registry, &self->host_type);
  weft_queue_destroy(self);
  *queue = NULL;
  return status;
}

void weft_queue_destroy(weft_queue *self) {
  if (!self) return;
  pthread_cond_destroy(&self->changed);
  pthread_mutex_destroy(&self->lock);
  free(self);
}

const weft_products *weft_queue_products(const weft_queue *self, bool *on_device) {
  *on_device = self->on_device;
  return self->products;
}

weft_taken weft_queue_take(weft_queue *self, double seconds, weft_kept_table **tables) {
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  const int64_t second = 1000000000, nanoseconds = until.tv_nsec + (int64_t)(seconds * 1e9);
  until = (struct timespec){until.tv_sec + nanoseconds / second, nanoseconds % second};

  pthread_mutex_lock(&self->lock);
  for (int late = 0; !self->first && !self->ended && !late;)
    late = pthread_cond_timedwait(&self->changed, &self->lock, &until);
  const item *taken = self->first;
  const bool ended = self->ended;
  if (taken && !(self->first = taken->next)) self->last = &self->first;
  pthread_mutex_unlock(&self->lock);
  if (!taken) return ended ? WEFT_QUEUE_ENDED : WEFT_TOOK_NOTHING;

  for (uint32_t t = 0; t < taken->batch->table_count; t++) {
    weft_kept_table_retain(tables[t] = taken->batch->tables[t]);
    tables[t]->is_used_on_device = true;
  }
  weft_hold_release(taken->hold, WEFT_OK);
  return WEFT_TOOK_BATCH;
}

void weft_queue_end(weft_queue *self) {
  pthread_mutex_lock(&self->lock);
  const item *dropped = self->first;
  self->first = NULL;
  self->ended = true;
  pthread_cond_broadcast(&self->changed);
  pthread_mutex_unlock(&self->lock);
  while (dropped) {
    weft_hold *hold = dropped->hold;
    dropped = dropped->next;
    weft_hold_release(hold, WEFT_OK);
  }
}
