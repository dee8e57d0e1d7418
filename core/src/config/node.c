#include "node.h"

#include <stdio.h>
#include <string.h>

void node_append(node *parent, node *child) {
  child->parent = parent;
  child->index = parent->count++;
  child->next = NULL;
  *(parent->last ? &parent->last->next : &parent->first) = child;
  parent->last = child;
}

node *node_add(arena *memory, node *parent, const char *key, node_kind kind, const char *text) {
  node *child = parent ? arena_alloc(memory, 1, sizeof *child) : NULL;
  if (!child) return NULL;
  *child = (node){.kind = kind, .key = key, .text = text};
  node_append(parent, child);
  return child;
}

node *node_find(const node *map, const char *key) {
  if (!map || map->kind != NODE_MAP) return NULL;
  node *child = map->first;
  while (child && strcmp(child->key, key) != 0) child = child->next;
  return child;
}

const node *node_given(const node *map, const char *key) {
  const node *value = node_find(map, key);
  return value && value->kind != NODE_NULL ? value : NULL;
}

const node *node_first_item(const node *value) {
  if (!value || value->kind == NODE_BLANK) return NULL;
  return value->kind == NODE_LIST ? value->first : value;
}

const node *node_next_item(const node *value, const node *item) {
  return item == value ? NULL : item->next;
}

uint32_t node_item_count(const node *value) {
  if (!node_first_item(value)) return 0;
  return value->kind == NODE_LIST ? value->count : 1;
}

void node_place(const node *self, char place[NODE_NAME_SIZE]) {
  int length = snprintf(place, NODE_NAME_SIZE, "%.1000s", self->origin);
  if (self->line) snprintf(place + length, NODE_NAME_SIZE - (size_t)length, ":%u", self->line);
}

void node_path(const node *self, char path[NODE_NAME_SIZE]) {
  path[0] = '\0';
  if (!self->parent) return;
  node_path(self->parent, path);
  size_t length = strlen(path);
  const char *dot = length ? "." : "";
  if (self->key)
    snprintf(path + length, NODE_NAME_SIZE - length, "%s%s", dot, self->key);
  else
    snprintf(path + length, NODE_NAME_SIZE - length, "%s%u", dot, self->index);
}

const char *node_kind_text(node_kind kind) {
  static const char *const texts[] = {
      [NODE_BLANK] = "nothing", [NODE_NULL] = "null", [NODE_TEXT] = "a single value",
      [NODE_LIST] = "a list",   [NODE_MAP] = "a map",
  };
  return texts[kind];
}
