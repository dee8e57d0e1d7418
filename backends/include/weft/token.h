/* A token holds no data, and allocates and copies nothing on a device. It stands for memory that
 * you own, and orders the work that touches it: a reader waits for the last writer, a writer also
 * for the readers since, and readers overlap. <weft/task.h> makes these calls for you.
 *
 * Hooks: any, or outside a job.
 * Threads: any.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_TOKEN_H
#define WEFT_TOKEN_H

#include <weft/stream.h>

/* Orders the work on some memory. */
typedef struct weft_token weft_token;

/* What work does with a token's memory. */
typedef enum weft_access {
  WEFT_READ = 1,      /* only reads it */
  WEFT_WRITE = 2,     /* writes it */
  WEFT_READ_WRITE = 3 /* does both, and is ordered as a writer */
} weft_access;

/* Makes a token, which serves all devices of one backend.
 * Pointers: the caller owns `*token`, and must destroy it before closing the backend. */
WEFT_API weft_status weft_token_create(weft_backend *backend, weft_token **token);

/* Frees a token, without waiting for its work. Accepts null.
 * Threads: any, once no other uses the token.
 * Pointers: frees `token`. */
WEFT_API void weft_token_destroy(weft_token *token);

/* Hands the token to a stream: work queued there from now on is ordered for `access`. It costs no
 * device call if the earlier work is on the same stream.
 * Threads: any. Unlike tasks, threads do not take turns here, so the caller must order pairs of
 *   this call and weft_token_release() that conflict. */
WEFT_API weft_status weft_token_acquire(weft_token *token, weft_access access, weft_stream *stream);

/* Takes the token back from a stream: the work queued there so far is what later users wait for. */
WEFT_API weft_status weft_token_release(weft_token *token, weft_access access, weft_stream *stream);

/* Records the last writer's event now. Otherwise that happens when another stream first has to
 * wait, which then also waits for whatever was queued behind the writer meanwhile. */
WEFT_API weft_status weft_token_mark(weft_token *token);

/* Tells whether the last writer has finished, without waiting. */
WEFT_API weft_status weft_token_query(weft_token *token, bool *ready);

/* Blocks until the host may use the memory for `access`. */
WEFT_API weft_status weft_token_wait(weft_token *token, weft_access access);

/* Forgets all earlier work, which the caller knows to have finished, and any failure of it.
 * Threads: any, but no other may use the token meanwhile. */
WEFT_API void weft_token_reset(weft_token *token);

#endif
