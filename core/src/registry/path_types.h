/* The modules that Weft adds for the section `paths`, and for {any: [...]}. They are ordinary
 * types, but no configuration names them. */
#ifndef WEFT_CORE_PATH_TYPES_H
#define WEFT_CORE_PATH_TYPES_H

#include <weft/module.h>

/* A filter that applies the prescale, and has the path's filters as its `require`. */
extern const weft_module_type path_type;

typedef struct path_module {
  const char *name;
  uint32_t prescale; /* 0 passes nothing */
  weft_texts filters;
  weft_decisions_port decisions;
} path_module;

/* Writes 1 for the events that pass the prescale, and 0 for the others. */
void path_prescale(const path_module *self, const weft_event_id *ids, uint32_t count,
                   uint8_t *pass);

/* A filter that passes what any of its `filters` does. It has the same struct. */
extern const weft_module_type any_type;

/* A producer with a column of bools for each path; and an analyzer with a column of counts for
 * each, whose rows are all events, those after the prescale, and those after each filter. */
extern const weft_module_type path_decisions_type, path_counts_type;

typedef struct menu_module {
  uint32_t count;
  const path_module *const *paths;
  weft_schema schema;
  weft_port *output;
} menu_module;

static inline bool is_type_for_paths(const weft_module_type *type) {
  return type == &path_type || type == &any_type || type == &path_decisions_type ||
         type == &path_counts_type;
}

#endif
