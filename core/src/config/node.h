/* A YAML document as a tree that remembers where each value was written. */
#ifndef WEFT_CORE_NODE_H
#define WEFT_CORE_NODE_H

#include <stdint.h>
#include <weft/internal/arena.h>

/* Sizes and counts are with aliases expanded. */
enum {
  NODE_MAX_BYTES = 8 << 20,
  NODE_MAX_VALUES = 100000,
  NODE_MAX_KEYS = 4096,
  NODE_MAX_ANCHORS = 1000,
  NODE_MAX_DEPTH = 32
};

typedef enum node_kind {
  NODE_BLANK, /* a key with nothing after it */
  NODE_NULL,  /* `null` or `~`, which counts as left out */
  NODE_TEXT,
  NODE_LIST,
  NODE_MAP
} node_kind;

typedef struct node {
  node_kind kind;
  const char *key; /* in a map */
  const char *text;
  const char *origin; /* a file's name, or "--set KEY" */
  uint32_t line;      /* of the key; 0 if the origin has no lines */
  uint32_t index, count;
  bool decides; /* in a resolved configuration: the value is one of the job's settings */
  struct node *parent, *first, *last, *next;
} node;

#define NODE_FOR_EACH(child, parent)                                                               \
  for (const node *child = (parent) ? (parent)->first : NULL; child; child = child->next)

struct weft_config {
  arena memory;
  node *root;
};

/* Reads one document. `origin` is borrowed. */
weft_status node_parse(arena *memory, const char *origin, bool has_lines, const char *yaml,
                       size_t size, node **root);

void node_append(node *parent, node *child);

/* Adds a child that borrows its strings. Null if memory is short or `parent` is null. */
node *node_add(arena *memory, node *parent, const char *key, node_kind kind, const char *text);

/* The first child with this key. Accepts a null map. */
node *node_find(const node *map, const char *key);

/* The same, but null if the value counts as left out. */
const node *node_given(const node *map, const char *key);

/* A single value stands for a list of one. These go through either. */
const node *node_first_item(const node *value);
const node *node_next_item(const node *value, const node *item);
uint32_t node_item_count(const node *value);

#define NODE_FOR_ITEMS(item, value)                                                                \
  for (const node *item = node_first_item(value); item; item = node_next_item(value, item))

/* Such as "job.yaml:12" and "modules.busy.min". Both are cut to fit. */
enum { NODE_NAME_SIZE = 1024 };
void node_place(const node *self, char place[NODE_NAME_SIZE]);
void node_path(const node *self, char path[NODE_NAME_SIZE]);

/* Such as "a list". */
const char *node_kind_text(node_kind kind);

#endif
