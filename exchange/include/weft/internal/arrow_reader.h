/* The work of a source whose events come as Arrow's arrays of records. Its type holds a
 * weft_arrow_reader at the start of its struct, and takes the hooks and fields from here. */
#ifndef WEFT_INTERNAL_ARROW_READER_H
#define WEFT_INTERNAL_ARROW_READER_H

#include <weft/arrow/abi.h>
#include <weft/source.h>

/* Some events. It needs only the fields that are read, in any order. */
typedef struct weft_arrow_piece {
  struct ArrowSchema schema;
  struct ArrowArray array; /* its `release` stays null after the last piece */
  char origin[1024];       /* for messages; may stay empty */
} weft_arrow_piece;

/* A field of the events, or one member of its records. */
typedef struct weft_arrow_path {
  const char *field, *member;
} weft_arrow_path;

typedef struct weft_arrow_reader {
  bool nanoaod;
  const weft_tree *ids;
  uint32_t max_text;

  /* Called in `read`, for the events from `position` on. The reader releases what it is given. */
  weft_status (*next)(weft_context *ctx, weft_arrow_piece *piece);
  uint64_t position;

  /* What the job reads, once `prune` has run. */
  uint32_t path_count;
  weft_arrow_path *paths;

  struct arrow_mapping *mapping_;
  struct arrow_piece *piece_;
  uint64_t used_; /* events of that piece */
} weft_arrow_reader;

#define WEFT_ARROW_READER_FIELDS(nanoaod_default)                                                  \
  WEFT_PARAM(weft_arrow_reader, nanoaod,                                                           \
             "split a name at its first _, so Jet_pt is the column pt of the table Jet; a "        \
             "Jet_count with no lists beside it stays in `events`",                                \
             .fallback = nanoaod_default),                                                         \
      WEFT_PARAM(weft_arrow_reader, ids,                                                           \
                 "the columns with the ids, such as {run: info.run, event: number}; by default "   \
                 "NanoAOD's, with `nanoaod`. The rest is run 1, lumi 1 and the event's place in "  \
                 "the input",                                                                      \
                 .optional = true),                                                                \
      WEFT_PARAM(weft_arrow_reader, max_text, "the bytes of a text; a longer one is an error",     \
                 .fallback = "256", .min = 1, .max = 65535)

/* In `create`: adds a table for each that the schema has. It borrows nothing. */
WEFT_API weft_status weft_arrow_reader_create(weft_context *ctx, const struct ArrowSchema *schema);

/* A source with all other hooks. It can seek, before the first `read`, by setting `position`. A
 * `destroy` of its own must call weft_arrow_reader_destroy(). */
WEFT_API weft_module_type weft_arrow_reader_type(void);
WEFT_API void weft_arrow_reader_destroy(void *self);

#endif
