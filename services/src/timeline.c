#include "timeline.h"

#include "services.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <weft/internal/json_file.h>

static void emit(timeline *self, const char *format, ...) WEFT_PRINTF(2);
static void emit(timeline *self, const char *format, ...) {
  va_list args;
  va_start(args, format);
  int length = self->error ? 0 : vfprintf(self->file, format, args);
  va_end(args);
  if (length < 0)
    self->error = errno;
  else
    self->bytes += (uint64_t)length;
}

weft_status timeline_open(timeline *self, const char *path, uint64_t byte_limit) {
  WEFT_TRY(weft_json_file_open(path, &self->file));
  if (!self->file) return WEFT_OK;
  self->path = path;
  self->byte_limit = byte_limit;
  self->origin = weft_seconds();
  emit(self, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
  return WEFT_OK;
}

weft_status timeline_close(timeline *self) {
  emit(self, "\n]}\n");
  if (fclose(self->file) != 0 && !self->error) self->error = errno;
  self->file = NULL;
  errno = self->error;
  return self->error ? weft_fail_errno(WEFT_ERROR_IO, "cannot write %s", self->path) : WEFT_OK;
}

bool timeline_is_full(const timeline *self) {
  return self->error || self->bytes >= self->byte_limit;
}

track *timeline_track(timeline *self, uint32_t group, const char *group_name, const char *noun,
                      uintptr_t key) {
  uint32_t in_group = 0;
  for (track *each = self->tracks; each < self->tracks + self->track_count; each++) {
    if (each->group == group && each->key == key) return each;
    in_group += each->group == group;
  }
  if (self->track_count == MOST_TRACKS) return NULL;
  if (in_group == 0)
    emit(self, "%s\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%u,\"args\":{\"name\":\"%s\"}}",
         self->track_count ? "," : "", group, group_name);
  /* Perfetto takes a thread with the number of a process for that process's main one. */
  uint32_t id = 1000 + self->track_count;
  emit(self,
       ",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%u,\"tid\":%u,"
       "\"args\":{\"name\":\"%s %u\"}}",
       group, id, noun, in_group);
  self->tracks[self->track_count] = (track){.group = group, .id = id, .key = key};
  return &self->tracks[self->track_count++];
}

/* Microseconds, from integers, since %f would follow the program's locale. */
static void emit_event(timeline *self, char phase, track *on, double time) {
  uint64_t nanoseconds = (uint64_t)(WEFT_MAX(time - self->origin, 0) * 1e9);
  /* Perfetto never ends a slice whose end has the time of its beginning. */
  on->last = nanoseconds = WEFT_MAX(nanoseconds, on->last + 1);
  emit(self, ",\n{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,\"ts\":%" PRIu64 ".%03u", phase, on->group,
       on->id, nanoseconds / 1000, (unsigned)(nanoseconds % 1000));
}

void timeline_begin(timeline *self, track *on, const char *name, const weft_signal *about,
                    double time) {
  if (!on) return;
  if (timeline_is_full(self)) {
    on->dropped++;
    return;
  }
  on->begun++;
  emit_event(self, 'B', on, time);
  emit(self, ",\"name\":%s,\"cat\":\"%s\",\"args\":{\"batch\":%" PRIu64 ",\"events\":%u}}", name,
       about->kind == WEFT_SIGNAL_BEGIN ? activity_name(about->activity) : "batch", about->batch,
       about->events);
}

void timeline_end(timeline *self, track *on, double time) {
  if (on && on->dropped > 0) {
    on->dropped--;
  } else if (on && on->begun > 0) {
    on->begun--;
    emit_event(self, 'E', on, time);
    emit(self, "}");
  }
}
