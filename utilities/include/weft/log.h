/* Weft hands each message to a logger that the program supplies, and prints nothing itself. A
 * module writes with weft_log().
 *
 * Hooks: any, or outside a job.
 * Threads: any.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_LOG_H
#define WEFT_LOG_H

#include <weft/export.h>

/* How much a message matters. */
typedef enum weft_log_level {
  WEFT_LOG_DEBUG,   /* a detail for finding mistakes */
  WEFT_LOG_INFO,    /* what the job is doing */
  WEFT_LOG_WARNING, /* something may be wrong */
  WEFT_LOG_ERROR    /* something has failed */
} weft_log_level;

/* Where messages go. A zeroed logger drops everything. */
typedef struct weft_logger {
  /* Takes a message, and the label of the module that it is from. It is called from any thread, and
   * its strings are valid only for the call. */
  void (*write)(void *data, weft_log_level level, const char *label, const char *text);
  void *data;           /* passed to `write` */
  weft_log_level level; /* the lowest that is passed on */
  void *reserved_[2];
} weft_logger;

/* Gives a logger a message, formatted as by printf(), unless its level is too low. `logger` may be
 * null. It leaves weft_message() as it is. */
WEFT_API void weft_logger_write(const weft_logger *logger, weft_log_level level, const char *label,
                                const char *format, ...) WEFT_PRINTF(4);

/* Gives "debug", "info", "warning" or "error".
 * Pointers: the text is static. */
WEFT_API const char *weft_log_level_name(weft_log_level level);

#endif
