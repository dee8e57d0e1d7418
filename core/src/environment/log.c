#include "environment/log.h"

#include <inttypes.h>

enum { FREE_MESSAGES = 10 };

void log_init(job_log *self, const weft_logger *logger) {
  *self = (job_log){.logger = logger};
  lock_init(&self->lock, LOCK_LOG);
}

void log_destroy(job_log *self) {
  arena_clear(&self->memory);
  lock_destroy(&self->lock);
}

void log_write(job_log *self, log_rate *rate, weft_log_level level, const char *label,
               const char *text) {
  if (level < self->logger->level) return;
  double now = weft_seconds();
  lock_acquire(&self->lock);
  bool admitted = rate->passed < FREE_MESSAGES || now - rate->last >= 1;
  if (admitted) rate->last = now;
  ++*(admitted ? &rate->passed : &rate->dropped);
  lock_release(&self->lock);
  if (admitted) weft_logger_write(self->logger, level, label, "%s", text);
}

void log_dropped(job_log *self, const log_rate *rate, weft_log_level level, const char *label) {
  if (rate->dropped)
    weft_logger_write(self->logger, level, label,
                      "%" PRIu64 " more messages of level %s were not shown", rate->dropped,
                      weft_log_level_name(level));
}

void log_record_warning(job_log *self, const char *label, const char *text) {
  lock_acquire(&self->lock);
  bool is_new = true;
  for (uint32_t i = 0; i < self->warning_count; i++) is_new &= strcmp(self->warnings[i], text) != 0;
  bool kept = is_new && self->warning_count < MOST_RECORDED_WARNINGS &&
              (self->warnings[self->warning_count] = arena_print(&self->memory, "%s", text));
  self->warning_count += kept;
  lock_release(&self->lock);
  if (kept)
    weft_logger_write(self->logger, WEFT_LOG_WARNING, label, "%s", text);
  else if (is_new)
    log_write(self, &self->own, WEFT_LOG_WARNING, label, text);
}

const char *log_warning_at(job_log *self, uint32_t index) {
  lock_acquire(&self->lock);
  const char *text = index < self->warning_count ? self->warnings[index] : NULL;
  lock_release(&self->lock);
  return text;
}
