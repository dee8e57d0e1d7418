/* A token remembers the streams of its last writer and of the readers since. It records an event
 * on one only when some other stream has to wait, so work that stays on one stream costs nothing.
 */
#include "token.h"

weft_status weft_token_create(weft_backend *backend, weft_token **token) {
  WEFT_TRY(WEFT_NEW(*token, 1));
  (*token)->backend = backend;
  busy_lock_init(&(*token)->lock);
  return WEFT_OK;
}

static void set_user(token_user *user, weft_stream *stream) {
  weft_event_destroy(user->end);
  *user = (token_user){.stream = stream};
}

static void set_writer(weft_token *token, weft_stream *stream) {
  set_user(&token->writer, stream);
  while (token->reader_count) set_user(&token->readers[--token->reader_count], NULL);
}

void weft_token_reset(weft_token *token) {
  set_writer(token, NULL);
}

void weft_token_destroy(weft_token *token) {
  if (!token) return;
  weft_token_reset(token);
  free(token->readers);
  free(token);
}

static token_user *find_reader(weft_token *token, const weft_stream *stream) {
  for (size_t i = 0; i < token->reader_count; i++)
    if (token->readers[i].stream == stream) return &token->readers[i];
  return NULL;
}

static weft_status add_reader(weft_token *token, weft_stream *stream) {
  token_user *reader = find_reader(token, stream);
  if (!reader) {
    if (token->reader_count == token->reader_room) {
      size_t room = 2 * token->reader_room + 2;
      token_user *readers = realloc(token->readers, room * sizeof *readers);
      WEFT_TRY(weft_allocated(readers));
      token->readers = readers;
      token->reader_room = room;
    }
    reader = &token->readers[token->reader_count++];
    reader->end = NULL;
  }
  set_user(reader, stream);
  return WEFT_OK;
}

/* Whom `access` must wait for. The readers have all waited for the writer. */
static size_t predecessors(weft_token *token, weft_access access, token_user **users) {
  bool readers = (access & WEFT_WRITE) && token->reader_count;
  *users = readers ? token->readers : &token->writer;
  return readers ? token->reader_count : token->writer.stream != NULL;
}

static weft_status mark(token_user *user) {
  if (user->end || !user->stream) return WEFT_OK;
  WEFT_TRY(weft_event_create(user->stream->device, &user->end));
  weft_status status = weft_event_record(user->end, user->stream);
  if (status != WEFT_OK) set_user(user, user->stream);
  return status;
}

static weft_status order(weft_token *token, weft_access access, weft_stream *stream) {
  if (access == WEFT_READ && find_reader(token, stream)) return WEFT_OK;
  token_user *users;
  for (size_t i = predecessors(token, access, &users); i--;) {
    if (users[i].stream == stream) continue;
    WEFT_TRY(mark(&users[i]));
    WEFT_TRY(weft_stream_wait(stream, users[i].end));
  }
  return WEFT_OK;
}

static weft_status check(const weft_token *token, weft_access access, const weft_stream *stream) {
  if (access < WEFT_READ || access > WEFT_READ_WRITE)
    return weft_fail(WEFT_ERROR_MISUSE, "%d is no way to access a token", (int)access);
  if (stream && stream->device->backend != token->backend)
    return weft_fail(WEFT_ERROR_MISUSE, "the token is of another backend");
  return WEFT_OK;
}

weft_status weft_token_acquire(weft_token *token, weft_access access, weft_stream *stream) {
  WEFT_TRY(check(token, access, stream));
  pthread_mutex_lock(&token->lock);
  weft_status status = order(token, access, stream);
  pthread_mutex_unlock(&token->lock);
  return status;
}

weft_status weft_token_release(weft_token *token, weft_access access, weft_stream *stream) {
  WEFT_TRY(check(token, access, stream));
  pthread_mutex_lock(&token->lock);
  weft_status status = access == WEFT_READ ? add_reader(token, stream) : WEFT_OK;
  if (access != WEFT_READ) set_writer(token, stream);
  pthread_mutex_unlock(&token->lock);
  return status;
}

weft_status weft_token_mark(weft_token *token) {
  pthread_mutex_lock(&token->lock);
  weft_status status = mark(&token->writer);
  pthread_mutex_unlock(&token->lock);
  return status;
}

weft_status weft_token_query(weft_token *token, bool *ready) {
  pthread_mutex_lock(&token->lock);
  weft_status status = mark(&token->writer);
  weft_event *end = event_share(token->writer.end);
  pthread_mutex_unlock(&token->lock);
  *ready = status == WEFT_OK;
  if (end) status = weft_event_query(end, ready);
  weft_event_destroy(end);
  return status;
}

static weft_status copy_predecessors(weft_token *token, weft_access access, token_user **copies,
                                     size_t *count) {
  token_user *users;
  *count = predecessors(token, access, &users);
  WEFT_TRY(WEFT_NEW(*copies, *count));
  for (size_t i = 0; i < *count; i++)
    (*copies)[i] = (token_user){.stream = users[i].stream, .end = event_share(users[i].end)};
  return WEFT_OK;
}

/* Waits without the lock, so that other threads can go on queuing work. */
weft_status weft_token_wait(weft_token *token, weft_access access) {
  WEFT_TRY(check(token, access, NULL));
  token_user *users;
  size_t count;
  pthread_mutex_lock(&token->lock);
  weft_status status = copy_predecessors(token, access, &users, &count);
  pthread_mutex_unlock(&token->lock);
  WEFT_TRY(status);
  weft_error first = {0};
  for (token_user *user = users; user < users + count; user++) {
    weft_error_keep(&first,
                    user->end ? weft_event_finish(user->end) : weft_stream_finish(user->stream));
    weft_event_destroy(user->end);
  }
  free(users);
  return weft_error_raise(&first);
}
