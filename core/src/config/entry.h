/* A YAML document as a tree that remembers where each value was written. */
#ifndef WEFT_CORE_ENTRY_H
#define WEFT_CORE_ENTRY_H

#include <stdint.h>
#include <weft/internal/arena.h>

/* Sizes and counts are with aliases expanded. */
enum {
  ENTRY_MAX_BYTES = 8 << 20,
  ENTRY_MAX_VALUES = 250000,
  ENTRY_MAX_KEYS = 4096,
  ENTRY_MAX_ANCHORS = 1000,
  ENTRY_MAX_DEPTH = 32
};

typedef enum entry_kind {
  ENTRY_BLANK, /* a key with nothing after it */
  ENTRY_NULL,  /* `null` or `~`, which counts as left out */
  ENTRY_TEXT,
  ENTRY_LIST,
  ENTRY_MAP
} entry_kind;

typedef struct entry {
  entry_kind kind;
  const char *key; /* in a map */
  const char *text;
  const char *origin; /* a file's name, or "--set KEY" */
  uint32_t line;      /* of the key; 0 if the origin has no lines */
  uint32_t index, count;
  bool added;   /* by an override, where there was no such key */
  bool decides; /* in a resolved configuration: the value is one of the job's settings */
  struct entry *parent, *first, *last, *next;
} entry;

#define ENTRY_FOR_EACH(child, parent)                                                              \
  for (const entry *child = (parent) ? (parent)->first : NULL; child; child = child->next)

struct weft_config {
  arena memory;
  entry *root;
  const char *path; /* null unless it was loaded from a file */
};

/* Reads one document. `origin` is borrowed. */
weft_status entry_parse(arena *memory, const char *origin, bool has_lines, const char *yaml,
                        size_t size, entry **root);

void entry_append(entry *parent, entry *child);

/* Adds a child that borrows its strings. Null if memory is short or `parent` is null. */
entry *entry_add(arena *memory, entry *parent, const char *key, entry_kind kind, const char *text);

/* The first child with this key. Accepts a null map. */
entry *entry_find(const entry *map, const char *key);

/* The same, but null if the value counts as left out. */
const entry *entry_given(const entry *map, const char *key);

/* A single value stands for a list of one. These go through either. */
const entry *entry_first_item(const entry *value);
const entry *entry_next_item(const entry *value, const entry *item);
uint32_t entry_item_count(const entry *value);

#define ENTRY_FOR_ITEMS(item, value)                                                               \
  for (const entry *item = entry_first_item(value); item; item = entry_next_item(value, item))

/* Such as "job.yaml:12" and "modules.busy.min". Both are cut to fit. */
enum { ENTRY_NAME_SIZE = 1024 };
void entry_location(const entry *self, char location[ENTRY_NAME_SIZE]);
void entry_path(const entry *self, char path[ENTRY_NAME_SIZE]);

/* Such as "a list". */
const char *entry_kind_text(entry_kind kind);

#endif
