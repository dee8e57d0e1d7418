#include "entry.h"

#include <stdio.h>
#include <string.h>

void entry_append(entry *parent, entry *child) {
  child->parent = parent;
  child->index = parent->count++;
  child->next = NULL;
  *(parent->last ? &parent->last->next : &parent->first) = child;
  parent->last = child;
}

entry *entry_add(arena *memory, entry *parent, const char *key, entry_kind kind, const char *text) {
  entry *child = parent ? arena_alloc(memory, 1, sizeof *child) : NULL;
  if (!child) return NULL;
  *child = (entry){.kind = kind, .key = key, .text = text};
  entry_append(parent, child);
  return child;
}

entry *entry_find(const entry *map, const char *key) {
  if (!map || map->kind != ENTRY_MAP) return NULL;
  entry *child = map->first;
  while (child && strcmp(child->key, key) != 0) child = child->next;
  return child;
}

const entry *entry_given(const entry *map, const char *key) {
  const entry *value = entry_find(map, key);
  return value && value->kind != ENTRY_NULL ? value : NULL;
}

const entry *entry_first_item(const entry *value) {
  if (!value || value->kind == ENTRY_BLANK) return NULL;
  return value->kind == ENTRY_LIST ? value->first : value;
}

const entry *entry_next_item(const entry *value, const entry *item) {
  return item == value ? NULL : item->next;
}

uint32_t entry_item_count(const entry *value) {
  if (!entry_first_item(value)) return 0;
  return value->kind == ENTRY_LIST ? value->count : 1;
}

void entry_location(const entry *self, char location[ENTRY_NAME_SIZE]) {
  int length = snprintf(location, ENTRY_NAME_SIZE, "%.1000s", self->origin);
  if (self->line) snprintf(location + length, ENTRY_NAME_SIZE - (size_t)length, ":%u", self->line);
}

void entry_path(const entry *self, char path[ENTRY_NAME_SIZE]) {
  path[0] = '\0';
  if (!self->parent) return;
  entry_path(self->parent, path);
  size_t length = strlen(path);
  const char *dot = length ? "." : "";
  if (self->key)
    snprintf(path + length, ENTRY_NAME_SIZE - length, "%s%s", dot, self->key);
  else
    snprintf(path + length, ENTRY_NAME_SIZE - length, "%s%u", dot, self->index);
}

const char *entry_kind_text(entry_kind kind) {
  static const char *const texts[] = {
      [ENTRY_BLANK] = "nothing", [ENTRY_NULL] = "null", [ENTRY_TEXT] = "a single value",
      [ENTRY_LIST] = "a list",   [ENTRY_MAP] = "a map",
  };
  return texts[kind];
}
