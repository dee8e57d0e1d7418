#include <weft/internal/arena.h>

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

struct arena_block {
  struct arena_block *next;
  max_align_t data[];
};

void *arena_alloc(arena *self, size_t count, size_t size) {
  bool fits = !size || count <= SIZE_MAX / 2 / size;
  struct arena_block *block = fits ? calloc(1, sizeof *block + count * size) : NULL;
  self->starved |= !block;
  if (!block) return NULL;
  block->next = self->blocks;
  self->blocks = block;
  return block->data;
}

char *arena_print(arena *self, const char *format, ...) {
  va_list args, again;
  va_start(args, format);
  va_copy(again, args);
  size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
  char *text = arena_alloc(self, size, 1);
  if (text) vsnprintf(text, size, format, again);
  va_end(again);
  va_end(args);
  return text;
}

void arena_clear(arena *self) {
  while (self->blocks) {
    struct arena_block *block = self->blocks;
    self->blocks = block->next;
    free(block);
  }
}
