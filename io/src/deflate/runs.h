/* The quick deflate of segment.h, on the host. */
#ifndef WEFT_IO_RUNS_H
#define WEFT_IO_RUNS_H

#include <stddef.h>
#include <stdint.h>

/* The room that deflate_runs() may need. */
size_t deflate_runs_bound(size_t bytes);

/* Writes `planes` byte planes of `plane_bytes` each as one zlib stream, and returns its size. */
size_t deflate_runs(const uint8_t *bytes, size_t plane_bytes, size_t planes, uint8_t *stream);

#endif
