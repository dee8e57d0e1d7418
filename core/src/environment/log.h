/* A job's log. It holds back floods of messages, and keeps the warnings that outputs record. The
 * environment owns it. Its lock guards all that changes, the log_rates of the modules too. */
#ifndef WEFT_CORE_LOG_H
#define WEFT_CORE_LOG_H

#include <stdint.h>
#include <weft/internal/arena.h>
#include <weft/log.h>

#include "environment/lock.h"

/* How many messages of one origin and level there were. Starts zeroed. */
typedef struct log_rate {
  uint64_t passed, dropped;
  double last;
} log_rate;

enum { MOST_RECORDED_WARNINGS = 100 };

typedef struct job_log {
  const weft_logger *logger;
  lock lock;
  log_rate own; /* of the job's own warnings that may come in floods */
  arena memory;
  uint32_t warning_count;
  const char *warnings[MOST_RECORDED_WARNINGS];
} job_log;

/* `logger` is borrowed. */
void log_init(job_log *self, const weft_logger *logger);
void log_destroy(job_log *self);

/* Passes a message on, unless `rate` has seen too many. */
void log_write(job_log *self, log_rate *rate, weft_log_level level, const char *label,
               const char *text);

/* Says how many messages `rate` has held back, once no more can come. */
void log_dropped(job_log *self, const log_rate *rate, weft_log_level level, const char *label);

/* See weft_record_warning() and weft_warning_at(). */
void log_record_warning(job_log *self, const char *label, const char *text);
const char *log_warning_at(job_log *self, uint32_t index);

#endif
