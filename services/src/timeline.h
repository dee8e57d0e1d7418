/* Writes Chrome's trace format as events come, so memory stays bounded. Not thread-safe.
 * Times are in seconds on weft_seconds()'s clock. */
#ifndef WEFT_SERVICES_TIMELINE_H
#define WEFT_SERVICES_TIMELINE_H

#include <stdio.h>
#include <weft/service.h>

/* A row of the picture, in a group that Perfetto calls a process. */
typedef struct track {
  uint32_t group, id;
  uintptr_t key;
  uint32_t begun, dropped; /* slices that are open, and that were not written */
  uint64_t last;           /* the time of its last event, in nanoseconds */
} track;

enum { MOST_TRACKS = 4096 };

typedef struct timeline {
  FILE *file;
  const char *path;
  double origin;
  uint64_t bytes, byte_limit;
  int error; /* errno of the first write that failed */
  uint32_t track_count;
  track tracks[MOST_TRACKS];
} timeline;

/* `path` is borrowed. `file` stays null if another job is writing there. */
weft_status timeline_open(timeline *self, const char *path, uint64_t byte_limit);
weft_status timeline_close(timeline *self);
bool timeline_is_full(const timeline *self);

/* Finds or adds the track that `key` stands for; a new one is named `noun` and a number.
 * Null if there are too many. The calls below accept that. */
track *timeline_track(timeline *self, uint32_t group, const char *group_name, const char *noun,
                      uintptr_t key);

/* `name` is a JSON string, with its quotes. A time that is not after the track's last is moved. */
void timeline_begin(timeline *self, track *on, const char *name, const weft_signal *about,
                    double time);
void timeline_end(timeline *self, track *on, double time);

#endif
