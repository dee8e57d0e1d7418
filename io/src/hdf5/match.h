/* Whether two records are of the same work. A difference that would make the result wrong is a
 * failure, WEFT_ERROR_CONFIG, that says "`was` against `is`". One that only might is a warning. */
#ifndef WEFT_IO_MATCH_H
#define WEFT_IO_MATCH_H

#include "record.h"

typedef enum match_scope {
  SAME_JOB,  /* a job and its resumption, or two shards */
  ANY_SOURCE /* whole jobs that are joined */
} match_scope;

/* The output's label, the settings, Weft's version and the plugins' code. */
weft_status match_processing(const weft_record *was, const weft_record *is, match_scope scope,
                             warning_list *warnings);

/* Goes on from `hash`, with the settings that every release records, and that `scope` compares. */
uint64_t settings_hash(uint64_t hash, const char *settings, match_scope scope);

/* One of `is` that has other code than in `was`; null if there is none. */
const weft_stored_input *changed_plugin(weft_stored_inputs was, weft_stored_inputs is);

/* Fails unless both have as many input files. */
weft_status match_input_count(weft_stored_inputs was, weft_stored_inputs is);

/* By size and checksum. */
weft_status match_input(const weft_stored_input *was, const weft_stored_input *is);

/* Whether two inputs that match could differ all the same: only samples were compared, and their
 * modification times differ. */
bool input_may_differ(const weft_stored_input *was, const weft_stored_input *is);

#endif
