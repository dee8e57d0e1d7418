#ifndef WEFT_INTERNAL_PATHS_H
#define WEFT_INTERNAL_PATHS_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <weft/status.h>

/* What tells one state of a file from another without reading it. The device number is left out: it
 * can change when a network file system is mounted again. */
typedef struct weft_file_stamp {
  uint64_t inode, size;
  int64_t modified; /* nanoseconds since 1970 */
} weft_file_stamp;

weft_file_stamp weft_stamp_of(const struct stat *facts);

/* All zeros unless there is a regular file at `path`. */
weft_file_stamp weft_stamp_at(const char *path);

bool weft_file_has_changed(const char *path, weft_file_stamp since);

/* Fails with WEFT_ERROR_CONFIG if the file's folder is missing or cannot be written. */
weft_status weft_check_folder_of(const char *file);

/* Where a file that is to be written will be. Unlike realpath(), this follows a link to a file that
 * does not exist yet. */
weft_status weft_follow_links(const char *name, char path[PATH_MAX]);

/* Shard 2 of 8 of "a/b.h5" is "a/b.2-of-8.h5". */
weft_status weft_shard_path(const char *name, uint32_t shard, uint32_t shards, char path[PATH_MAX]);

#endif
