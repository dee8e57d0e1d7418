#include "view.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>
#include <weft/internal/basics.h>

weft_status raw_open(const char *path, int *descriptor) {
  *descriptor = open(path, O_RDONLY | O_CLOEXEC);
  return *descriptor < 0 ? weft_fail_errno(WEFT_ERROR_IO, "cannot be opened") : WEFT_OK;
}

weft_status raw_read(int descriptor, uint64_t offset, size_t count, uint8_t *bytes) {
  for (size_t done = 0; done < count;) {
    ssize_t got = pread(descriptor, bytes + done, count - done, (off_t)(offset + done));
    if (got > 0) done += (size_t)got;
    if (got == 0) return weft_fail(WEFT_ERROR_IO, "the file has shrunk since the job began");
    if (got < 0 && errno != EINTR) return weft_fail_errno(WEFT_ERROR_IO, "cannot be read");
  }
  return WEFT_OK;
}

weft_status raw_view_require(const raw_view *view, uint64_t end, const char *part) {
  if (end <= view->size) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "truncated: the file ends at byte %" PRIu64 ", inside %s",
                   view->size, part);
}

weft_status raw_view_peek(raw_view *view, uint64_t offset, size_t count, const char *part,
                          const uint8_t **bytes) {
  if (offset < view->first || offset + count > view->first + view->count) {
    WEFT_TRY(raw_view_require(view, offset + count, part));
    if (view->read_ahead) count = WEFT_MIN(view->size - offset, RAW_WINDOW_BYTES);
    view->count = 0;
    WEFT_TRY(raw_read(view->descriptor, offset, count, view->window));
    view->data = view->window;
    view->first = offset;
    view->count = count;
  }
  *bytes = view->data + (offset - view->first);
  return WEFT_OK;
}
