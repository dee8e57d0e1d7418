/* What the two halves of a sink share: sink.c cuts pieces, and pieces.c packs and writes them. */
#ifndef WEFT_IO_PIECES_H
#define WEFT_IO_PIECES_H

#include "codec.h"
#include "sink.h"

#include <pthread.h>
#include <stdatomic.h>

/* A chunk on its way to the file, or a step of a commit. */
typedef struct piece {
  weft_pool_task write, pack;
  struct piece *next_spare;
  sink *owner;
  enum { PIECE_CHUNK, PIECE_FLUSH, PIECE_COMMITTED } kind;
  enum { TO_PACK, BEING_PACKED, PACKED } stage;
  int series;
  uint64_t first; /* row; for PIECE_COMMITTED, the events */
  uint32_t rows;
  const void *data; /* `room`, or the batch's memory */
  size_t bytes;
  weft_hold *hold;
  _Alignas(16) char room[];
} piece;

/* The state of one series. */
typedef struct track {
  size_t size;
  uint32_t chunk_rows;
  uint64_t length, queued; /* rows appended, and rows handed on */
  piece *tail;             /* the chunk being filled */
  piece *spare;            /* under the mutex */
  uint64_t last_first;     /* of the chunk written last; the writer's own */
  size_t last_bytes;
} track;

enum { MOST_SPARE_PACKERS = 256 };

struct sink {
  const char *name;
  const layout *plan;
  bool compress;
  size_t largest_chunk;
  track *tracks;
  weft_context *ctx;
  weft_pool *helpers;

  weft_pool *writer;
  hid_t file, *datasets;

  /* Starting write-back early lets the disk work alongside the job, not in the final sync. */
  weft_pool *flusher;
  weft_pool_task write_back;
  int descriptor;
  size_t dirty_bytes;
  atomic_bool writing_back;

  pthread_mutex_t mutex; /* guards the rest, and each piece's stage */
  pthread_cond_t packed, written;
  unsigned pending, packer_count;
  packer *packers[MOST_SPARE_PACKERS];
  weft_error error;
};

/* A piece for a chunk of series `s`, or with no room if `s` is negative. Null fails the sink. */
piece *piece_take(sink *self, int s);

/* Gives a piece up to be packed and written. */
void piece_submit(piece *it);

#endif
