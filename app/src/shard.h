#ifndef WEFT_APP_SHARD_H
#define WEFT_APP_SHARD_H

#include <weft/job.h>

/* Fills the shard, the shards and the local rank from "I/N", or for "auto" from the environment. */
weft_status shard_choose(const char *text, weft_job_options *options);

/* Turns "report.json" into "report.2-of-8.json". The caller frees it; null if memory is short. */
char *shard_path(const char *path, const weft_job_options *options);

#endif
