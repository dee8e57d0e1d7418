/* A file's provenance: what its job read, and which ranges of the input it covers. Resuming,
 * merging and the source `hdf5` all judge files by it. A record belongs to the arena that it was
 * made in, and does not change once it is shared. */
#ifndef WEFT_IO_RECORD_H
#define WEFT_IO_RECORD_H

#include "layout.h"
#include "warnings.h"

#define FINISHED_PATH "/provenance/finished"

/* In a file: record.c */

/* Always writes it as unfinished. */
weft_status record_write(hid_t file, arena *memory, const weft_record *record);
weft_status record_read(hid_t file, arena *memory, weft_record *record);

/* Leaves out what can be long: the configuration, and the paths of inputs and plugins. */
weft_status record_read_brief(hid_t file, arena *memory, weft_record *record);

/* The record's history, and a line on its own job that begins with `what`. Null if memory is short.
 */
const char *record_history(arena *memory, const weft_record *record, const char *what);

/* Release 0.1.0 recorded no plugins, and its settings differ a little from today's. */
static inline bool record_is_first_release(const weft_record *record) {
  return !record->plugins.items;
}

static inline bool record_reads_raw_files(const weft_record *record) {
  return strstr(record->settings, "source.type: raw_file\n");
}

/* The last line of the settings of an output with `events: failed`. Other outputs have no such
 * line, so that the files of earlier releases still match. */
#define FAILED_EVENTS_SETTING "output.events: failed\n"

static inline bool record_keeps_failed_events(const weft_record *record) {
  return strstr(record->settings, "\n" FAILED_EVENTS_SETTING);
}

/* Of a running job: inputs.c */

/* Beyond this many bytes of event data, reading it all for a checksum would be a delay. */
enum { MOST_CHECKED_WHOLE = 256000000 };

/* The record of the job that an output is part of, but for its warnings. This reads from every
 * input file and plugin. */
weft_status record_of_job(const weft_context *ctx, arena *memory, weft_record *record);

/* The warnings that the job has recorded so far. It owns the texts, and `memory` the array. */
weft_status warnings_of_job(const weft_context *ctx, arena *memory, weft_texts *warnings);

/* The size, time and checksum of all of a file as it is now. `label` and `path` are borrowed. */
weft_status input_fingerprint(const char *label, const char *path, weft_stored_input *input);

weft_status plugin_fingerprints(const weft_provenance *job, arena *memory,
                                weft_stored_inputs *plugins);

/* Each goes on from `hash`, to tell in memory what two jobs have in common. */
uint64_t record_hash(uint64_t hash, const void *bytes, size_t count);
uint64_t input_hash(uint64_t hash, const weft_stored_input *input);

/* Whether the file at `path` begins with the bytes that `was` describes. */
weft_status input_begins_with(const char *path, const weft_stored_input *was, bool *same);

static inline bool input_is_of_source(const weft_stored_input *input) {
  return strcmp(input->label, "source") == 0;
}

/* Ranges: ranges.c */

/* What a file with this record and this last commit covers. */
weft_status record_ranges(arena *memory, const weft_record *record, const weft_commit *last,
                          weft_input_ranges *ranges);

/* Whether events may be missing before the end of the last range. */
bool ranges_have_hole(weft_input_ranges ranges);

/* How a warning goes on after the name of a file with a range of WEFT_COVERS_UNKNOWN. */
#define MAY_HAVE_HOLES                                                                             \
  "was merged by Weft 0.1.0 from shards that may have ended at max_events, so events may be "      \
  "missing"

/* How many separate jobs they come from. */
uint32_t ranges_job_count(weft_input_ranges ranges);

#endif
