/* Weft's HDF5 files, for the commands that look at them, recover them and merge them.
 * docs/reference/file-format.md describes the format. */
#ifndef WEFT_INTERNAL_STORED_H
#define WEFT_INTERNAL_STORED_H

#include <weft/output.h>

/* A file has the second only if it holds what release 0.1.0 would misread or lose. */
enum { WEFT_FORMAT = 1, WEFT_FORMAT_2 = 2 };

/* A table under /events. */
typedef struct weft_stored_table {
  const char *name;
  weft_schema schema;
  weft_extent extent;
  /* Null, or for each column whether it has arrays in one dataset, where Weft would nest lists. */
  const bool *unnested;
} weft_stored_table;

/* The columns that every table of blocks begins with. One that is kept per run has no `lumi`. */
#define WEFT_BLOCK_COLUMNS(X)                                                                      \
  X(run, WEFT_U32)                                                                                 \
  X(lumi, WEFT_U32)                                                                                \
  X(events, WEFT_U64) X(ends, WEFT_U8) X(weft_read, WEFT_U64) X(weft_crc, WEFT_U32)

/* A table under /lumis or /runs: an accumulator, with a row for each block. */
typedef struct weft_stored_blocks {
  const char *name, *origin;
  weft_period per;
  bool weighted;      /* its sums are a histogram's `values`, `variances` and `weft_exact` */
  weft_schema schema; /* WEFT_BLOCK_COLUMNS, and then the sums, each as an array */
} weft_stored_blocks;

static inline const char *weft_blocks_group(weft_period per) {
  return per == WEFT_PER_LUMI ? "/lumis" : "/runs";
}

/* A row of /commits. */
typedef struct weft_commit {
  uint64_t position, read, written, rejected, failed;
} weft_commit;

/* A table under /job, or a histogram. */
typedef struct weft_result {
  const char *name, *origin;
  const char *role;    /* "accumulator", "summary" or "conditions" */
  weft_progress until; /* up to where an accumulator has counted */
  weft_table table;
  const weft_binning *binning; /* of an accumulator that is a histogram; else null */
} weft_result;

typedef struct weft_results {
  uint32_t count;
  weft_result *items;
} weft_results;

typedef struct weft_stored_input {
  const char *label, *path;
  uint64_t bytes;
  int64_t modified; /* nanoseconds since 1970 */
  uint32_t crc32c;
  uint8_t sampled; /* the checksum covers only a few blocks */
} weft_stored_input;

typedef struct weft_stored_inputs {
  uint32_t count;
  weft_stored_input *items;
} weft_stored_inputs;

/* How much of a shard's input a file has. The values are stored. */
typedef enum weft_coverage {
  WEFT_COVERS_ALL = 0,
  WEFT_COVERS_START = 1,  /* its job ended at max_events, or has not finished */
  WEFT_COVERS_UNKNOWN = 2 /* release 0.1.0 merged shards that may have ended at max_events */
} weft_coverage;

/* A range of the input: from where a shard begins, up to `position`. A whole job is shard 0 of 1.
 */
typedef struct weft_input_range {
  uint32_t job; /* counts the jobs that were joined, from 0 */
  uint32_t shard, shards;
  uint64_t position, read;
  uint8_t coverage; /* a weft_coverage */
} weft_input_range;

typedef struct weft_input_ranges {
  uint32_t count;
  weft_input_range *items;
} weft_input_ranges;

#define WEFT_RECORD_TEXTS(X)                                                                       \
  X(version)                                                                                       \
  X(configuration) X(settings) X(output) X(backend) X(backend_reason) X(devices) X(history)

/* /provenance. */
typedef struct weft_record {
#define WEFT_RECORD_MEMBER_(name) const char *name;
  WEFT_RECORD_TEXTS(WEFT_RECORD_MEMBER_)
  int64_t shard, shards, finished;
  uint64_t max_events;                /* of the job or each shard; UINT64_MAX if there was none */
  weft_stored_inputs inputs, plugins; /* `plugins.items` is null in a file of release 0.1.0 */
  weft_input_ranges merged;           /* empty unless it was merged; see weft_store_ranges() */
  weft_texts warnings;
} weft_record;

/* A file that is open for reading. It shows the events that were committed when it was opened, and
 * owns all that the calls below give. They are for one thread at a time. */
typedef struct weft_store weft_store;

typedef struct weft_store_view {
  const char *path;
  bool unclosed; /* its job is running, or was killed */
  uint64_t events;
  uint32_t table_count;
  const weft_stored_table *tables;
  int format;
  uint32_t block_table_count;
  const weft_stored_blocks *block_tables;
} weft_store_view;

WEFT_API weft_status weft_store_open(const char *path, weft_store **store);

/* Accepts null. */
WEFT_API void weft_store_close(weft_store *store);

WEFT_API weft_store_view weft_store_view_of(const weft_store *store);

/* A table's rows, and the bytes that it takes in the file. */
WEFT_API weft_status weft_store_measure(weft_store *store, uint32_t table, uint64_t *rows,
                                        uint64_t *bytes);

/* `*count` is how many commits there are. */
WEFT_API weft_status weft_store_last_commit(weft_store *store, weft_commit *last, uint64_t *count);

/* `*record` is null if the file has no provenance. */
WEFT_API weft_status weft_store_record(weft_store *store, const weft_record **record);

/* The ranges of the input that it covers, in its own order. None if it has no provenance. */
WEFT_API weft_status weft_store_ranges(weft_store *store, weft_input_ranges *ranges);

WEFT_API weft_status weft_store_results(weft_store *store, weft_results *results);

WEFT_API weft_status weft_store_ids(weft_store *store, uint64_t first, uint32_t count,
                                    weft_event_id *ids);

/* Some events of one table, which last until the next such call. */
WEFT_API weft_status weft_store_rows(weft_store *store, uint32_t table, uint64_t first,
                                     uint32_t count, weft_table *rows);

/* The rows of a table of blocks as it is stored. Until its job ends, a block may have several. */
WEFT_API uint64_t weft_store_block_rows(const weft_store *store, uint32_t table);

/* Its committed sums, with one row for each block, in the order of their ids. */
WEFT_API weft_status weft_store_blocks(weft_store *store, uint32_t table, weft_table *blocks);

/* Compares the events and tables of two files, or only the tables in `only` if it has any.
 * `difference` becomes the first one, or empty. */
WEFT_API weft_status weft_store_compare(weft_store *a, weft_store *b, weft_texts only,
                                        char difference[WEFT_MESSAGE_SIZE]);

typedef struct weft_recovery {
  weft_commit kept;
  uint64_t committed;             /* events that the file claims; more than were kept if torn */
  char damage[WEFT_MESSAGE_SIZE]; /* why a later commit could not be kept; else empty */
} weft_recovery;

/* Copies the committed events of `part`, which stays as it is, to the new file `out`. */
WEFT_API weft_status weft_recover(const char *part, const char *out, bool force,
                                  weft_recovery *recovery);

/* What a merge needs of a job's summaries. Each function gets `data`. */
typedef struct weft_summary_request {
  const char *path, *configuration; /* of the job, as that file stores it */
  weft_results sums;
  weft_status (*check)(void *data, const weft_provenance *job); /* what deriving them has read */
  weft_status (*take)(void *data, const char *origin, const weft_table *table);
  void *data;
} weft_summary_request;

/* Derives summaries from sums. That takes a job, which this package does not run. */
typedef struct weft_summarizer {
  weft_status (*derive)(void *data, const weft_summary_request *request);
  void *data;
} weft_summarizer;

typedef struct weft_merge_options {
  weft_texts files; /* all the shards of a job in any order, or whole jobs in the order to keep */
  const char *out;
  bool force;
  weft_summarizer summarizer;
  weft_logger logger; /* for warnings */
} weft_merge_options;

typedef struct weft_merge_report {
  weft_commit total;
  bool whole_jobs;
} weft_merge_report;

WEFT_API weft_status weft_merge(const weft_merge_options *options, weft_merge_report *report);

#endif
