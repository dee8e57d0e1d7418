/* Memory that is freed all at once. Starts zeroed. Not thread-safe. */
#ifndef WEFT_INTERNAL_ARENA_H
#define WEFT_INTERNAL_ARENA_H

#include <stdbool.h>
#include <weft/internal/basics.h>

typedef struct arena {
  struct arena_block *blocks;
  bool starved; /* an allocation has failed, for callers who check once at the end */
} arena;

/* Points `pointer` at `count` zeroed elements. Yields a status. */
#define ARENA_NEW(arena, pointer, count)                                                           \
  weft_allocated((pointer) = arena_alloc(arena, count, sizeof *(pointer)))

/* Both return null if memory is short. */
void *arena_alloc(arena *self, size_t count, size_t size);
char *arena_print(arena *self, const char *format, ...) WEFT_PRINTF(2);

void arena_clear(arena *self);

#endif
