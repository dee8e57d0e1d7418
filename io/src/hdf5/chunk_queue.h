/* What the two halves of an appender share: appender.c cuts chunks, and chunk_queue.c compresses
 * and writes them. */
#ifndef WEFT_IO_CHUNK_QUEUE_H
#define WEFT_IO_CHUNK_QUEUE_H

#include "appender.h"
#include "codec.h"

#include <pthread.h>
#include <stdatomic.h>

/* A chunk on its way to the file, or a step of a commit. */
typedef struct queued_chunk {
  weft_pool_task write, compress;
  struct queued_chunk *next_spare;
  appender *owner;
  enum { WRITE_CHUNK, FLUSH_FILE, WRITE_COMMITTED } kind;
  enum { TO_COMPRESS, COMPRESSING, COMPRESSED } stage;
  int dataset;
  uint64_t first; /* row; for WRITE_COMMITTED, the events */
  uint32_t rows;
  const void *data; /* `buffer`, or the batch's memory */
  size_t bytes;
  weft_hold *hold;
  _Alignas(16) char buffer[];
} queued_chunk;

/* The state of one dataset. */
typedef struct dataset_state {
  size_t size;
  uint32_t chunk_rows;
  uint64_t length, queued; /* rows appended, and rows handed on */
  queued_chunk *tail;      /* the chunk being filled */
  queued_chunk *spare;     /* under the mutex */
  uint64_t last_first;     /* of the chunk written last; the writer's own */
  size_t last_bytes;
} dataset_state;

enum { MOST_SPARE_COMPRESSORS = 256 };

struct appender {
  const char *name;
  const layout *plan;
  bool compress;
  size_t largest_chunk;
  dataset_state *states;
  weft_context *ctx;
  weft_pool *helpers;

  weft_pool *writer;
  hid_t file, *handles;

  /* Starting write-back early lets the disk work alongside the job, not in the final sync. */
  weft_pool *flusher;
  weft_pool_task write_back;
  int descriptor;
  size_t dirty_bytes;
  atomic_bool writing_back;

  pthread_mutex_t mutex; /* guards the rest, and each chunk's stage */
  pthread_cond_t compressed, written;
  unsigned pending, compressor_count;
  compressor *compressors[MOST_SPARE_COMPRESSORS];
  weft_error error;
};

/* A chunk of dataset `s`, or with no buffer if `s` is negative. Null fails the appender. */
queued_chunk *chunk_take(appender *self, int s);

/* Gives a chunk up to be compressed and written. */
void chunk_submit(queued_chunk *it);

#endif
