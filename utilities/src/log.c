#include <weft/log.h>

#include <stdarg.h>
#include <stdio.h>
#include <weft/status.h>

void weft_logger_write(const weft_logger *logger, weft_log_level level, const char *label,
                       const char *format, ...) {
  if (!logger || !logger->write || level < logger->level) return;
  char text[WEFT_MESSAGE_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  logger->write(logger->data, level, label, text);
}

const char *weft_log_level_name(weft_log_level level) {
  static const char *const names[] = {"debug", "info", "warning", "error"};
  return (unsigned)level <= WEFT_LOG_ERROR ? names[level] : "unknown";
}
