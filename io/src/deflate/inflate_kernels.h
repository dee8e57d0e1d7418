/* Inflates zlib streams on a device, each by one group. Any bytes are safe: they give just what
 * zlib would give, or a verdict, in a time that their size bounds. */
#ifndef WEFT_IO_INFLATE_KERNELS_H
#define WEFT_IO_INFLATE_KERNELS_H

#include "matches.h"

enum { MOST_STREAM_BYTES = 1 << 28 }; /* so that its bits can be counted in a word */

typedef enum inflate_verdict { INFLATED, STREAM_IS_DAMAGED, STREAM_IS_SHORT } inflate_verdict;

typedef struct inflate_task {
  const uint32_t *stream; /* in whole words */
  uint32_t stream_bytes, size;
  mark_strip *marks; /* for `size` bytes, all 0 */
  byte_strip *plain;

  /* Which of its items go where. With planes of one byte it was not shuffled. */
  uint32_t planes, first, count;
  uint8_t *to;
} inflate_task;

typedef struct inflate_work {
  block_codes codes;
  union {
    window decoding;
    tile resolving;
  };
} inflate_work;

WEFT_FUNCTION uint32_t byte_of_stream(bit_source in, uint32_t at) {
  return word_at(in, at / 4) >> at % 4 * 8 & 0xFF;
}

/* Deflate, a window that deflate allows, no dictionary, and the header's own check. */
WEFT_FUNCTION bool begins_as_zlib(bit_source in) {
  const uint32_t method = byte_of_stream(in, 0), flags = byte_of_stream(in, 1);
  return (method & 0x8F) == 8 && !(flags & 0x20) && (method << 8 | flags) % 31 == 0;
}

WEFT_KERNEL_FUNCTION stretch copy_stored(bit_source in, stretch so_far, uint16_t *marks,
                                         uint32_t size) {
  const uint32_t first = (so_far.end + 7) / 8 + 4;
  const uint32_t lengths = bits_at(in, 8 * (first - 4)), length = lengths & 0xFFFF;
  stretch done = {8 * (first + length), so_far.bytes + length, ENDS_BLOCK};
  if ((length ^ lengths >> 16) != 0xFFFF || done.end > in.bits || done.bytes > size)
    done.outcome = IS_DAMAGED;
  else if (length > 0)
    WEFT_FOR_LANES(i, length)
      marks[so_far.bytes + i] = (uint16_t)(1 + byte_of_stream(in, first + i));
  return done;
}

WEFT_KERNEL_FUNCTION stretch decode_blocks(inflate_work *work, bit_source in, uint16_t *marks,
                                           uint32_t size) {
  stretch done = {8 * ZLIB_HEADER_BYTES, 0, begins_as_zlib(in) ? ENDS_BLOCK : IS_DAMAGED};
  for (bool is_last = false; !is_last && done.outcome == ENDS_BLOCK;) {
    const uint32_t header = bits_at(in, done.end), type = header >> 1 & 3;
    is_last = header & 1;
    done.end += 3;
    if (type == STORED_BLOCK) {
      done = copy_stored(in, done, marks, size);
      continue;
    }
    if (type == FIXED_BLOCK)
      make_fixed_codes(&work->codes);
    else
      done.end = type == DYNAMIC_BLOCK ? read_dynamic_codes(&work->codes, in, done.end) : 0;
    done.outcome = done.end ? GOES_ON : IS_DAMAGED;
    while (done.outcome == GOES_ON)
      done = decode_window(&work->decoding, &work->codes, in, done, marks, size);
  }
  return done;
}

WEFT_KERNEL_FUNCTION inflate_verdict inflate_stream(inflate_work *work, inflate_task task) {
  const bit_source in = {task.stream, 8 * task.stream_bytes};
  const stretch done = decode_blocks(work, in, (uint16_t *)task.marks, task.size);
  const uint32_t end = (done.end + 7) / 8;
  if (done.outcome == IS_DAMAGED || end + ADLER_BYTES > task.stream_bytes) return STREAM_IS_DAMAGED;
  uint32_t adler = 1, expected = 0;
  for (uint32_t first = 0; first < done.bytes; first += TILE) {
    const uint32_t count = at_most(done.bytes - first, TILE);
    adler = adler_extend(
        adler, resolve_tile(&work->resolving, task.marks, task.plain, first, count), count);
  }
  for (uint32_t i = 0; i < ADLER_BYTES; i++) expected = expected << 8 | byte_of_stream(in, end + i);
  return adler != expected        ? STREAM_IS_DAMAGED
         : done.bytes < task.size ? STREAM_IS_SHORT
                                  : INFLATED;
}

WEFT_KERNEL_WITH_LANES(inflate_streams, INFLATE_LANES, (const inflate_task *, tasks),
                       (uint32_t, count), (uint8_t *, verdicts)) {
  WEFT_FOR_GROUPS(t, count) {
    WEFT_LOCAL inflate_work work;
    const inflate_verdict verdict = inflate_stream(&work, tasks[t]);
    WEFT_ONCE verdicts[t] = (uint8_t)verdict;
  }
}

/* Undoes the shuffle. Each task is shared out among `parts` groups. */
WEFT_KERNEL(join_planes, (const inflate_task *, tasks), (uint32_t, count), (uint32_t, parts)) {
  WEFT_FOR_GROUPS(g, count * parts) {
    const inflate_task task = tasks[g / parts];
    const uint32_t each = (task.count + parts - 1) / parts, plane_bytes = task.size / task.planes;
    const uint32_t begin = at_most(g % parts * each, task.count);
    const uint8_t *from = (const uint8_t *)task.plain + task.first + begin;
    uint8_t *to = task.to + begin * task.planes;
    WEFT_FOR_LANES(i, at_most(task.count - begin, each))
      for (uint32_t plane = 0; plane < task.planes; plane++)
        to[i * task.planes + plane] = from[plane * plane_bytes + i];
  }
}

#endif
