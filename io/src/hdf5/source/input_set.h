/* The files of the source `hdf5`, end to end. They are opened when they are needed, and closed when
 * no batch is likely to need them again. */
#ifndef WEFT_IO_INPUT_SET_H
#define WEFT_IO_INPUT_SET_H

#include "../completeness.h"
#include "../read/event_file.h"

typedef struct input {
  input_file identity;
  input_summary summary;
  uint64_t first, length; /* in the positions of one pass */

  /* Under the set's mutex. */
  event_file *open; /* or null */
  struct input *next_open;
  unsigned users;
  uint64_t used_in; /* the last batch */
  bool was_opened;
} input;

typedef struct input_set {
  uint32_t count;
  input *inputs;
  mapping *mapping;
  cache_policy policy;
  uint64_t length;

  pthread_mutex_t mutex; /* also guards the units that the mapping learns */
  input *first_open;
} input_set;

/* Takes a first look at each. `self` is zeroed, and needs destroying even after a failure. */
weft_status input_set_create(input_set *self, weft_texts paths, mapping *with);
void input_set_destroy(input_set *self);

/* Opens and closes the first file, to see that all which the mapping has left can be read. */
weft_status input_set_check_first(input_set *self, weft_context *ctx);

/* In `begin_job`: finds each file's length, and warns of inputs that look incomplete. */
weft_status input_set_measure(input_set *self, weft_context *ctx);

/* Fails if any is no longer the file that was read. */
weft_status input_set_check_unchanged(input_set *self);

/* The file that has this position, which is below the set's length. */
input *input_at(const input_set *self, uint64_t position);

/* Keeps the file `open` until it is released. Thread-safe. */
weft_status input_acquire(input_set *self, weft_context *ctx, input *file);
void input_release(input_set *self, input *file);

/* Names the file in the status of work on it. If the file has changed, that explains any failure.
 */
weft_status input_explain(input *file, weft_context *ctx, weft_status status);

#endif
