/* Inflates the input on sim, and holds the result against zlib's. The first two bytes give the size
 * that is expected. Few inputs would get their checksum right, so it is also tried mended. */
#include "deflate/inflate_kernels.h"
#include "fuzz.h"

#include <weft/memory.h>
#include <zlib.h>

enum { MOST_BYTES = 1 << 16 };

static weft_stream *stream;

static void *on_device(size_t bytes) {
  void *memory;
  REQUIRE(weft_alloc(weft_device_allocator(weft_stream_device(stream)), stream, bytes, &memory) ==
          WEFT_OK);
  return memory;
}

static inflate_verdict inflate_on_sim(const uint8_t *data, uint32_t bytes, uint32_t size,
                                      uint8_t *plain) {
  const size_t strips = size / MARK_STEP + 1;
  void *blocks[] = {on_device(bytes + 4), on_device(strips * sizeof(mark_strip)),
                    on_device(strips * sizeof(byte_strip)), on_device(sizeof(inflate_task)),
                    on_device(1)};
  const inflate_task task = {blocks[0], bytes, size, blocks[1], blocks[2]};
  uint8_t verdict;
  REQUIRE(weft_copy_to_device(stream, blocks[0], data, bytes) == WEFT_OK);
  REQUIRE(weft_fill(stream, task.marks, 0, strips * sizeof(mark_strip)) == WEFT_OK);
  REQUIRE(weft_copy_to_device(stream, blocks[3], &task, sizeof task) == WEFT_OK);
  REQUIRE(WEFT_LAUNCH(stream, inflate_streams, 1, blocks[3], 1, blocks[4]) == WEFT_OK);
  REQUIRE(weft_copy_to_host(stream, &verdict, blocks[4], 1) == WEFT_OK);
  REQUIRE(weft_copy_to_host(stream, plain, task.plain, size) == WEFT_OK);
  REQUIRE(weft_stream_finish(stream) == WEFT_OK);
  for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
    weft_free(weft_device_allocator(weft_stream_device(stream)), stream, blocks[i]);
  return verdict;
}

static void compare(const uint8_t *data, size_t bytes, uint32_t size) {
  static uint8_t wanted[MOST_BYTES], found[MOST_BYTES];
  uLongf made = size;
  const bool sound = uncompress(wanted, &made, data, bytes) == Z_OK;
  const inflate_verdict verdict = inflate_on_sim(data, (uint32_t)bytes, size, found);
  REQUIRE(verdict == (!sound ? STREAM_IS_DAMAGED : made < size ? STREAM_IS_SHORT : INFLATED));
  REQUIRE(!sound || memcmp(wanted, found, made) == 0);
}

/* If the blocks are sound, puts the right checksum after them. */
static void compare_mended(const uint8_t *data, size_t bytes) {
  static uint8_t plain[MOST_BYTES];
  z_stream blocks = {.next_in = (uint8_t *)data + ZLIB_HEADER_BYTES,
                     .avail_in = (uInt)bytes - ZLIB_HEADER_BYTES,
                     .next_out = plain,
                     .avail_out = sizeof plain};
  REQUIRE(inflateInit2(&blocks, -MAX_WBITS) == Z_OK);
  const bool sound = inflate(&blocks, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&blocks);
  if (!sound || blocks.total_out == 0) return;
  const size_t end = ZLIB_HEADER_BYTES + blocks.total_in;
  const uint32_t adler = __builtin_bswap32((uint32_t)adler32(1, plain, (uInt)blocks.total_out));
  uint8_t *mended = malloc(end + ADLER_BYTES);
  REQUIRE(mended);
  memcpy(mempcpy(mended, data, end), &adler, ADLER_BYTES);
  compare(mended, end + ADLER_BYTES, (uint32_t)blocks.total_out);
  free(mended);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static weft_backend *sim;
  if (!sim) {
    REQUIRE(weft_backend_open("sim", NULL, &sim) == WEFT_OK);
    REQUIRE(weft_stream_create(weft_backend_device(sim, 0), &stream) == WEFT_OK);
  }
  if (size < 2 + ZLIB_HEADER_BYTES) return 0;
  compare(data + 2, size - 2, 1u + data[0] + 256u * data[1]);
  compare_mended(data + 2, size - 2);
  return 0;
}
