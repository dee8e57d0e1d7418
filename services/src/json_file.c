#include <weft/internal/json_file.h>

#include <errno.h>
#include <stdbool.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/internal/paths.h>

static bool holds_something_else(const char *path) {
  struct stat status;
  FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
  if (!file) return false;
  int first = fgetc(file);
  fclose(file);
  return first != EOF && first != '{';
}

weft_status weft_json_file_check(const char *path) {
  struct stat status;
  if (!*path || (stat(path, &status) == 0 && S_ISDIR(status.st_mode)))
    return weft_fail(WEFT_ERROR_CONFIG, "'%s' is not the name of a file", path);
  if (holds_something_else(path))
    return weft_fail(WEFT_ERROR_CONFIG, "%s exists and is not JSON, so it is not replaced", path);
  if (access(path, W_OK) == 0) return WEFT_OK;
  if (errno == ENOENT) return weft_check_folder_of(path);
  return weft_fail_errno(WEFT_ERROR_CONFIG, "cannot write %s", path);
}

weft_status weft_json_file_open(const char *path, FILE **file) {
  *file = NULL;
  WEFT_TRY(weft_json_file_check(path));
  FILE *opened = fopen(path, "ae"); /* it is emptied only under the lock */
  if (!opened) return weft_fail_errno(WEFT_ERROR_IO, "cannot write %s", path);
  struct stat status;
  bool regular = fstat(fileno(opened), &status) == 0 && S_ISREG(status.st_mode);
  bool busy = regular && flock(fileno(opened), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  weft_status result = WEFT_OK;
  if (regular && !busy && ftruncate(fileno(opened), 0) != 0)
    result = weft_fail_errno(WEFT_ERROR_IO, "cannot write %s", path);
  if (busy || result != WEFT_OK)
    fclose(opened);
  else
    *file = opened;
  return result;
}
