/* weft_alloc() and weft_free() with no stream, for a caller that keeps a handle to each block. On
 * `cpu`, threads then seldom meet at the allocator's lock. */
#ifndef WEFT_INTERNAL_BLOCKS_H
#define WEFT_INTERNAL_BLOCKS_H

#include <weft/memory.h>

WEFT_API weft_status weft_alloc_block(weft_allocator *allocator, size_t bytes, void **memory,
                                      void **handle);
WEFT_API void weft_free_block(weft_allocator *allocator, void *handle);

#endif
