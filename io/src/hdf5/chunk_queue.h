/* What the two halves of an appender share. appender.c cuts chunks on the caller's thread.
 * chunk_queue.c encodes them on any thread, and writes them on the appender's own, the writer. */
#ifndef WEFT_IO_CHUNK_QUEUE_H
#define WEFT_IO_CHUNK_QUEUE_H

#include "appender.h"
#include "codec.h"

#include <pthread.h>
#include <stdatomic.h>

/* A chunk on its way to the file, or a step of a commit. */
typedef struct queued_chunk {
  weft_pool_task write, encode;
  struct queued_chunk *next_spare;
  appender *owner;
  enum { WRITE_CHUNK, WRITE_CHECKSUM, FLUSH_FILE, WRITE_COMMITTED, CALL } kind;
  enum { TO_ENCODE, ENCODING, ENCODED } stage;
  weft_hold *hold;

  uint64_t number; /* WRITE_COMMITTED: the events. WRITE_CHECKSUM: all but the full chunks' part. */
  weft_status (*call)(hid_t file, void *data);
  void *call_data;

  int dataset;
  uint64_t first, extent; /* its first row, and the rows that its dataset is to have */
  uint32_t rows;
  uint32_t crc, crc_rows;    /* the CRC of the first so many rows */
  const uint32_t *given_crc; /* in place of that, for a finished_chunk */
  bool growing;              /* unfinished at this commit, and at the one before */
  const void *data;          /* `buffer`, or the batch's memory */
  size_t bytes;
  _Alignas(16) char buffer[];
} queued_chunk;

typedef struct dataset_state {
  size_t size; /* of a value */
  uint32_t chunk_rows;
  queued_chunk *spare; /* under the mutex */

  /* The caller's. */
  uint64_t length, queued; /* rows appended, and rows handed on */
  queued_chunk *tail;      /* the chunk being filled */

  /* The writer's, about the chunk that it wrote last. */
  uint64_t last_first, extent;
  size_t last_bytes, last_garbage; /* of its newest version, and of all before */
  bool uncompressed;               /* although the file is compressed */
} dataset_state;

enum { MOST_SPARE_COMPRESSORS = 256 };

struct appender {
  const char *name;
  const layout *plan;
  deflate_level level;
  size_t largest_chunk;
  dataset_state *states;
  weft_context *ctx;
  weft_pool *helpers;

  weft_pool *writer;
  hid_t file, *handles;                   /* of each dataset, and last of the commits' checksums */
  uint64_t full_chunks_checksum, garbage; /* the writer's */

  /* Starting write-back early lets the disk work alongside the job, not in the final sync. */
  weft_pool *flusher;
  weft_pool_task write_back;
  int descriptor;
  size_t dirty_bytes;
  atomic_bool writing_back;

  pthread_mutex_t mutex; /* guards the rest, and each chunk's stage */
  pthread_cond_t encoded, written;
  unsigned pending, compressor_count;
  compressor *compressors[MOST_SPARE_COMPRESSORS];
  weft_error error;
};

/* A chunk of dataset `s`, or with no buffer if `s` is negative. Null fails the appender. */
queued_chunk *chunk_take(appender *self, int s);

/* Brings the chunk's CRC up to all its rows, and returns it. */
uint32_t chunk_crc(queued_chunk *it);

/* Gives a chunk up to be encoded and written. */
void chunk_submit(queued_chunk *it);

#endif
