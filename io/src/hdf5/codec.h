/* HDF5's shuffle and deflate filters, done outside HDF5 so that many threads can. */
#ifndef WEFT_IO_CODEC_H
#define WEFT_IO_CODEC_H

#include "layout.h"

/* Working memory for one thread at a time. Release it with free(). */
typedef struct compressor compressor;

/* For chunks of up to `bytes`. */
weft_status compressor_create(size_t bytes, compressor **self);

/* The capacity that a compressed chunk may need, with two bytes to spare. */
size_t compressed_bound(size_t bytes);

/* Compresses `count` values of `size` bytes into `compressed`, which may be where they are.
 * `*bytes` is padded to whole pages unless it is less than one. The spare bytes become zeros. */
weft_status chunk_compress(compressor *self, deflate_level level, const void *values, size_t count,
                           size_t size, void *compressed, size_t *bytes);

#endif
