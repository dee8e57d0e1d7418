#include "filters.h"

#include <dlfcn.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

enum { FILTER_LZF = 32000, FILTER_BLOSC = 32001, FILTER_ZSTD = 32015 };

const char *filter_name(H5Z_filter_t filter) {
  switch (filter) {
  case H5Z_FILTER_DEFLATE: return "deflate";
  case H5Z_FILTER_SHUFFLE: return "shuffle";
  case H5Z_FILTER_FLETCHER32: return "Fletcher32";
  case H5Z_FILTER_SZIP: return "Szip";
  case H5Z_FILTER_NBIT: return "N-bit";
  case H5Z_FILTER_SCALEOFFSET: return "scale-offset";
  case 307: return "bzip2";
  case FILTER_LZF: return "LZF";
  case FILTER_BLOSC: return "Blosc";
  case 32004: return "LZ4";
  case 32008: return "Bitshuffle";
  case 32013: return "ZFP";
  case FILTER_ZSTD: return "Zstd";
  case 32026: return "Blosc2";
  default: return NULL;
  }
}

static bool is_known(H5Z_filter_t filter) {
  return filter == H5Z_FILTER_DEFLATE || filter == H5Z_FILTER_SHUFFLE ||
         filter == H5Z_FILTER_FLETCHER32 || filter == FILTER_ZSTD;
}

void pipeline_read(h5_scope *scope, hid_t creation, pipeline *self) {
  const int count = H5Pget_nfilters(creation);
  *self = (pipeline){.known = true};
  for (; h5_ok(scope, count) && (int)self->count < WEFT_MIN(count, H5Z_MAX_NFILTERS);
       self->count++) {
    unsigned parameter = 0;
    H5Z_filter_t filter =
        H5Pget_filter2(creation, self->count, NULL, &(size_t){1}, &parameter, 0, NULL, NULL);
    h5_ok(scope, self->filters[self->count] = filter);
    if (filter == H5Z_FILTER_SHUFFLE) self->shuffle_size = WEFT_MAX(parameter, 1);
    if (filter == H5Z_FILTER_DEFLATE) self->deflate_level = parameter;
    self->known &= is_known(filter);
  }
}

/* HDF5 itself reads what it has to convert, such as texts of varying length. */
static size_t undo_zstd_for_hdf5(unsigned flags, size_t count WEFT_UNUSED,
                                 const unsigned parameters[] WEFT_UNUSED, size_t size,
                                 size_t *capacity, void **chunk) {
  const unsigned long long whole = ZSTD_getFrameContentSize(*chunk, size);
  if (!(flags & H5Z_FLAG_REVERSE) || whole > UINT32_MAX) return 0;
  void *undone = H5allocate_memory(whole, false);
  const bool sound = undone && ZSTD_decompress(undone, whole, *chunk, size) == whole;
  H5free_memory(sound ? *chunk : undone);
  if (!sound) return 0;
  *chunk = undone;
  return *capacity = whole;
}

static bool make_available(H5Z_filter_t filter) {
  static const H5Z_class2_t zstd = {H5Z_CLASS_T_VERS, FILTER_ZSTD, .decoder_present = true,
                                    .name = "Zstd", .filter = undo_zstd_for_hdf5};
  /* Debian's plugin is not linked to the library that it calls. */
  if (filter == FILTER_LZF) (void)dlopen("liblzf.so.1", RTLD_LAZY | RTLD_GLOBAL);
  return H5Zfilter_avail(filter) > 0 || (filter == FILTER_ZSTD && H5Zregister(&zstd) >= 0);
}

weft_status pipeline_check_available(const pipeline *self) {
  for (const H5Z_filter_t *filter = self->filters; filter < self->filters + self->count; filter++) {
    if (make_available(*filter)) continue;
    const char *name = filter_name(*filter);
    const char *package = *filter == FILTER_BLOSC ? "Debian's hdf5-filter-plugin-blosc-serial; or "
                          : *filter == FILTER_LZF ? "Debian's hdf5-plugin-lzf and liblzf1; or "
                                                  : "";
    return weft_fail(WEFT_ERROR_DATA,
                     "it needs HDF5's filter %d (%s), which is not installed. Get %sits plugin, "
                     "most likely in Python's hdf5plugin, and set HDF5_PLUGIN_PATH to its folder",
                     *filter, name ? name : "of unknown name", package);
  }
  return WEFT_OK;
}

/* With a constant `size` the compiler makes vector code of this. */
static inline void join_planes(const uint8_t *restrict planes, size_t stride, size_t count,
                               size_t size, uint8_t *restrict values) {
  for (size_t i = 0; i < count; i++)
    for (size_t byte = 0; byte < size; byte++) values[i * size + byte] = planes[byte * stride + i];
}

void unshuffle(const uint8_t *planes, size_t stride, size_t count, size_t size, void *values) {
  switch (size) {
  case 1: memcpy(values, planes, count); break;
  case 2: join_planes(planes, stride, count, 2, values); break;
  case 4: join_planes(planes, stride, count, 4, values); break;
  case 8: join_planes(planes, stride, count, 8, values); break;
  default: join_planes(planes, stride, count, size, values);
  }
}

/* Both sums are of big-endian words, modulo 65535. In a block of `n` words, the second sum gets
 * each word once for every word from it on, which the compiler can vectorise. */
weft_status undo_fletcher32(chunk_data *chunk) {
  enum { BLOCK = 256, MODULUS = 65535 };
  if (chunk->size < 4) return weft_fail(WEFT_ERROR_DATA, WRONG_CHUNK_SIZE);
  const size_t size = chunk->size -= 4;
  const uint8_t *at = chunk->bytes;
  uint64_t low = 0, high = 0;
  for (size_t words = size / 2, n; words > 0; words -= n, at += 2 * n) {
    n = WEFT_MIN(words, BLOCK);
    uint32_t sum = 0, weighted = 0;
    for (size_t i = 0; i < n; i++) {
      const uint16_t word = (uint16_t)(at[2 * i] << 8 | at[2 * i + 1]);
      sum += word;
      weighted += (uint32_t)word * (uint16_t)(n - i);
    }
    high = (high + n * low + weighted) % MODULUS;
    low = (low + sum) % MODULUS;
  }
  if (size % 2) {
    low = (low + ((uint64_t)*at++ << 8)) % MODULUS;
    high = (high + low) % MODULUS;
  }
  if ((at[0] | at[1] << 8) % MODULUS == (int)low && (at[2] | at[3] << 8) % MODULUS == (int)high)
    return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "its chunk does not match its Fletcher32 checksum");
}

/* `to` comes with its capacity as its size. */
static weft_status undo_deflate(const chunk_data *from, chunk_data *to) {
  struct inflate_state *state = malloc(sizeof *state);
  WEFT_TRY(weft_allocated(state));
  isal_inflate_init(state);
  state->crc_flag = ISAL_ZLIB;
  state->next_in = from->bytes;
  state->avail_in = (uint32_t)WEFT_MIN(from->size, UINT32_MAX);
  state->next_out = to->bytes;
  state->avail_out = (uint32_t)WEFT_MIN(to->size, UINT32_MAX);
  const bool sound = isal_inflate_stateless(state) == ISAL_DECOMP_OK;
  to->size = (size_t)(state->next_out - to->bytes);
  free(state);
  return sound ? WEFT_OK : weft_fail(WEFT_ERROR_DATA, DAMAGED_CHUNK);
}

static weft_status undo_zstd(const chunk_data *from, chunk_data *to) {
  to->size = ZSTD_decompress(to->bytes, to->size, from->bytes, from->size);
  if (!ZSTD_isError(to->size)) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, DAMAGED_CHUNK ": %s", ZSTD_getErrorName(to->size));
}

/* Bytes beyond the last whole element were left where they were. */
static void undo_shuffle(const chunk_data *from, size_t size, chunk_data *to) {
  const size_t count = from->size / size, rest = from->size % size;
  unshuffle(from->bytes, count, count, size, to->bytes);
  memcpy(to->bytes + count * size, from->bytes + count * size, rest);
  to->size = from->size;
}

weft_status pipeline_undo(const pipeline *self, uint32_t skipped, size_t count, size_t size,
                          chunk_data *chunk) {
  const size_t whole = count * size;
  for (unsigned i = self->count; i-- > 0;) {
    const H5Z_filter_t filter = self->filters[i];
    if (skipped >> i & 1) continue;
    if (filter == H5Z_FILTER_FLETCHER32) {
      WEFT_TRY(undo_fletcher32(chunk));
      continue;
    }
    chunk->shuffled = filter == H5Z_FILTER_SHUFFLE && i == 0 && self->shuffle_size == size;
    if (chunk->shuffled) break;

    /* An earlier filter may have added a checksum, or compressed noise. */
    chunk_data undone = {.size = filter == H5Z_FILTER_SHUFFLE ? chunk->size
                                                              : whole + whole / 64 + 1024};
    WEFT_TRY(weft_allocated(undone.bytes = malloc(undone.size + 1)));
    weft_status status = WEFT_OK;
    if (filter == H5Z_FILTER_SHUFFLE)
      undo_shuffle(chunk, self->shuffle_size, &undone);
    else
      status = filter == FILTER_ZSTD ? undo_zstd(chunk, &undone) : undo_deflate(chunk, &undone);
    free(chunk->bytes);
    *chunk = undone;
    WEFT_TRY(status);
  }
  return chunk->size == whole ? WEFT_OK : weft_fail(WEFT_ERROR_DATA, WRONG_CHUNK_SIZE);
}
