#include "memory/block.h"

#include <assert.h>
#include <weft/internal/basics.h>
#include <weft/internal/blocks.h>

weft_status block_create(weft_allocator *allocator, size_t bytes, block **made) {
  block *self = malloc(sizeof *self);
  WEFT_TRY(weft_allocated(self));
  *self = (block){.allocator = allocator, .bytes = bytes, .owners = 1};
  weft_status status = weft_alloc_block(allocator, WEFT_MAX(bytes, 1), &self->data, &self->handle);
  if (status == WEFT_OK)
    *made = self;
  else
    free(self);
  return status;
}

void block_retain(block *self) {
  assert(self->owners > 0);
  self->owners++;
}

void block_release(block *self) {
  assert(self->owners > 0);
  if (--self->owners > 0) return;
  weft_free_block(self->allocator, self->handle);
  free(self);
}
