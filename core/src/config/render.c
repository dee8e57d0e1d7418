#include "render.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <weft/internal/text.h>
#include <yaml.h>

/* Each function returns whether it has succeeded; only a lack of memory can stop it. */

static bool needs_quotes(const char *text) {
  for (const char *c = text; *c; c++)
    if (!isalnum((unsigned char)*c) && !strchr("_./+-", *c)) return true;
  return !text[0] || strcasecmp(text, "null") == 0;
}

static bool emit_text(yaml_emitter_t *out, const char *text) {
  char *valid = weft_text_as_utf8(text);
  yaml_scalar_style_t style =
      needs_quotes(text) ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_PLAIN_SCALAR_STYLE;
  yaml_event_t event;
  bool made = valid && yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)valid, -1,
                                                    true, true, style);
  free(valid);
  return made && yaml_emitter_emit(out, &event);
}

static bool emit_start(yaml_emitter_t *out, entry_kind kind, bool one_line) {
  yaml_event_t event;
  if (kind == ENTRY_MAP)
    yaml_mapping_start_event_initialize(
        &event, NULL, NULL, true, one_line ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE);
  else
    yaml_sequence_start_event_initialize(
        &event, NULL, NULL, true, one_line ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
  return yaml_emitter_emit(out, &event);
}

static bool emit_mark(yaml_emitter_t *out, yaml_event_type_t type) {
  yaml_event_t event = {.type = type};
  if (type == YAML_DOCUMENT_START_EVENT) event.data.document_start.implicit = true;
  if (type == YAML_DOCUMENT_END_EVENT) event.data.document_end.implicit = true;
  return yaml_emitter_emit(out, &event);
}

static bool emit_tree(yaml_emitter_t *out, const entry *tree, bool one_line) {
  if (tree->kind == ENTRY_TEXT) return emit_text(out, tree->text);
  bool list = tree->kind == ENTRY_LIST;
  bool few_values = list && tree->count <= 4 && tree->first && tree->first->kind == ENTRY_TEXT;
  if (!emit_start(out, tree->kind, one_line || few_values)) return false;
  ENTRY_FOR_EACH(child, tree)
    if (!(list || emit_text(out, child->key)) || !emit_tree(out, child, one_line)) return false;
  return emit_mark(out, list ? YAML_SEQUENCE_END_EVENT : YAML_MAPPING_END_EVENT);
}

static bool emit_settings(yaml_emitter_t *out, const entry *tree) {
  if (tree->decides) {
    char path[ENTRY_NAME_SIZE];
    entry_path(tree, path);
    return emit_text(out, path) && emit_tree(out, tree, true);
  }
  ENTRY_FOR_EACH(child, tree)
    if (!emit_settings(out, child)) return false;
  return true;
}

static bool emit_document(FILE *file, const entry *root, bool settings) {
  yaml_emitter_t out;
  if (!yaml_emitter_initialize(&out)) return false;
  yaml_emitter_set_output_file(&out, file);
  yaml_emitter_set_unicode(&out, true);
  yaml_emitter_set_width(&out, -1);
  bool done = emit_mark(&out, YAML_STREAM_START_EVENT) &&
              emit_mark(&out, YAML_DOCUMENT_START_EVENT) &&
              (settings ? emit_start(&out, ENTRY_MAP, false) && emit_settings(&out, root) &&
                              emit_mark(&out, YAML_MAPPING_END_EVENT)
                        : emit_tree(&out, root, false)) &&
              emit_mark(&out, YAML_DOCUMENT_END_EVENT) && emit_mark(&out, YAML_STREAM_END_EVENT);
  yaml_emitter_delete(&out);
  return done;
}

static weft_status render(arena *memory, const entry *root, bool settings, const char **text) {
  char *buffer = NULL;
  size_t size;
  FILE *file = open_memstream(&buffer, &size);
  WEFT_TRY(weft_allocated(file));
  bool done = emit_document(file, root, settings);
  *text = fclose(file) == 0 && done && buffer ? arena_print(memory, "%s", buffer) : NULL;
  free(buffer);
  return weft_allocated(*text);
}

weft_status render_configuration(arena *memory, const entry *root, const char **text) {
  return render(memory, root, false, text);
}

weft_status render_settings(arena *memory, const entry *root, const char **text) {
  return render(memory, root, true, text);
}
