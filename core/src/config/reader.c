#include "reader.h"

#include "scalars.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The location of an override has its key, which begins the path of all that is in its value. */
static bool extend_override(char location[ENTRY_NAME_SIZE], const char *path) {
  const size_t flag = strlen("--set ");
  if (strncmp(location, "--set ", flag) != 0) return false;
  char *key = location + flag;
  if (strncmp(path, key, strlen(key)) != 0) return false;
  snprintf(key, ENTRY_NAME_SIZE - flag, "%.1000s", path);
  return true;
}

void reader_complain(reader *self, const entry *at, const char *format, ...) {
  char text[WEFT_MESSAGE_SIZE / 2], location[ENTRY_NAME_SIZE], path[ENTRY_NAME_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  entry_location(at, location);
  entry_path(at, path);
  bool path_said = !path[0] || extend_override(location, path);
  problems_add(&self->problems, location, "%s%s%s", path_said ? "" : path, path_said ? "" : ": ",
               text);
}

void reader_warn(reader *self, const entry *at, const char *format, ...) {
  char text[WEFT_MESSAGE_SIZE], path[ENTRY_NAME_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  entry_path(at, path);
  const char *warning = arena_print(self->memory, "%s: %s", path, text);
  if (warning) entry_add(self->memory, &self->warnings, NULL, ENTRY_TEXT, warning);
}

bool reader_is_removed(reader *self, const entry *value) {
  if (value->kind != ENTRY_NULL) return false;
  if (value->added) reader_warn(self, value, "null removes nothing, since there is no such entry");
  return true;
}

bool reader_check(reader *self, const entry *at, weft_status status) {
  self->memory->starved |= status == WEFT_ERROR_MEMORY;
  if (status != WEFT_OK) reader_complain(self, at, "%s", weft_message());
  return status == WEFT_OK;
}

/* In `{x: max(a, b)}`, YAML sees the key "b)" with no value. Complains if that is what this is. */
static bool is_cut_at_comma(reader *self, const entry *child) {
  const entry *before = child->key && child->parent ? child->parent->first : child;
  while (before != child && before->next != child) before = before->next;
  if (before == child || child->kind != ENTRY_BLANK || before->line != child->line) return false;
  if (before->kind == ENTRY_BLANK) return strpbrk(child->key, " ()[]") != NULL; /* said already */
  if (before->kind != ENTRY_TEXT ||
      (!strpbrk(child->key, " ()[]") && !strpbrk(before->text, "([") &&
       strcmp(before->key, "for") != 0))
    return false;
  reader_complain(
      self, before,
      "within { }, YAML ends this at the comma after '%.200s'; put the expression in quotes",
      before->text);
  return true;
}

bool reader_expect(reader *self, const entry *value, entry_kind kind) {
  bool empty = value->kind != ENTRY_TEXT && value->kind != ENTRY_NULL && !value->first;
  if (value->kind == kind || (kind == ENTRY_MAP && empty)) return true;
  if (is_cut_at_comma(self, value)) return false;
  reader_complain(self, value, "expected %s, found %s", entry_kind_text(kind),
                  entry_kind_text(value->kind));
  return false;
}

static void offer_key(weft_nearest *nearest, char all[WEFT_MESSAGE_SIZE], const char *key) {
  weft_nearest_offer(nearest, key);
  const size_t used = strlen(all);
  snprintf(all + used, WEFT_MESSAGE_SIZE - used, "%s%s", used ? ", " : "; the keys here are ", key);
}

void reader_check_key(reader *self, const entry *child, const weft_field *fields,
                      const char *others) {
  if (choices_find(others, child->key) >= 0 || is_cut_at_comma(self, child)) return;
  weft_nearest nearest = {.name = child->key};
  char all[WEFT_MESSAGE_SIZE] = "";
  FOR_EACH_FIELD(field, fields) {
    bool settable = weft_field_is_settable(field);
    if (strcmp(field->name, child->key) == 0) {
      if (!settable) reader_complain(self, child, "this is made by the module, and takes no value");
      return;
    }
    if (settable) offer_key(&nearest, all, field->name);
  }
  for (char other[SCALAR_TEXT]; choices_next(&others, other);) offer_key(&nearest, all, other);
  reader_complain(self, child, "unknown key '%.200s'%s", child->key,
                  *nearest.hint ? nearest.hint : all);
}

void reader_check_keys(reader *self, const entry *map, const weft_field *fields,
                       const char *others) {
  ENTRY_FOR_EACH(child, map) reader_check_key(self, child, fields, others);
}

void reader_check_repeats(reader *self, const entry *tree) {
  ENTRY_FOR_EACH(child, tree) {
    const entry *first = child->key ? entry_find(tree, child->key) : child;
    if (first != child)
      reader_complain(self, child, "the key is given twice, first at %s",
                      reader_location(self, first));
    reader_check_repeats(self, child);
  }
}

const char *reader_keep(reader *self, const char *text) {
  const char *copy = arena_print(self->memory, "%s", text);
  return copy ? copy : "";
}

const char *reader_location(reader *self, const entry *at) {
  char location[ENTRY_NAME_SIZE];
  entry_location(at, location);
  return reader_keep(self, location);
}

entry *reader_note(reader *self, entry *parent, const char *key, entry_kind kind,
                   const char *text) {
  return entry_add(self->memory, parent, key ? reader_keep(self, key) : NULL, kind,
                   text ? reader_keep(self, text) : NULL);
}

void reader_mark_setting(entry *resolved) {
  if (resolved) resolved->decides = true;
}

weft_texts reader_texts(reader *self, const entry *list) {
  const char **items = list ? arena_alloc(self->memory, list->count, sizeof *items) : NULL;
  if (!items) return (weft_texts){0};
  ENTRY_FOR_EACH(item, list) items[item->index] = item->text;
  return (weft_texts){list->count, items};
}
