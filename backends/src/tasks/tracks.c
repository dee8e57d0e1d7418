/* Chooses a stream for each task, so that chains stay on one and everything else can overlap. */
#include "flow.h"

static track *tracks_of(const weft_flow *flow, const weft_device *device) {
  return &flow->tracks[device->index * TRACKS_PER_DEVICE];
}

typedef struct search {
  track *tracks, *found;
} search;

static bool is_last_on_a_track(const token_user *user, void *data) {
  search *self = data;
  for (track *each = self->tracks; user->end && each < self->tracks + TRACKS_PER_DEVICE; each++)
    if (each->last_end == user->end) self->found = each;
  return self->found;
}

/* What the task writes says more about its chain than what it reads. */
static track *find_continuation(const weft_task *task, track *tracks) {
  search self = {tracks, NULL};
  for (int writes = 1; writes >= 0; writes--)
    for (const weft_use *use = task->uses; use < task->uses + task->count; use++)
      if ((use->access != WEFT_READ) == writes &&
          token_has_predecessor(use->token, use->access, is_last_on_a_track, &self))
        return self.found;
  return NULL;
}

static track *find_least_recent(track *tracks) {
  track *chosen = tracks;
  for (track *each = tracks; each < tracks + TRACKS_PER_DEVICE; each++)
    if (each->last_begun < chosen->last_begun) chosen = each;
  return chosen;
}

/* Under the flow's lock. */
static weft_status choose(weft_task *task, weft_device *device, weft_event **previous) {
  weft_flow *flow = task->flow;
  track *tracks = tracks_of(flow, device), *chosen = &flow->replay_track;
  if (task->recorded || !flow->recording) chosen = find_continuation(task, tracks);
  if (!chosen) chosen = find_least_recent(tracks);
  if (!chosen->stream)
    WEFT_TRY(task->recorded ? recording_add_stream(flow->recording, device, &chosen->stream)
                            : weft_stream_create(device, &chosen->stream));
  chosen->last_begun = ++flow->begun;
  *previous = chosen->last_end;
  chosen->last_end = NULL;
  task->track = chosen;
  return WEFT_OK;
}

/* The end of the track's last task must be recorded before this one queues work, or whoever waits
 * for it later would wait for this one too. Nobody will, if this task replaces it in all its
 * tokens: so a chain of writers records no event. */
static weft_status close_previous(const weft_task *task, token_user previous) {
  if (!previous.end || previous.end->recorded) return WEFT_OK;
  unsigned forgetting = 1;
  for (const weft_use *use = task->uses; use < task->uses + task->count; use++)
    forgetting += token_would_forget(use->token, use->access, previous);
  if (previous.end->owners <= forgetting) return WEFT_OK;
  return weft_event_record(previous.end, previous.stream);
}

weft_status track_take(weft_task *task, weft_device *device) {
  WEFT_TRY(weft_event_create(device, &task->end));
  weft_event *previous = NULL;
  brief_lock_take(&task->flow->lock);
  weft_status status = choose(task, device, &previous);
  brief_lock_release(&task->flow->lock);
  if (status == WEFT_OK) status = close_previous(task, (token_user){task->track->stream, previous});
  weft_event_destroy(previous);
  return status;
}

void track_give_back(weft_task *task) {
  brief_lock_take(&task->flow->lock);
  weft_event *other = task->track->last_end; /* another thread's, if there are too few tracks */
  task->track->last_end = task->end;
  brief_lock_release(&task->flow->lock);
  task->end = other;
}

/* The tracks on which work runs. Those of a recording only note it. */
static size_t running_tracks(weft_flow *flow, track **tracks) {
  *tracks = flow->recording ? &flow->replay_track : flow->tracks;
  return flow->recording ? 1 : flow->backend->device_count * TRACKS_PER_DEVICE;
}

weft_status tracks_finish(weft_flow *flow) {
  weft_error first = {0};
  track *tracks;
  for (size_t i = running_tracks(flow, &tracks); i--;) {
    brief_lock_take(&flow->lock);
    weft_stream *stream = tracks[i].stream;
    brief_lock_release(&flow->lock);
    if (stream) weft_error_keep(&first, weft_stream_finish(stream));
  }
  return weft_error_raise(&first);
}

void tracks_close(weft_flow *flow) {
  track *tracks;
  for (size_t i = running_tracks(flow, &tracks); i--;) weft_stream_destroy(tracks[i].stream);
  for (size_t i = flow->backend->device_count * TRACKS_PER_DEVICE; i--;)
    weft_event_destroy(flow->tracks[i].last_end);
  weft_event_destroy(flow->replay_track.last_end);
  free(flow->tracks);
}
