#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "context/context.h"

enum { FREE_MESSAGES = 10 };

static bool admit(weft_job *job, log_limit *limit) {
  double now = weft_seconds();
  pthread_mutex_lock(&job->log_lock);
  bool admitted = limit->passed < FREE_MESSAGES || now - limit->last >= 1;
  if (admitted) limit->last = now;
  ++*(admitted ? &limit->passed : &limit->dropped);
  pthread_mutex_unlock(&job->log_lock);
  return admitted;
}

void job_log(weft_job *job, log_limit *limit, weft_log_level level, const char *label,
             const char *text) {
  const weft_logger *logger = &job->options.logger;
  if (level >= logger->level && admit(job, limit))
    weft_logger_write(logger, level, label, "%s", text);
}

void weft_log(weft_context *ctx, weft_log_level level, const char *format, ...) {
  if (level < ctx->job->options.logger.level) return;
  char text[WEFT_MESSAGE_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  level = WEFT_MIN(level, WEFT_LOG_ERROR);
  job_log(ctx->job, &ctx->node->log[level], level, ctx->node->label, text);
}

static void tell_dropped(weft_job *job, const log_limit *limit, weft_log_level level,
                         const char *label) {
  if (limit->dropped)
    weft_logger_write(&job->options.logger, level, label,
                      "%" PRIu64 " more messages of level %s were not shown", limit->dropped,
                      weft_log_level_name(level));
}

void job_log_dropped(weft_job *job) {
  FOR_EACH_NODE(it, job->graph.needed)
    for (weft_log_level level = 0; level <= WEFT_LOG_ERROR; level++)
      tell_dropped(job, &it->log[level], level, it->label);
  tell_dropped(job, &job->log, WEFT_LOG_WARNING, "job");
}

void job_record_warning(weft_job *job, const char *label, const char *text) {
  pthread_mutex_lock(&job->log_lock);
  uint32_t i = 0;
  while (job->warnings[i] && strcmp(job->warnings[i], text) != 0) i++;
  bool is_new = !job->warnings[i];
  if (is_new && i + 1 < WEFT_COUNT_OF(job->warnings))
    job->warnings[i] = arena_print(&job->warning_memory, "%s", text);
  pthread_mutex_unlock(&job->log_lock);
  if (is_new) job_log(job, &job->log, WEFT_LOG_WARNING, label, text);
}

void weft_record_warning(weft_context *ctx, const char *format, ...) {
  char text[WEFT_MESSAGE_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  job_record_warning(ctx->job, ctx->node->label, text);
}

const char *weft_warning_at(const weft_context *ctx, uint32_t index) {
  weft_job *job = ctx->job;
  pthread_mutex_lock(&job->log_lock);
  const char *text = index < WEFT_COUNT_OF(job->warnings) ? job->warnings[index] : NULL;
  pthread_mutex_unlock(&job->log_lock);
  return text;
}
