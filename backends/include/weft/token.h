/* A token holds no data. It stands for memory that you own, and orders the work that touches it:
 * a reader waits for the last writer, a writer also for the readers since, and readers overlap.
 * Every call here is thread-safe, but for destroying and resetting. */
#ifndef WEFT_TOKEN_H
#define WEFT_TOKEN_H

#include <weft/stream.h>

typedef struct weft_token weft_token;

typedef enum weft_access { WEFT_READ = 1, WEFT_WRITE = 2, WEFT_READ_WRITE = 3 } weft_access;

/* A token serves all devices of one backend. Destroy it before closing the backend. */
WEFT_API weft_status weft_token_create(weft_backend *backend, weft_token **token);

/* Does not wait. Accepts null. */
WEFT_API void weft_token_destroy(weft_token *token);

/* Hands the token to a stream: work queued there from now on is ordered for `access`.
 * Costs no device call if the earlier work is on the same stream. */
WEFT_API weft_status weft_token_acquire(weft_token *token, weft_access access, weft_stream *stream);

/* Takes it back: the work queued on `stream` so far is what later users wait for. */
WEFT_API weft_status weft_token_release(weft_token *token, weft_access access, weft_stream *stream);

/* Records the last writer's event now. Otherwise that happens when another stream first has to
 * wait, which then also waits for whatever was queued behind the writer meanwhile. */
WEFT_API weft_status weft_token_mark(weft_token *token);

/* Whether the last writer has finished. */
WEFT_API weft_status weft_token_query(weft_token *token, bool *ready);

/* Blocks until the host may use the memory for `access`. */
WEFT_API weft_status weft_token_wait(weft_token *token, weft_access access);

/* Forgets all earlier work, which the caller knows to have finished. */
WEFT_API void weft_token_reset(weft_token *token);

#endif
