/* HDF5's shuffle and deflate filters, done outside HDF5 so that many threads can. */
#ifndef WEFT_IO_CODEC_H
#define WEFT_IO_CODEC_H

#include <stddef.h>
#include <weft/status.h>

/* Working memory for one thread at a time. Release it with free(). */
typedef struct packer packer;

/* For chunks of up to `bytes`. */
weft_status packer_create(size_t bytes, packer **self);

/* The room that a packed chunk may need, with a byte to spare. */
size_t packed_bound(size_t bytes);

/* Packs `count` values of `size` bytes into `packed`, which may be where they are. `*bytes` is
 * padded to whole pages unless it is less than one. */
weft_status chunk_pack(packer *self, const void *values, size_t count, size_t size, void *packed,
                       size_t *bytes);

/* Fails unless `packed` holds just `count` values and its checksum is right. */
weft_status chunk_unpack(const void *packed, size_t bytes, size_t count, size_t size, void *values);

#endif
