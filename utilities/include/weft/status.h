/* Errors: a call returns a code, and leaves a message for the calling thread. */
#ifndef WEFT_STATUS_H
#define WEFT_STATUS_H

#include <weft/export.h>

#define WEFT_STATUSES(X)                                                                           \
  X(WEFT_OK, "success")                                                                            \
  X(WEFT_ERROR_CONFIG, "bad configuration or argument")                                            \
  X(WEFT_ERROR_MISUSE, "a call that breaks the interface's rules")                                 \
  X(WEFT_ERROR_DATA, "damaged or unexpected data")                                                 \
  X(WEFT_ERROR_IO, "a file could not be read or written")                                          \
  X(WEFT_ERROR_MEMORY, "out of memory")                                                            \
  X(WEFT_ERROR_UNAVAILABLE, "a backend, device or system resource is not available")               \
  X(WEFT_ERROR_DEVICE, "a device call or kernel failed")                                           \
  X(WEFT_ERROR_TIMEOUT, "a time limit was passed")                                                 \
  X(WEFT_ERROR_STOPPED, "stopped on request")

#define WEFT_STATUS_CODE_(code, text) code,
typedef enum weft_status { WEFT_STATUSES(WEFT_STATUS_CODE_) } weft_status;

/* Returns from the calling function if `call` fails. */
#define WEFT_TRY(call)                                                                             \
  do {                                                                                             \
    weft_status weft_tried_ = (call);                                                              \
    if (weft_tried_ != WEFT_OK) return weft_tried_;                                                \
  } while (0)

/* Sets the calling thread's message and yields `status`, a constant: `return weft_fail(...)`. */
#define weft_fail(status, ...) (weft_message_set(__VA_ARGS__), (status))

/* The same, with ": " and the text of errno appended. */
#define weft_fail_errno(status, ...) (weft_message_set_errno(__VA_ARGS__), (status))

/* If `status` is a failure, puts a place and ": " before its message. Returns `status`. */
WEFT_API weft_status weft_explain(weft_status status, const char *format, ...) WEFT_PRINTF(2);

/* The calling thread's last message. Borrowed until that thread's next failure. */
WEFT_API const char *weft_message(void);

/* The arguments may include weft_message(). A message that is too long loses its middle. */
WEFT_API void weft_message_set(const char *format, ...) WEFT_PRINTF(1);
WEFT_API void weft_message_set_errno(const char *format, ...) WEFT_PRINTF(1);

/* Static strings, such as "WEFT_ERROR_MEMORY" and "out of memory". */
WEFT_API const char *weft_status_name(weft_status status);
WEFT_API const char *weft_status_text(weft_status status);

enum { WEFT_MESSAGE_SIZE = 4096 };

/* A failure put aside, to outlast a clean-up or to cross threads. Starts zeroed. Has no lock. */
typedef struct weft_error {
  weft_status status;
  char message[WEFT_MESSAGE_SIZE];
} weft_error;

/* Stores `status` and the thread's message, unless `error` already holds a failure. */
WEFT_API void weft_error_keep(weft_error *error, weft_status status);

/* Returns the stored status and, for a failure, makes its message the calling thread's. */
WEFT_API weft_status weft_error_raise(const weft_error *error);

#endif
