#include <weft/internal/json_file.h>

#include <stdbool.h>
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
  if (holds_something_else(path))
    return weft_fail(WEFT_ERROR_CONFIG, "%s exists and is not JSON, so it is not replaced", path);
  return access(path, W_OK) == 0 ? WEFT_OK : weft_check_folder_of(path);
}

weft_status weft_json_file_open(const char *path, FILE **file) {
  WEFT_TRY(weft_json_file_check(path));
  *file = fopen(path, "we");
  return *file ? WEFT_OK : weft_fail_errno(WEFT_ERROR_IO, "cannot write %s", path);
}
