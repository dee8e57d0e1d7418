/* An output that lists the ids of the events that pass, a line each. It can be sharded and resumed:
 * beside the list, FILE.commit says how much of it is whole, and how far the input was read. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>
#include <weft/output.h>

enum { PATH_SIZE = 4096 };

typedef struct {
  uint64_t settings; /* a hash of them */
  uint64_t bytes;    /* of the list */
  weft_progress progress;
} commit;

typedef struct {
  const char *file;
  uint64_t commit_every;

  char path[PATH_SIZE], commit_path[PATH_SIZE + 8], new_commit_path[PATH_SIZE + 16];
  FILE *list;
  commit now;
  uint64_t uncommitted;
} event_list;

static uint64_t hash(const char *text) {
  uint64_t sum = 0xcbf29ce484222325; /* FNV-1a */
  for (; *text; text++) sum = (sum ^ (unsigned char)*text) * 0x100000001b3;
  return sum;
}

/* The list reaches the disk first, and the renaming replaces the last commit in one step. */
static weft_status write_commit(event_list *self) {
  if (fflush(self->list) != 0 || fsync(fileno(self->list)) != 0)
    return weft_fail_errno(WEFT_ERROR_IO, "cannot write '%s'", self->path);
  self->now.bytes = (uint64_t)ftello(self->list);
  self->uncommitted = 0;
  FILE *out = fopen(self->new_commit_path, "wb");
  bool written = out && fwrite(&self->now, sizeof self->now, 1, out) == 1;
  if (out && fclose(out) != 0) written = false;
  if (written && rename(self->new_commit_path, self->commit_path) == 0) return WEFT_OK;
  return weft_fail_errno(WEFT_ERROR_IO, "cannot write '%s'", self->commit_path);
}

/* With no commit there is nothing to keep, and the list starts again. */
static weft_status read_commit(event_list *self) {
  FILE *in = fopen(self->commit_path, "rb");
  if (!in) return WEFT_OK;
  commit last;
  bool same_job = fread(&last, sizeof last, 1, in) == 1 && last.settings == self->now.settings;
  fclose(in);
  if (!same_job) return weft_fail(WEFT_ERROR_CONFIG, "'%s' is from another job", self->path);
  self->now = last;
  return WEFT_OK;
}

static weft_status create(weft_context *ctx) {
  event_list *self = weft_self(ctx);
  const weft_job_options *options = &weft_provenance_of(ctx)->options;
  int length = options->shards ? snprintf(self->path, PATH_SIZE, "%s.%u-of-%u", self->file,
                                          options->shard, options->shards)
                               : snprintf(self->path, PATH_SIZE, "%s", self->file);
  if (length >= PATH_SIZE) return weft_fail(WEFT_ERROR_CONFIG, "the file's name is too long");
  snprintf(self->commit_path, sizeof self->commit_path, "%s.commit", self->path);
  snprintf(self->new_commit_path, sizeof self->new_commit_path, "%s.commit.new", self->path);
  WEFT_TRY(weft_will_write(ctx, self->path));
  WEFT_TRY(weft_will_write(ctx, self->commit_path));
  return weft_will_write(ctx, self->new_commit_path);
}

static weft_status begin_job(weft_context *ctx) {
  event_list *self = weft_self(ctx);
  const weft_provenance *job = weft_provenance_of(ctx);
  const weft_job_options *options = &job->options;
  self->now.settings = hash(job->settings) ^ job->max_events;
  if (options->resume) WEFT_TRY(read_commit(self));
  if (options->force) remove(self->commit_path);
  const char *mode = self->now.bytes ? "r+" : options->force || options->resume ? "w" : "wx";
  self->list = fopen(self->path, mode);
  if (!self->list) return weft_fail_errno(WEFT_ERROR_CONFIG, "cannot open '%s'", self->path);
  /* What came after the last commit will be written again. */
  if (ftruncate(fileno(self->list), (off_t)self->now.bytes) != 0 || fseek(self->list, 0, SEEK_END))
    return weft_fail_errno(WEFT_ERROR_IO, "cannot write '%s'", self->path);
  weft_resume_at(ctx, self->now.progress);
  return WEFT_OK;
}

static weft_status consume(weft_context *ctx) {
  event_list *self = weft_self(ctx);
  weft_events events = weft_events_of(ctx);
  for (uint32_t e = 0; e < events.count; e++) {
    weft_event_id id = events.ids[e];
    if (events.passed[e] &&
        fprintf(self->list, "%u:%u:%" PRIu64 "\n", id.run, id.lumi, id.event) < 0)
      return weft_fail_errno(WEFT_ERROR_IO, "cannot write '%s'", self->path);
  }
  self->now.progress.position = weft_position_after(ctx);
  self->now.progress.events += events.count;
  self->uncommitted += events.count;
  return self->uncommitted >= self->commit_every ? write_commit(self) : WEFT_OK;
}

static weft_status end_job(weft_context *ctx) {
  event_list *self = weft_self(ctx);
  if (weft_outcome_of(ctx) == WEFT_BROKEN) return WEFT_OK; /* the last commit stands */
  if (weft_outcome_of(ctx) == WEFT_FINISHED) self->now.progress.position = WEFT_END_OF_INPUT;
  return write_commit(self);
}

static void destroy(void *module) {
  event_list *self = module;
  if (self->list) fclose(self->list);
}

static const weft_module_type event_list_type = {
    .name = "event_list",
    .help = "Lists the events that pass as RUN:LUMI:EVENT, a line each.",
    .kind = WEFT_WRITER,
    .size = sizeof(event_list),
    .fields =
        (const weft_field[]){
            WEFT_PARAM(event_list, file, "the list to write"),
            WEFT_PARAM(event_list, commit_every, "events between commits", .fallback = "1000000"),
            {0},
        },
    .create = create,
    .begin_job = begin_job,
    .host.consume = consume,
    .end_job = end_job,
    .destroy = destroy,
};

WEFT_PLUGIN(&event_list_type);
