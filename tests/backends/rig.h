/* What the tests of the device library share: an open backend with a stream on its first device. */
#ifndef RIG_H
#define RIG_H

#include <stdlib.h>
#include <string.h>
#include <weft/memory.h>

#include "support.h"

typedef struct rig {
  weft_backend *backend;
  weft_device *device;
  weft_allocator *memory, *pinned;
  weft_stream *stream;
} rig;

static inline weft_stream *new_stream(weft_device *device) {
  weft_stream *stream;
  assert_ok(weft_stream_create(device, &stream));
  return stream;
}

static inline rig rig_open_with(weft_backend_options options) {
  weft_backend *backend = test_open_backend(&options);
  weft_device *device = weft_backend_device(backend, 0);
  return (rig){backend, device, weft_device_allocator(device), weft_pinned_allocator(backend),
               new_stream(device)};
}

static inline rig rig_open(uint64_t seed) {
  return rig_open_with((weft_backend_options){.sim = {2, seed, .poison = (uint8_t)(seed * 0xA5)}});
}

/* Closing the backend frees what these give. */
static inline void *new_block(weft_allocator *allocator, size_t bytes) {
  void *memory;
  assert_ok(weft_alloc(allocator, NULL, bytes, &memory));
  return memory;
}

static inline void *rig_upload(const rig *self, const void *from, size_t bytes) {
  void *memory = new_block(self->memory, bytes);
  assert_ok(weft_copy_to_device(self->stream, memory, from, bytes));
  return memory;
}

static inline void *rig_zeros(const rig *self, size_t bytes) {
  void *memory = new_block(self->memory, bytes);
  assert_ok(weft_fill(self->stream, memory, 0, bytes));
  assert_ok(weft_stream_finish(self->stream));
  return memory;
}

static inline void *rig_download(const rig *self, const void *from, size_t bytes) {
  void *copy = new_block(self->pinned, bytes);
  assert_ok(weft_copy_to_host(self->stream, copy, from, bytes));
  assert_ok(weft_stream_finish(self->stream));
  return copy;
}

#endif
