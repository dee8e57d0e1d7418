/* Errors: a call returns a weft_status, and after a failure leaves a message for the calling
 * thread. Messages are formatted as by printf().
 *
 * Hooks: any, or outside a job.
 * Threads: any; each has its own message.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_STATUS_H
#define WEFT_STATUS_H

#include <weft/export.h>

/* Applies `X(code, text)` to each status. */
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

/* What a call returns. */
typedef enum weft_status { WEFT_STATUSES(WEFT_STATUS_CODE_) } weft_status;

/* Returns the status of `call` from the calling function, if it is a failure.
 * Hooks: any, or outside a job. */
#define WEFT_TRY(call)                                                                             \
  do {                                                                                             \
    weft_status weft_tried_ = (call);                                                              \
    if (weft_tried_ != WEFT_OK) return weft_tried_;                                                \
  } while (0)

/* Sets the calling thread's message, and gives `status`, which should be a constant.
 *
 *   return weft_fail(WEFT_ERROR_DATA, "channel %u is not cabled", channel); */
#define weft_fail(status, ...) (weft_message_set(__VA_ARGS__), (status))

/* Like weft_fail(), and appends ": " and the text of `errno`. */
#define weft_fail_errno(status, ...) (weft_message_set_errno(__VA_ARGS__), (status))

/* If `status` is a failure, puts this text and ": " before its message, to say where it happened.
 * Returns `status`. */
WEFT_API weft_status weft_explain(weft_status status, const char *format, ...) WEFT_PRINTF(2);

/* Gives the calling thread's last message.
 * Pointers: the thread owns the text, which changes with its next failure or hook. */
WEFT_API const char *weft_message(void);

/* Sets the calling thread's message. The arguments may include weft_message(). A message that is
 * too long for WEFT_MESSAGE_SIZE loses its middle. */
WEFT_API void weft_message_set(const char *format, ...) WEFT_PRINTF(1);

/* Like weft_message_set(), and appends ": " and the text of `errno`. */
WEFT_API void weft_message_set_errno(const char *format, ...) WEFT_PRINTF(1);

/* Gives the name of a status, such as `"WEFT_ERROR_MEMORY"`.
 * Pointers: the text is static. */
WEFT_API const char *weft_status_name(weft_status status);

/* Gives the meaning of a status, such as "out of memory".
 * Pointers: the text is static. */
WEFT_API const char *weft_status_text(weft_status status);

/* The most bytes of a message, with its final zero. */
enum { WEFT_MESSAGE_SIZE = 4096 };

/* A failure that is put aside, to outlast a clean-up or to go to another thread. Start it
 * zeroed. */
typedef struct weft_error {
  weft_status status;              /* WEFT_OK while it holds none */
  char message[WEFT_MESSAGE_SIZE]; /* the failure's */
} weft_error;

/* Stores `status` and the thread's message, if that is a failure and `error` holds none yet.
 * Threads: any, but one at a time for each weft_error. */
WEFT_API void weft_error_keep(weft_error *error, weft_status status);

/* Returns the stored status. For a failure, it makes the stored message the calling thread's.
 * Threads: any, while no other changes `error`. */
WEFT_API weft_status weft_error_raise(const weft_error *error);

#endif
