/* Weft prints nothing itself. It hands each message to a logger that the program supplies. */
#ifndef WEFT_LOG_H
#define WEFT_LOG_H

#include <weft/export.h>

typedef enum weft_log_level {
  WEFT_LOG_DEBUG,
  WEFT_LOG_INFO,
  WEFT_LOG_WARNING,
  WEFT_LOG_ERROR
} weft_log_level;

/* A zeroed logger drops everything. `write` is called from any thread and borrows its strings. */
typedef struct weft_logger {
  void (*write)(void *data, weft_log_level level, const char *label, const char *text);
  void *data;
  weft_log_level level; /* the lowest that is passed on */
  void *reserved_[2];
} weft_logger;

/* `logger` may be null. Leaves weft_message() as it is. */
WEFT_API void weft_logger_write(const weft_logger *logger, weft_log_level level, const char *label,
                                const char *format, ...) WEFT_PRINTF(4);

/* "debug", "info", "warning" or "error". */
WEFT_API const char *weft_log_level_name(weft_log_level level);

#endif
