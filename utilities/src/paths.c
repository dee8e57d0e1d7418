#include <weft/internal/paths.h>

#include <errno.h>
#include <stdio.h>
#include <unistd.h>
#include <weft/internal/basics.h>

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
