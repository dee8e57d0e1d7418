/* What tasks need of a token beyond its public interface. */
#ifndef WEFT_TOKEN_PRIVATE_H
#define WEFT_TOKEN_PRIVATE_H

#include <weft/token.h>

#include "backend.h"
#include "failure.h"

typedef struct token_user {
  weft_stream *stream;
  weft_event *end; /* null, or not yet recorded, until somebody needs it */
} token_user;

struct weft_token {
  weft_backend *backend;
  uint64_t number;      /* within the backend, from 1 */
  pthread_mutex_t turn; /* held by a task from its begin to its end */
  brief_lock lock;      /* guards all below */
  token_user writer, *readers;
  size_t reader_count, reader_room;
  failure *outcome; /* of the flow that wrote it last */
};

weft_status token_check_access(weft_access access);

/* weft_token_acquire, unchecked: a stand-in goes to a stream that is being recorded. */
weft_status token_acquire(weft_token *token, weft_access access, weft_stream *stream);

/* weft_token_release, with shares in the task's end and in its flow's outcome. Both may be null. */
weft_status token_release(weft_token *token, weft_access access, token_user user, failure *outcome);

/* For a writer that could not even begin: makes its flow's outcome the token's. */
void token_blame(weft_token *token, failure *outcome);

/* Whether `accept`, called under the token's lock, accepts a user that `access` would wait for. */
bool token_has_predecessor(weft_token *token, weft_access access,
                           bool (*accept)(const token_user *user, void *data), void *data);

/* Whether a release for `access` on the user's stream would make the token forget that user. */
bool token_would_forget(weft_token *token, weft_access access, token_user user);

#endif
