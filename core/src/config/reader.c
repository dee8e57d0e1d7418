#include "reader.h"

#include "scalars.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The place of an override has its key, which begins the path of all that is in its value. */
static bool extend_override(char place[NODE_NAME_SIZE], const char *path) {
  const size_t flag = strlen("--set ");
  if (strncmp(place, "--set ", flag) != 0) return false;
  char *key = place + flag;
  if (strncmp(path, key, strlen(key)) != 0) return false;
  snprintf(key, NODE_NAME_SIZE - flag, "%.1000s", path);
  return true;
}

void reader_complain(reader *self, const node *at, const char *format, ...) {
  char text[WEFT_MESSAGE_SIZE / 2], place[NODE_NAME_SIZE], path[NODE_NAME_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  node_place(at, place);
  node_path(at, path);
  bool path_said = !path[0] || extend_override(place, path);
  problems_add(&self->problems, place, "%s%s%s", path_said ? "" : path, path_said ? "" : ": ",
               text);
}

bool reader_check(reader *self, const node *at, weft_status status) {
  self->memory->starved |= status == WEFT_ERROR_MEMORY;
  if (status != WEFT_OK) reader_complain(self, at, "%s", weft_message());
  return status == WEFT_OK;
}

bool reader_expect(reader *self, const node *value, node_kind kind) {
  bool empty = value->kind != NODE_TEXT && value->kind != NODE_NULL && !value->first;
  if (value->kind == kind || (kind == NODE_MAP && empty)) return true;
  reader_complain(self, value, "expected %s, found %s", node_kind_text(kind),
                  node_kind_text(value->kind));
  return false;
}

void reader_check_key(reader *self, const node *entry, const weft_field *fields,
                      const char *others) {
  if (choices_find(others, entry->key) >= 0) return;
  weft_nearest nearest = {.name = entry->key};
  FOR_EACH_FIELD(field, fields) {
    bool settable = field->kind <= WEFT_FIELD_INPUT;
    if (strcmp(field->name, entry->key) == 0) {
      if (!settable) reader_complain(self, entry, "this is made by the module, and takes no value");
      return;
    }
    if (settable) weft_nearest_offer(&nearest, field->name);
  }
  for (char other[SCALAR_TEXT]; choices_next(&others, other);) weft_nearest_offer(&nearest, other);
  reader_complain(self, entry, "unknown key '%.200s'%s", entry->key, nearest.hint);
}

void reader_check_keys(reader *self, const node *map, const weft_field *fields,
                       const char *others) {
  NODE_FOR_EACH(entry, map) reader_check_key(self, entry, fields, others);
}

void reader_check_repeats(reader *self, const node *tree) {
  NODE_FOR_EACH(child, tree) {
    const node *first = child->key ? node_find(tree, child->key) : child;
    if (first != child)
      reader_complain(self, child, "the key is given twice, first at %s",
                      reader_place(self, first));
    reader_check_repeats(self, child);
  }
}

const char *reader_keep(reader *self, const char *text) {
  const char *copy = arena_print(self->memory, "%s", text);
  return copy ? copy : "";
}

const char *reader_place(reader *self, const node *at) {
  char place[NODE_NAME_SIZE];
  node_place(at, place);
  return reader_keep(self, place);
}

node *reader_note(reader *self, node *parent, const char *key, node_kind kind, const char *text) {
  return node_add(self->memory, parent, key ? reader_keep(self, key) : NULL, kind,
                  text ? reader_keep(self, text) : NULL);
}

void reader_mark_setting(node *resolved) {
  if (resolved) resolved->decides = true;
}
