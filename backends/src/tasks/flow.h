/* The inside of flows and tasks. */
#ifndef WEFT_FLOW_H
#define WEFT_FLOW_H

#include <sys/queue.h>
#include <weft/task.h>

#include "../recording.h"
#include "../token.h"

enum { TRACKS_PER_DEVICE = 32, TASK_NAME_SIZE = 64 };

/* A stream of the flow. */
typedef struct track {
  weft_stream *stream;
  weft_event *last_end; /* of the task that ended last, while no other has begun */
  uint64_t last_begun;
} track;

/* While a flow is recorded, a stand-in orders its tasks. A replay takes the token itself. */
typedef struct stand_in {
  weft_use use;
  weft_token *token;
} stand_in;

typedef struct host_call {
  weft_flow *flow;
  weft_status (*run)(void *data);
  void *data;
  char name[TASK_NAME_SIZE];
  LIST_ENTRY(host_call) link;
} host_call;

typedef struct task_graph task_graph;

struct weft_flow {
  weft_backend *backend;
  failure *outcome;
  task_graph *graph;

  brief_lock lock;
  uint64_t begun;
  track *tracks; /* by device, then by number */
  track replay_track;

  pthread_mutex_t
      host_calls_lock; /* never held over a device call, which may wait for a host call */
  LIST_HEAD(, host_call) host_calls;

  pthread_mutex_t recording_turn; /* held by a recorded task or a replay; guards all below */
  recording *recording;
  stand_in *stand_ins;
  size_t stand_in_count;
  weft_use *replayed_uses; /* null until the first replay */
};

struct weft_task {
  weft_flow *flow;
  track *track;
  weft_event *end;
  bool recorded;
  char name[TASK_NAME_SIZE];
  size_t held, count;
  weft_use uses[]; /* sorted by token, each once; the turns of the first `held` are taken */
};

/* A replay is one task, which runs although its flow is recorded. */
typedef enum task_kind { TASK_ON_DEVICE, TASK_ON_HOST, TASK_REPLAY } task_kind;

/* task.c */
weft_status task_begin(weft_flow *flow, weft_device *device, const char *name, const weft_use *uses,
                       size_t count, task_kind kind, weft_task **begun);

/* tracks.c */
weft_status track_take(weft_task *task, weft_device *device);
void track_give_back(weft_task *task);
weft_status tracks_finish(weft_flow *flow);
void tracks_close(weft_flow *flow);

/* replay.c: swaps the task's tokens for their stand-ins. */
weft_status replay_take_stand_ins(weft_task *task);
void replay_close(weft_flow *flow);

/* graphviz.c */
weft_status task_graph_create(task_graph **graph);
weft_status task_graph_add(task_graph *graph, const weft_task *task, const weft_device *device);
void task_graph_destroy(task_graph *graph);

/* Takes a lock that checks for errors, and tells a thread that holds it already. */
weft_status turn_take(pthread_mutex_t *turn);

#endif
