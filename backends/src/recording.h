/* Work that is noted once and queued many times: as a native graph if the backend has them, or else
 * by submitting each item again. A recording has no lock. */
#ifndef WEFT_RECORDING_H
#define WEFT_RECORDING_H

#include "backend.h"

/* `*created` is set even if this fails, and must be destroyed. */
weft_status recording_create(weft_backend *backend, recording **created);

/* Its replays must be done. Accepts null. */
void recording_destroy(recording *self);

/* Gives a stream, borrowed from the recording, whose work is noted instead of run. */
weft_status recording_add_stream(recording *self, weft_device *device, weft_stream **stream);
weft_status recording_note(recording *self, weft_stream *stream, const work *item);

/* Frees the block with the recording, since every replay uses it. */
void recording_keep_block(recording *self, weft_allocator *allocator, void *memory);

/* Ends the recording if need be, and queues its work on an ordinary stream of the first device. */
weft_status recording_replay(recording *self, weft_stream *stream);

#endif
