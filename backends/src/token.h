/* The inside of a token. */
#ifndef WEFT_TOKEN_PRIVATE_H
#define WEFT_TOKEN_PRIVATE_H

#include <weft/token.h>

#include "backend.h"

typedef struct token_user {
  weft_stream *stream;
  weft_event *end; /* null until somebody needs it */
} token_user;

struct weft_token {
  weft_backend *backend;
  pthread_mutex_t lock;
  token_user writer, *readers;
  size_t reader_count, reader_room;
};

#endif
