#ifndef WEFT_INTERNAL_PATHS_H
#define WEFT_INTERNAL_PATHS_H

#include <limits.h>
#include <stdint.h>
#include <weft/status.h>

/* Fails with WEFT_ERROR_CONFIG if the file's folder is missing or cannot be written. */
weft_status weft_check_folder_of(const char *file);

/* Where a file that is to be written will be. Unlike realpath(), this follows a link to a file that
 * does not exist yet. */
weft_status weft_follow_links(const char *name, char path[PATH_MAX]);

/* Shard 2 of 8 of "a/b.h5" is "a/b.2-of-8.h5". */
weft_status weft_shard_path(const char *name, uint32_t shard, uint32_t shards, char path[PATH_MAX]);

#endif
