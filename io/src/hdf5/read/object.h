/* A reference is the path of a group or dataset, which may go on into the dataset's named fields:
 * "/hits" or "/hits/energy". Messages begin with the reference. */
#ifndef WEFT_IO_OBJECT_H
#define WEFT_IO_OBJECT_H

#include "dataset.h"

/* What a reference names. */
typedef struct h5_object {
  h5_dataset *in;     /* null for a group */
  const char *member; /* the end of the reference, within the dataset; "" for all of it */
} h5_object;

weft_status object_find(hdf5_file *file, const char *reference, h5_object *found);

/* The names in a group, sorted, or the members of a compound type, in order. Else none. */
weft_status object_list(hdf5_file *file, const char *reference, weft_texts *names);

/* The text of an attribute. Null if there is none, or it is no text. */
weft_status object_attribute(hdf5_file *file, const char *path, const char *name,
                             const char **text);

/* A group on the way down from where a walk began. */
typedef struct ancestor {
  const struct ancestor *above;
  hobj_ref_t address;
} ancestor;

/* Fills in the group's address. False if links lead back to a group above it, or too far down. */
bool object_descend(const hdf5_file *file, const char *group, ancestor *self);

/* Members may be compounds themselves. Each level takes a handle of a scope. */
enum { DEEPEST_MEMBER = 6 };

typedef struct member_path {
  unsigned depth;
  const char *names[DEEPEST_MEMBER];
  size_t offset; /* within an element */
} member_path;

/* The type of a dataset or of its member, which the scope owns. */
hid_t object_type(h5_scope *scope, h5_object of, member_path *path);

#endif
