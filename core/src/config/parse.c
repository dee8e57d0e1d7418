/* From libyaml's events to a tree. An alias becomes a copy, so that setting a key changes one
 * value, and the copy counts towards the limits, so that a bomb is refused as it starts to grow. */
#include "entry.h"

#include <string.h>
#include <yaml.h>

typedef struct {
  const char *name;
  const entry *value;
} anchor;

typedef struct {
  yaml_parser_t yaml;
  yaml_event_t event;
  arena *memory;
  const char *origin, *input;
  bool has_lines;
  size_t size, line, values, bytes, anchor_count;
  anchor anchors[ENTRY_MAX_ANCHORS];
} parser;

static const char quote_it[] = "; put an expression that begins with ! in quotes, or write `not`";

#define refuse(...) weft_fail(WEFT_ERROR_CONFIG, __VA_ARGS__)

static size_t line_at(const parser *self, size_t offset) {
  size_t line = 1;
  for (size_t i = 0; i < WEFT_MIN(offset, self->size); i++) line += self->input[i] == '\n';
  return line;
}

/* Whether one of the lines from `first` to the present one holds these bytes. */
static bool lines_hold(const parser *self, size_t first, const char *bytes) {
  size_t line = 1, length = strlen(bytes);
  for (size_t i = 0; i + length <= self->size && line <= self->line; i++) {
    if (line >= first && memcmp(self->input + i, bytes, length) == 0) return true;
    line += self->input[i] == '\n';
  }
  return false;
}

/* Names what looks like a space in an editor, and is none. */
static const char *hint_of(const parser *self) {
  const char *context = self->yaml.context ? self->yaml.context : "";
  if (strstr(context, "tag") || lines_hold(self, self->line, ": !")) return quote_it;
  if (strstr(context, "flow") && lines_hold(self, self->line, "{") &&
      (lines_hold(self, self->line, "[") || lines_hold(self, self->line, "?")))
    return "; within { }, put an expression that has [ ] or a comma in quotes";
  if (strstr(context, "flow sequence") && lines_hold(self, self->line, "]."))
    return "; put an expression that begins with [ in quotes";
  if (lines_hold(self, self->line, "\t"))
    return "; the line has a tab, and YAML indents with spaces";
  if (lines_hold(self, self->line - 1, "\u00A0"))
    return "; this line or the one above has a no-break space";
  if (lines_hold(self, self->line, "```")) return "; ``` is Markdown's, and no part of YAML";
  return "";
}

static weft_status syntax_error(parser *self) {
  const yaml_parser_t *yaml = &self->yaml;
  if (yaml->error == YAML_MEMORY_ERROR) return weft_allocated(NULL);
  if (yaml->error == YAML_READER_ERROR) {
    self->line = line_at(self, yaml->problem_offset);
    return refuse("this is not UTF-8 text (%s)", yaml->problem);
  }
  self->line = yaml->problem_mark.line + 1;
  const char *hint = hint_of(self);
  if (!yaml->context || yaml->context_mark.line == yaml->problem_mark.line)
    return refuse("%s%s", yaml->problem, hint);
  return refuse("%s, %s that began on line %zu%s", yaml->problem, yaml->context,
                yaml->context_mark.line + 1, hint);
}

static weft_status advance(parser *self) {
  yaml_event_delete(&self->event);
  if (!yaml_parser_parse(&self->yaml, &self->event)) return syntax_error(self);
  self->line = self->event.start_mark.line + 1;
  return WEFT_OK;
}

static weft_status new_entry(parser *self, unsigned depth, size_t bytes, entry **made) {
  if (depth > ENTRY_MAX_DEPTH) return refuse("nested deeper than the limit of %d", ENTRY_MAX_DEPTH);
  if (++self->values > ENTRY_MAX_VALUES)
    return refuse("more than the limit of %d keys and values, counting what aliases repeat",
                  ENTRY_MAX_VALUES);
  if ((self->bytes += bytes) > ENTRY_MAX_BYTES)
    return refuse("more text than the limit of %d MiB, counting what aliases repeat",
                  ENTRY_MAX_BYTES >> 20);
  WEFT_TRY(ARENA_NEW(self->memory, *made, 1));
  (*made)->origin = self->origin;
  (*made)->line = self->has_lines ? (uint32_t)self->line : 0;
  return WEFT_OK;
}

static weft_status copy_tree(parser *self, const entry *from, unsigned depth, entry **copy) {
  size_t bytes = (from->text ? strlen(from->text) : 0) + (from->key ? strlen(from->key) : 0);
  WEFT_TRY(new_entry(self, depth, bytes, copy));
  (*copy)->kind = from->kind;
  (*copy)->text = from->text;
  ENTRY_FOR_EACH(child, from) {
    entry *made;
    WEFT_TRY(copy_tree(self, child, depth + 1, &made));
    made->key = child->key;
    made->line = child->line;
    entry_append(*copy, made);
  }
  return WEFT_OK;
}

static weft_status read_alias(parser *self, unsigned depth, entry **value) {
  const char *name = (const char *)self->event.data.alias.anchor;
  for (size_t i = self->anchor_count; i-- > 0;)
    if (strcmp(self->anchors[i].name, name) == 0)
      return copy_tree(self, self->anchors[i].value, depth, value);
  return refuse("the alias *%s has no finished anchor &%s before it", name, name);
}

static weft_status read_scalar(parser *self, unsigned depth, entry **value) {
  const char *text = (const char *)self->event.data.scalar.value;
  size_t length = self->event.data.scalar.length;
  if (strlen(text) != length) return refuse("text cannot hold a null character");
  WEFT_TRY(new_entry(self, depth, length, value));
  (*value)->kind = ENTRY_TEXT;
  if (self->event.data.scalar.plain_implicit) {
    if (length == 0) (*value)->kind = ENTRY_BLANK;
    if (strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0) (*value)->kind = ENTRY_NULL;
  }
  return weft_allocated((*value)->text = arena_print(self->memory, "%s", text));
}

static weft_status read_value(parser *self, unsigned depth, entry **value);

static weft_status read_list(parser *self, unsigned depth, entry **list) {
  WEFT_TRY(new_entry(self, depth, 0, list));
  (*list)->kind = ENTRY_LIST;
  for (;;) {
    WEFT_TRY(advance(self));
    if (self->event.type == YAML_SEQUENCE_END_EVENT) return WEFT_OK;
    entry *item;
    WEFT_TRY(read_value(self, depth + 1, &item));
    entry_append(*list, item);
  }
}

static weft_status add_entry(entry *map, entry *child) {
  if (map->count == ENTRY_MAX_KEYS)
    return refuse("a map has more than the limit of %d keys", ENTRY_MAX_KEYS);
  entry_append(map, child);
  return WEFT_OK;
}

/* Moves in the entries of `<<` whose keys the map does not have yet. */
static weft_status merge(parser *self, entry *map, const entry *from) {
  ENTRY_FOR_ITEMS(item, from) {
    if (item->kind != ENTRY_MAP) {
      self->line = item->line;
      return refuse("'<<' merges a map or a list of maps, not %s", entry_kind_text(item->kind));
    }
    for (entry *child = item->first, *next; child; child = next) {
      next = child->next;
      if (!entry_find(map, child->key)) WEFT_TRY(add_entry(map, child));
    }
  }
  return WEFT_OK;
}

static weft_status read_map(parser *self, unsigned depth, entry **map) {
  WEFT_TRY(new_entry(self, depth, 0, map));
  (*map)->kind = ENTRY_MAP;
  entry *merged = NULL;
  for (;;) {
    WEFT_TRY(advance(self));
    if (self->event.type == YAML_MAPPING_END_EVENT) return merge(self, *map, merged);
    bool plain = self->event.type == YAML_SCALAR_EVENT && self->event.data.scalar.plain_implicit;
    entry *key, *value;
    WEFT_TRY(read_value(self, depth + 1, &key));
    if (!key->text) return refuse("a key is a single value, not %s", entry_kind_text(key->kind));
    WEFT_TRY(advance(self));
    WEFT_TRY(read_value(self, depth + 1, &value));
    value->key = key->text;
    value->line = key->line;
    if (!plain || strcmp(key->text, "<<") != 0) {
      WEFT_TRY(add_entry(*map, value));
      continue;
    }
    if (merged) return refuse("'<<' is given twice; write <<: [*a, *b]");
    /* Merging takes the value apart, and an anchor may name it. */
    WEFT_TRY(copy_tree(self, value, depth, &merged));
  }
}

static weft_status read_value(parser *self, unsigned depth, entry **value) {
  const yaml_event_t *event = &self->event;
  if (event->type == YAML_ALIAS_EVENT) return read_alias(self, depth, value);

  /* The events of scalars, lists and maps all begin with these two members. */
  const char *name = (const char *)event->data.scalar.anchor;
  const char *tag = (const char *)event->data.scalar.tag;
  if (tag && tag[0] == '!') return refuse("the tag '%s' has no meaning here%s", tag, quote_it);
  if (name) WEFT_TRY(weft_allocated(name = arena_print(self->memory, "%s", name)));

  WEFT_TRY(event->type == YAML_SCALAR_EVENT           ? read_scalar(self, depth, value)
           : event->type == YAML_SEQUENCE_START_EVENT ? read_list(self, depth, value)
                                                      : read_map(self, depth, value));
  if (!name) return WEFT_OK;
  if (self->anchor_count == ENTRY_MAX_ANCHORS)
    return refuse("more than the limit of %d anchors", ENTRY_MAX_ANCHORS);
  self->anchors[self->anchor_count++] = (anchor){name, *value};
  return WEFT_OK;
}

static weft_status read_stream(parser *self, entry **root) {
  WEFT_TRY(advance(self));
  WEFT_TRY(new_entry(self, 0, 0, root));
  for (;;) {
    WEFT_TRY(advance(self));
    if (self->event.type == YAML_STREAM_END_EVENT) return WEFT_OK;
    size_t start = self->line;
    entry *document;
    WEFT_TRY(advance(self));
    WEFT_TRY(read_value(self, 0, &document));
    WEFT_TRY(advance(self));
    if (document->kind == ENTRY_BLANK) continue;
    self->line = start;
    if ((*root)->kind != ENTRY_BLANK) return refuse("a second document begins; a job has one");
    *root = document;
  }
}

weft_status entry_parse(arena *memory, const char *origin, bool has_lines, const char *yaml,
                        size_t size, entry **root) {
  if (size > ENTRY_MAX_BYTES)
    return refuse("%s: larger than the limit of %d MiB for a configuration", origin,
                  ENTRY_MAX_BYTES >> 20);
  parser self = {
      .memory = memory, .origin = origin, .has_lines = has_lines, .input = yaml, .size = size};
  WEFT_TRY(weft_allocated(yaml_parser_initialize(&self.yaml)));
  yaml_parser_set_input_string(&self.yaml, (const unsigned char *)yaml, size);
  weft_status status = read_stream(&self, root);
  yaml_event_delete(&self.event);
  yaml_parser_delete(&self.yaml);
  if (status == WEFT_OK) return WEFT_OK;
  weft_explain(status, has_lines ? "%s:%zu" : "%s", origin, self.line);
  return status;
}
