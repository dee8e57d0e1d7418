/* An allocator's blocks, found by their address. The table has no lock. */
#ifndef WEFT_BLOCK_TABLE_H
#define WEFT_BLOCK_TABLE_H

#include <weft/stream.h>

typedef struct block {
  void *memory;
  size_t bytes;
  unsigned size_class;
  bool live;
  struct thread_cache *home; /* of the thread that took it with weft_alloc_block() */
  weft_stream *stream;       /* of a cached block: where it may still be in use, */
  weft_event *event;         /* and until when */
  struct block *next_cached, *next_in_bucket;
} block;

typedef struct block_table {
  block **buckets;
  size_t count;
  unsigned bits;
} block_table;

weft_status block_table_init(block_table *table);
void block_table_add(block_table *table, block *added);
void block_table_remove(block_table *table, const block *removed);
block *block_table_find(const block_table *table, const void *memory);

/* Ends the table, and returns its blocks, linked by `next_cached`. */
block *block_table_close(block_table *table);

#endif
