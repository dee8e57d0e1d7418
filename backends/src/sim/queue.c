/* Runs queued work as late as possible: only what a waiting thread needs, on that thread, and the
 * newest first. So work that nothing orders behind its input nearly always overtakes it. */
#include "sim.h"

/* How far one stream has to run, and how far its waits have been followed. */
typedef struct need {
  uint64_t wanted, followed;
  const sim_step *last_followed;
} need;

void sim_enqueue(sim *self, sim_stream *stream, sim_step *step) {
  step->number = self->steps++;
  step->seed = self->backend->options.sim.seed * UINT64_C(0x2545F4914F6CDD1D) + step->number;
  *(stream->first ? &stream->last->next : &stream->first) = step;
  stream->last = step;
  stream->submitted++;
}

static bool is_reached(sim_place place) {
  return !place.stream || place.stream->completed >= place.position;
}

static void want(need *needs, sim_place place) {
  if (is_reached(place)) return;
  need *of_stream = &needs[place.stream->index];
  of_stream->wanted = WEFT_MAX(of_stream->wanted, place.position);
}

static bool follow_waits(need *needs, const sim_stream *stream) {
  need *own = &needs[stream->index];
  bool any = false;
  for (; stream->completed + own->followed < own->wanted; own->followed++, any = true) {
    own->last_followed = own->last_followed ? own->last_followed->next : stream->first;
    want(needs, own->last_followed->after);
  }
  return any;
}

/* Null if there is no memory, and then every step counts as needed. */
static need *find_needs(const sim *self, sim_place place) {
  need *needs = calloc(self->stream_count, sizeof *needs);
  if (needs) want(needs, place);
  for (bool grew = needs; grew;) {
    grew = false;
    for (const sim_stream *each = self->streams; each; each = each->next)
      grew |= follow_waits(needs, each);
  }
  return needs;
}

static sim_stream *choose(sim *self, sim_stream *streams, const need *needs) {
  bool newest = random_next(&self->random) % 16 != 0;
  sim_stream *chosen = NULL;
  uint64_t candidates = 0;
  for (sim_stream *each = streams; each; each = each->next) {
    if (!each->first || each->running || !is_reached(each->first->after)) continue;
    if (needs && each->completed >= needs[each->index].wanted) continue;
    if (newest ? !chosen || each->first->number > chosen->first->number
               : random_next(&self->random) % ++candidates == 0)
      chosen = each;
  }
  return chosen;
}

static bool perform(const sim *self, const sim_step *step) {
  const work *item = &step->item;
  if (step->poisons) {
    sim_poison_now(self, item->to, item->bytes);
    return true;
  }
  return work_run_on_host(item, item->kernel ? item->kernel->sim : NULL, step->seed) == WEFT_OK;
}

/* An event that has been recorded again since tells the time of that record alone. */
static void stamp(weft_event *event, const sim_stream *stream) {
  const sim_place *latest = event->native;
  if (latest->stream == stream && latest->position == stream->completed + 1)
    event->seconds = weft_seconds();
}

/* A lost device passes over its steps, but in order: whoever waits for it still waits for the work
 * of other devices that it depended on. Those that depend on it are lost with it. */
static void run_first(sim *self, sim_stream *stream) {
  sim_step *step = stream->first;
  sim_device *device = &self->devices[stream->device];
  if (step->after.stream && !device->lost)
    device->lost = self->devices[step->after.stream->device].lost;
  if (!step->poisons && step->item.kind == WORK_RECORD) stamp(step->item.event, stream);
  if (!device->lost && !step->after.stream) {
    stream->running = true;
    pthread_mutex_unlock(&self->lock);
    bool finished = perform(self, step);
    pthread_mutex_lock(&self->lock);
    stream->running = false;
    if (!finished && !device->lost)
      device->lost = strncat(device->failure, weft_message(), sizeof device->failure - 1);
  }
  stream->first = step->next;
  stream->completed++;
  free(step);
  pthread_cond_broadcast(&self->progress);
}

void sim_run_until(sim *self, sim_place place) {
  if (is_reached(place)) return;
  need *needs = find_needs(self, place);
  sim_stream *streams = self->streams; /* later ones go in front, and cannot be needed */
  while (!is_reached(place)) {
    sim_stream *next = choose(self, streams, needs);
    if (next) run_first(self, next);
    if (!next) pthread_cond_wait(&self->progress, &self->lock);
  }
  free(needs);
}

/* The first answer is always no. Whoever keeps asking gets the work done. */
bool sim_has_reached(sim *self, sim_place place) {
  if (is_reached(place)) return true;
  sim_stream *stream = place.stream;
  if (stream->asked >= place.position && !stream->running && random_next(&self->random) % 2)
    sim_run_until(self, place);
  stream->asked = WEFT_MAX(stream->asked, place.position);
  return is_reached(place);
}
