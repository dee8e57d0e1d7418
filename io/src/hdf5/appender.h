/* Appends to the datasets of a file. The caller cuts them into chunks, any threads compress those,
 * and the appender's own thread writes them in order, so that a slow disk holds no worker.
 *
 * One thread at a time calls these. The first failure sticks: nothing more is written, and the file
 * keeps its last commit. */
#ifndef WEFT_IO_APPENDER_H
#define WEFT_IO_APPENDER_H

#include "layout.h"

#include <weft/internal/pool.h>

typedef struct appender appender;

/* Opens a file from empty_file_write(). `name` stands for it in messages. `name` and `plan` are
 * borrowed. */
weft_status appender_open(const char *path, const char *name, const layout *plan, storage options,
                          appender **self);

/* Waits for what is queued and closes the file. Accepts null. */
weft_status appender_close(appender *self);

/* Who compresses what is appended from now on; with neither, the appender's thread does.
 * With a batch's `ctx` its workers do, and no call waits: the batch is held until its chunks are
 * written, so appended values that the batch owns are not copied. With `helpers`, calls wait while
 * much is queued. */
void appender_work_with(appender *self, weft_context *ctx, weft_pool *helpers);

void appender_append(appender *self, int s, const void *values, uint64_t count);

/* The same for values that last as long as the batch. */
void appender_append_from_batch(appender *self, int s, const void *values, uint64_t count);

/* The values of the dataset's unfinished chunk, which stay until the next are appended. */
const void *appender_tail(const appender *self, int s, size_t *bytes);

/* A whole chunk that is compressed already. Two zeros follow its stream. Its memory is the batch's,
 * and is read only after the calls that were queued before. */
typedef struct finished_chunk {
  const void *stream;
  uint32_t bytes;
  const uint32_t *crc; /* of its values */
  uint32_t following;  /* the chunks that the same batch appends after it */
} finished_chunk;

/* It takes the place of the unfinished one, and begins with its values. */
void appender_append_chunk(appender *self, int s, finished_chunk chunk);

uint64_t appender_length(const appender *self, int s);
size_t appender_value_size(const appender *self, int s);

/* Adds a row to /commits, which counts only from the next commit on. */
void appender_note(appender *self, const weft_commit *commit);

/* Queues the writing of all that was appended, with no commit. */
void appender_flush(appender *self);

/* Queues a commit of all that was appended, which must be whole events. */
void appender_commit(appender *self, const weft_commit *commit);

/* Queues a call on the appender's thread, which follows all that was queued before. Like a chunk,
 * it holds the batch, and its failure is the appender's. */
void appender_call(appender *self, weft_status (*call)(hid_t file, void *data), void *data);

/* The bytes that a single commit would have saved: earlier versions of chunks, and the rows of
 * /commits with their checksums. Waits for what is queued. */
uint64_t appender_garbage(appender *self);

/* The failure so far, if any. appender_wait() first waits for what is queued. */
weft_status appender_status(appender *self);
weft_status appender_wait(appender *self);

#endif
