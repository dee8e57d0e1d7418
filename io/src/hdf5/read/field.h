/* A field is a plain dataset, or one member of a dataset with named fields, read as Weft's values:
 * one for each row. Messages begin with its reference. */
#ifndef WEFT_IO_FIELD_H
#define WEFT_IO_FIELD_H

#include "../values.h"
#include "object.h"

typedef struct field {
  const char *reference; /* null if there is no such field */
  h5_dataset *in;
  uint64_t rows;
  weft_column value;    /* its type and shape */
  size_t offset, size;  /* within an element of the dataset */
  uint32_t stored_text; /* bytes; `value` has them too, unless `max_text` says otherwise */
  bool swapped;
} field;

/* A `max_text` other than 0 becomes the length of texts. Borrows `reference`. Reading needs
 * dataset_prepare() as well. */
weft_status field_open(hdf5_file *file, const char *reference, uint32_t max_text, field *self);

/* Opens and prepares one that must have an integer in each row. */
weft_status field_open_integers(hdf5_file *file, const char *reference, field *self);

typedef struct field_request {
  const field *from;
  span rows;
  void *to;
} field_request;

/* Requests for the same rows of one dataset share a pass over it, if they follow each other. */
weft_status fields_read(const field_request *requests, size_t count);

static inline weft_status field_read(const field *self, span rows, void *to) {
  return fields_read(&(field_request){self, rows, to}, 1);
}

/* Widens any integers. A u64 keeps its bits. */
weft_status field_read_integers(const field *self, span rows, int64_t *to);

/* Reads where each of those rows ends in `target`, and checks that the
 * offsets neither fall, beginning at `before`, nor overrun. */
weft_status field_read_ends(const field *self, span rows, uint64_t before, const field *target,
                            int64_t *ends);

/* The rows of `target` that these rows of ends cover. */
weft_status field_follow(const field *self, span rows, const field *target, span *covered);

/* Fails unless two datasets of ends agree in these rows. */
weft_status field_check_same_ends(const field *self, const field *other, span rows);

/* Both fail, with the message for that. */
weft_status offsets_fall(const field *offsets, int64_t from, int64_t to);
weft_status offsets_overrun(const field *offsets, uint64_t offset, const field *target);

#endif
