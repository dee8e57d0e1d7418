/* Runs a job's summaries again on other accumulators, such as the sums over its shards. */
#ifndef WEFT_INTERNAL_SUMMARIZE_H
#define WEFT_INTERNAL_SUMMARIZE_H

#include <weft/output.h>

typedef struct weft_named_table {
  const char *origin; /* such as "counts.hits" */
  const weft_table *table;
} weft_named_table;

typedef struct weft_summarize_options {
  const char *name;          /* for the configuration in messages */
  const char *configuration; /* as a job's provenance gives it, of any size */
  const weft_named_table *sums;
  uint32_t count;
  /* `check` sees which files and plugins were read. Then `take` borrows each summary. */
  weft_status (*check)(void *data, const weft_provenance *job);
  weft_status (*take)(void *data, const char *origin, const weft_table *table);
  void *data;
} weft_summarize_options;

/* The configuration's plugins and conditions must be at hand; its events need not be. */
WEFT_API weft_status weft_summarize(const weft_registry *registry,
                                    const weft_summarize_options *options);

#endif
