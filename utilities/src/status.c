#include <weft/status.h>

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[WEFT_MESSAGE_SIZE];

/* Formats aside, because the arguments or the cause may point into the message. A long text loses
 * its middle, since it begins with the place and ends with the cause. */
static void compose(const char *format, va_list args, const char *cause) {
  enum { HEAD = WEFT_MESSAGE_SIZE / 2, TAIL = WEFT_MESSAGE_SIZE - HEAD - sizeof "..." };
  char text[3 * WEFT_MESSAGE_SIZE + 2];
  if (vsnprintf(text, sizeof text - WEFT_MESSAGE_SIZE - 2, format, args) < 0) text[0] = '\0';
  if (cause) stpcpy(stpcpy(text + strlen(text), ": "), cause);
  size_t length = strlen(text);
  if (length < WEFT_MESSAGE_SIZE)
    memcpy(message, text, length + 1);
  else
    memcpy(stpcpy(mempcpy(message, text, HEAD), "..."), text + length - TAIL, TAIL + 1);
}

void weft_message_set(const char *format, ...) {
  va_list args;
  va_start(args, format);
  compose(format, args, NULL);
  va_end(args);
}

void weft_message_set_errno(const char *format, ...) {
  char buffer[128];
  const char *cause = strerror_r(errno, buffer, sizeof buffer);
  va_list args;
  va_start(args, format);
  compose(format, args, cause);
  va_end(args);
}

weft_status weft_explain(weft_status status, const char *format, ...) {
  if (status == WEFT_OK) return status;
  va_list args;
  va_start(args, format);
  compose(format, args, message);
  va_end(args);
  return status;
}

const char *weft_message(void) {
  return message;
}

const char *weft_status_name(weft_status status) {
#define NAME(code, text)                                                                           \
  case code: return #code;
  switch (status) { WEFT_STATUSES(NAME) }
  return "unknown status";
}

const char *weft_status_text(weft_status status) {
#define TEXT(code, text)                                                                           \
  case code: return text;
  switch (status) { WEFT_STATUSES(TEXT) }
  return "unknown status";
}

void weft_error_keep(weft_error *error, weft_status status) {
  if (status == WEFT_OK || error->status != WEFT_OK) return;
  error->status = status;
  memcpy(error->message, message, strlen(message) + 1);
}

weft_status weft_error_raise(const weft_error *error) {
  if (error->status != WEFT_OK) memcpy(message, error->message, strlen(error->message) + 1);
  return error->status;
}
