#include <weft/internal/paths.h>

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
