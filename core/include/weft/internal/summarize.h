/* Runs a job's summaries again on other accumulators, such as the sums over its shards. */
#ifndef WEFT_INTERNAL_SUMMARIZE_H
#define WEFT_INTERNAL_SUMMARIZE_H

#include <weft/job.h>

typedef struct weft_named_table {
  const char *origin; /* such as "counts.hits" */
  const weft_table *table;
} weft_named_table;

/* Hands each table that the summaries publish to `take`, which borrows it. The configuration's
 * plugins and conditions must be at hand; its events need not be. */
WEFT_API weft_status weft_summarize(
    const weft_registry *registry, const weft_config *config, const weft_named_table *sums,
    uint32_t count, weft_status (*take)(void *data, const weft_named_table *summary), void *data);

#endif
