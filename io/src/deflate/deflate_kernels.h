/* The kernels that deflate. They are compiled together, since nvcc is slow to start. */
#ifndef WEFT_IO_DEFLATE_KERNELS_H
#define WEFT_IO_DEFLATE_KERNELS_H

#include "chunk_kernels.h"
#include "crc_kernels.h"
#include "segment_kernels.h"

#endif
