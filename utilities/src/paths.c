#include <weft/internal/paths.h>

#include <errno.h>
#include <stdio.h>
#include <unistd.h>
#include <weft/internal/basics.h>

weft_file_stamp weft_stamp_of(const struct stat *facts) {
  return (weft_file_stamp){facts->st_ino, (uint64_t)facts->st_size,
                           facts->st_mtim.tv_sec * 1000000000 + facts->st_mtim.tv_nsec};
}

weft_file_stamp weft_stamp_at(const char *path) {
  struct stat facts;
  bool regular = stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
  return regular ? weft_stamp_of(&facts) : (weft_file_stamp){0};
}

bool weft_file_has_changed(const char *path, weft_file_stamp since) {
  weft_file_stamp now = weft_stamp_at(path);
  return now.inode != since.inode || now.size != since.size || now.modified != since.modified;
}

weft_status weft_check_folder_of(const char *file) {
  const char *slash = strrchr(file, '/');
  char *folder = slash ? strndup(file, (size_t)(slash - file + 1)) : strdup(".");
  WEFT_TRY(weft_allocated(folder));
  weft_status status =
      access(folder, W_OK | X_OK) == 0
          ? WEFT_OK
          : weft_fail_errno(WEFT_ERROR_CONFIG, "cannot write %s: its folder", file);
  free(folder);
  return status;
}

weft_status weft_follow_links(const char *name, char path[PATH_MAX]) {
  enum { MOST_LINKS = 40 }; /* as in Linux */
  size_t length = snprintf(path, PATH_MAX, "%s", name);
  for (int links = 0; length < PATH_MAX && links <= MOST_LINKS; links++) {
    char target[PATH_MAX] = {0};
    if (readlink(path, target, sizeof target - 1) < 0) return WEFT_OK;
    const char *slash = strrchr(path, '/');
    size_t folder = slash && *target != '/' ? slash + 1 - path : 0;
    length = folder + snprintf(path + folder, PATH_MAX - folder, "%s", target);
  }
  errno = length < PATH_MAX ? ELOOP : ENAMETOOLONG;
  return weft_fail_errno(WEFT_ERROR_CONFIG, "cannot write %s", name);
}

weft_status weft_shard_path(const char *name, uint32_t shard, uint32_t shards,
                            char path[PATH_MAX]) {
  const char *slash = strrchr(name, '/'), *base = slash ? slash + 1 : name;
  const char *dot = strrchr(base, '.');
  if (!dot || dot == base) dot = base + strlen(base);
  if (snprintf(path, PATH_MAX, "%.*s.%u-of-%u%s", (int)(dot - name), name, shard, shards, dot) <
      PATH_MAX)
    return WEFT_OK;
  errno = ENAMETOOLONG;
  return weft_fail_errno(WEFT_ERROR_CONFIG, "cannot write %s", name);
}
