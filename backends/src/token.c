/* A token remembers the streams of its last writer and of the readers since. It records an event
 * on one only when some other stream has to wait, so work that stays on one stream costs nothing.
 */
#include "token.h"

weft_status weft_token_create(weft_backend *backend, weft_token **token) {
  WEFT_TRY(WEFT_NEW(*token, 1));
  (*token)->backend = backend;
  (*token)->number = ++backend->tokens;
  (*token)->turn = (pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
  return WEFT_OK;
}

static const token_user nobody = {0};

static void set_user(token_user *place, token_user user) {
  event_share(user.end);
  weft_event_destroy(place->end);
  *place = user;
}

static void set_outcome(weft_token *token, failure *outcome) {
  if (outcome == token->outcome) return;
  failure_drop(token->outcome);
  token->outcome = failure_share(outcome);
}

static void set_writer(weft_token *token, token_user writer, failure *outcome) {
  set_user(&token->writer, writer);
  set_outcome(token, outcome);
  while (token->reader_count) set_user(&token->readers[--token->reader_count], nobody);
}

void weft_token_reset(weft_token *token) {
  set_writer(token, nobody, NULL);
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

static weft_status add_reader(weft_token *token, token_user user) {
  token_user *reader = find_reader(token, user.stream);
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
  set_user(reader, user);
  return WEFT_OK;
}

/* Whom `access` must wait for. The readers have all waited for the writer. */
static size_t predecessors(weft_token *token, weft_access access, token_user **users) {
  bool readers = (access & WEFT_WRITE) && token->reader_count;
  *users = readers ? token->readers : &token->writer;
  return readers ? token->reader_count : token->writer.stream != NULL;
}

static weft_status mark(token_user *user) {
  if (!user->stream) return WEFT_OK;
  if (!user->end) WEFT_TRY(weft_event_create(user->stream->device, &user->end));
  return user->end->recorded ? WEFT_OK : weft_event_record(user->end, user->stream);
}

static weft_status order(weft_token *token, weft_access access, weft_stream *stream) {
  if (access & WEFT_READ) WEFT_TRY(failure_raise(token->outcome));
  if (access == WEFT_READ && find_reader(token, stream)) return WEFT_OK;
  token_user *users;
  for (size_t i = predecessors(token, access, &users); i--;) {
    if (users[i].stream == stream) continue;
    WEFT_TRY(mark(&users[i]));
    WEFT_TRY(weft_stream_wait(stream, users[i].end));
  }
  return WEFT_OK;
}

weft_status token_check_access(weft_access access) {
  if (access >= WEFT_READ && access <= WEFT_READ_WRITE) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE, "%d is no way to access a token", (int)access);
}

static weft_status check_use(const weft_token *token, weft_access access,
                             const weft_stream *stream) {
  if (stream->device->backend != token->backend)
    return weft_fail(WEFT_ERROR_MISUSE, "the token is of another backend");
  if (stream->recording)
    return weft_fail(WEFT_ERROR_MISUSE, "a recorded task must name its tokens when it begins");
  return token_check_access(access);
}

weft_status token_acquire(weft_token *token, weft_access access, weft_stream *stream) {
  brief_lock_take(&token->lock);
  weft_status status = order(token, access, stream);
  brief_lock_release(&token->lock);
  return status;
}

weft_status weft_token_acquire(weft_token *token, weft_access access, weft_stream *stream) {
  WEFT_TRY(check_use(token, access, stream));
  return token_acquire(token, access, stream);
}

weft_status token_release(weft_token *token, weft_access access, token_user user,
                          failure *outcome) {
  brief_lock_take(&token->lock);
  weft_status status = access == WEFT_READ ? add_reader(token, user) : WEFT_OK;
  if (access != WEFT_READ) set_writer(token, user, outcome);
  brief_lock_release(&token->lock);
  return status;
}

weft_status weft_token_release(weft_token *token, weft_access access, weft_stream *stream) {
  WEFT_TRY(check_use(token, access, stream));
  return token_release(token, access, (token_user){stream, NULL}, NULL);
}

void token_blame(weft_token *token, failure *outcome) {
  brief_lock_take(&token->lock);
  set_outcome(token, outcome);
  brief_lock_release(&token->lock);
}

bool token_has_predecessor(weft_token *token, weft_access access,
                           bool (*accept)(const token_user *user, void *data), void *data) {
  bool found = false;
  token_user *users;
  brief_lock_take(&token->lock);
  for (size_t i = predecessors(token, access, &users); !found && i--;)
    found = accept(&users[i], data);
  brief_lock_release(&token->lock);
  return found;
}

bool token_would_forget(weft_token *token, weft_access access, token_user user) {
  brief_lock_take(&token->lock);
  const token_user *reader = find_reader(token, user.stream);
  bool forgets =
      (reader && reader->end == user.end) || (access != WEFT_READ && token->writer.end == user.end);
  brief_lock_release(&token->lock);
  return forgets;
}

static weft_status raise_outcome(weft_token *token) {
  brief_lock_take(&token->lock);
  weft_status status = failure_raise(token->outcome);
  brief_lock_release(&token->lock);
  return status;
}

weft_status weft_token_mark(weft_token *token) {
  brief_lock_take(&token->lock);
  weft_status status = mark(&token->writer);
  brief_lock_release(&token->lock);
  return status;
}

weft_status weft_token_query(weft_token *token, bool *ready) {
  brief_lock_take(&token->lock);
  weft_status status = mark(&token->writer);
  weft_event *end = event_share(token->writer.end);
  brief_lock_release(&token->lock);
  *ready = status == WEFT_OK;
  if (end && *ready) status = weft_event_query(end, ready);
  weft_event_destroy(end);
  return status == WEFT_OK ? raise_outcome(token) : status;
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
  WEFT_TRY(token_check_access(access));
  token_user *users;
  size_t count;
  brief_lock_take(&token->lock);
  weft_status status = copy_predecessors(token, access, &users, &count);
  brief_lock_release(&token->lock);
  WEFT_TRY(status);
  weft_error first = {0};
  for (token_user *user = users; user < users + count; user++) {
    bool marked = user->end && user->end->recorded;
    weft_error_keep(&first,
                    marked ? weft_event_finish(user->end) : weft_stream_finish(user->stream));
    weft_event_destroy(user->end);
  }
  free(users);
  WEFT_TRY(raise_outcome(token));
  return weft_error_raise(&first);
}
