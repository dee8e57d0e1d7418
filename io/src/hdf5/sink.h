/* Appends to the series of a file. The caller cuts them into chunks, any threads compress those,
 * and the sink's own thread writes them in order, so that a slow disk holds no worker.
 *
 * One thread at a time calls these. The first failure sticks: nothing more is written, and the file
 * keeps its last commit. */
#ifndef WEFT_IO_SINK_H
#define WEFT_IO_SINK_H

#include "layout.h"

#include <weft/internal/pool.h>

typedef struct sink sink;

/* Opens a file from skeleton_write(). `name` stands for it in messages. `name` and `plan` are
 * borrowed. */
weft_status sink_open(const char *path, const char *name, const layout *plan, storage options,
                      sink **self);

/* Waits for what is queued and closes the file. Accepts null. */
weft_status sink_close(sink *self);

/* Who compresses what is appended from now on; with neither, the sink's thread does.
 * With a batch's `ctx` its workers do, and no call waits: the batch is held until its chunks are
 * written, so appended values that the batch owns are not copied. With `helpers`, calls wait while
 * much is queued. */
void sink_work_with(sink *self, weft_context *ctx, weft_pool *helpers);

void sink_append(sink *self, int s, const void *values, uint64_t count);

/* The same for values that last as long as the batch. */
void sink_append_from_batch(sink *self, int s, const void *values, uint64_t count);

uint64_t sink_length(const sink *self, int s);

/* Adds a row to /commits, which counts only from the next commit on. */
void sink_note(sink *self, const weft_commit *commit);

/* Queues a commit of all that was appended, which must be whole events. */
void sink_commit(sink *self, const weft_commit *commit);

/* The failure so far, if any. sink_wait() first waits for what is queued. */
weft_status sink_status(sink *self);
weft_status sink_wait(sink *self);

#endif
