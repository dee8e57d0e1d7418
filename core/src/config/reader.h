/* Turns a configuration's tree into a spec. Reading goes on after a mistake, to report them all,
 * and after a failed allocation, which the arena remembers.
 *
 * Each function also writes what it has understood into a `resolved` tree, with defaults and
 * patterns filled in and each value in one spelling. The job's provenance is made from that. */
#ifndef WEFT_CORE_READER_H
#define WEFT_CORE_READER_H

#include "node.h"
#include "problems.h"
#include "spec.h"
#include "types.h"

typedef struct reader {
  arena *memory;
  problems problems;
  weft_registry *registry;
  bool plugin_failed; /* so unknown types are no news */
} reader;

/* reader.c */

void reader_complain(reader *self, const node *at, const char *format, ...) WEFT_PRINTF(3);

/* If `status` is a failure, complains with its message. Returns whether it is WEFT_OK. */
bool reader_check(reader *self, const node *at, weft_status status);

/* Complains unless the value is of this kind. Nothing at all will do for a map. */
bool reader_expect(reader *self, const node *value, node_kind kind);

/* Complains of each key that is neither a parameter or input in `fields` nor in `others`, which
 * reads like "type|backend". */
void reader_check_keys(reader *self, const node *map, const weft_field *fields, const char *others);
void reader_check_key(reader *self, const node *entry, const weft_field *fields,
                      const char *others);
void reader_check_repeats(reader *self, const node *tree);

/* Copies that belong to the spec, and are never null. */
const char *reader_keep(reader *self, const char *text);
const char *reader_place(reader *self, const node *at);

/* Adds to a resolved tree, with copies of the strings. */
node *reader_note(reader *self, node *parent, const char *key, node_kind kind, const char *text);
void reader_mark_setting(node *resolved);

/* fields.c */

/* Reads one parameter into `member`. Returns its resolved node, or null after a mistake. */
node *reader_parameter(reader *self, const weft_field *field, const node *value, void *member,
                       node *resolved);

/* The field's value in `map`, or else its default. Null if it has neither. */
const node *reader_value_of(reader *self, const weft_field *field, const node *map);

/* files.c */

/* Both add the paths to `resolved`. */
void reader_file(reader *self, const node *value, const char *key, node *resolved);
void reader_pattern(reader *self, const node *value, node *resolved);

/* references.c */

spec_gate reader_gate(reader *self, const node *map, node *resolved);

/* Each fills `inputs`, and returns how many it has filled. */
uint32_t reader_input(reader *self, const weft_field *field, const node *value, spec_input *inputs,
                      node *resolved);
uint32_t reader_products(reader *self, const weft_field *field, const node *value,
                         spec_input *inputs, node *resolved);

/* options.c and modules.c */

void reader_options(reader *self, const node *root, spec_options *options, node *resolved);
void reader_modules(reader *self, const node *root, job_spec *spec, node *resolved);

#endif
