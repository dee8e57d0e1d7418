#ifndef WEFT_APP_SHARD_H
#define WEFT_APP_SHARD_H

#include <weft/job.h>

/* Fills the shard, the shards and the local rank from "I/N", or for "auto" from the environment. */
weft_status shard_choose(const char *text, weft_job_options *options);

#endif
