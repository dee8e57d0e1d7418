/* Turns a configuration's tree into a spec. Reading goes on after a mistake, to report them all,
 * and after a failed allocation, which the arena remembers.
 *
 * Each function also writes what it has understood into a `resolved` tree, with defaults and
 * patterns filled in and each value in one spelling. The job's provenance is made from that. */
#ifndef WEFT_CORE_READER_H
#define WEFT_CORE_READER_H

#include <glob.h>

#include "entry.h"
#include "problems.h"
#include "spec.h"

typedef struct added_module {
  spec_module module;
  struct added_module *before;
} added_module;

typedef struct reader {
  arena *memory;
  problems problems;
  entry warnings; /* a list */
  weft_registry *registry;
  added_module *last_added; /* of the modules that no entry declares */
  bool plugin_failed;       /* so unknown types are no news */
} reader;

/* reader.c */

void reader_complain(reader *self, const entry *at, const char *format, ...) WEFT_PRINTF(3);

/* For what may be a mistake, but may be meant. The job logs and records it. */
void reader_warn(reader *self, const entry *at, const char *format, ...) WEFT_PRINTF(3);

/* Whether a labelled entry is `null`. Warns if that overrides nothing, as after a typo. */
bool reader_is_removed(reader *self, const entry *value);

/* If `status` is a failure, complains with its message. Returns whether it is WEFT_OK. */
bool reader_check(reader *self, const entry *at, weft_status status);

/* Complains unless the value is of this kind. Nothing at all will do for a map. */
bool reader_expect(reader *self, const entry *value, entry_kind kind);

/* Complains of each key that is neither a parameter or input in `fields` nor in `others`, which
 * reads like "type|backend". */
void reader_check_keys(reader *self, const entry *map, const weft_field *fields,
                       const char *others);
void reader_check_key(reader *self, const entry *child, const weft_field *fields,
                      const char *others);
void reader_check_repeats(reader *self, const entry *tree);

/* Copies that belong to the spec, and are never null. */
const char *reader_keep(reader *self, const char *text);
const char *reader_location(reader *self, const entry *at);

/* Adds to a resolved tree, with copies of the strings. */
entry *reader_note(reader *self, entry *parent, const char *key, entry_kind kind, const char *text);
void reader_mark_setting(entry *resolved);

/* The texts of a list that was noted, or none if it is null. */
weft_texts reader_texts(reader *self, const entry *list);

/* fields.c */

/* Reads one parameter into `member`. Returns its resolved entry, or null after a mistake. */
entry *reader_parameter(reader *self, const weft_field *field, const entry *value, void *member,
                        entry *resolved);

/* The field's value in `map`, or else its default. Null if it has neither. */
const entry *reader_value_of(reader *self, const weft_field *field, const entry *map);

/* files.c */

/* Both add the paths to `resolved`. */
void reader_file(reader *self, const entry *value, const char *key, entry *resolved);
void reader_pattern(reader *self, const entry *value, entry *resolved);

/* Warns if two of the paths lead to one file. */
void reader_check_distinct(reader *self, const entry *value, weft_texts paths);

/* patterns.c */

/* Complains if nothing matches, and warns of what it cannot read. Give `found` to globfree(). */
bool reader_glob(reader *self, const entry *value, glob_t *found);

/* references.c */

spec_filters reader_filters(reader *self, const entry *map, entry *resolved);

/* Those under one key of the map. */
const spec_reference *reader_filter_list(reader *self, const entry *map, const char *key,
                                         uint32_t *count, entry *resolved);

/* Each fills `inputs`, and returns how many it has filled. */
uint32_t reader_input(reader *self, const weft_field *field, const entry *value, spec_input *inputs,
                      entry *resolved);
uint32_t reader_products(reader *self, const weft_field *field, const entry *value,
                         spec_input *inputs, entry *resolved);

/* paths.c */

void reader_paths(reader *self, const entry *section, entry *resolved);

/* The label of a filter that passes what any of these does. */
const char *reader_any(reader *self, const entry *at, const spec_reference *filters,
                       uint32_t count);

/* options.c and modules.c */

/* Reads RUN:LUMI as a lumi_key(), and adds it to the list `resolved`. */
bool reader_lumi(reader *self, const entry *value, uint64_t *key, entry *resolved);

void reader_check_label(reader *self, const entry *child);

void reader_options(reader *self, const entry *root, spec_options *options, entry *resolved);
void reader_modules(reader *self, const entry *root, job_spec *spec, entry *resolved);

#endif
