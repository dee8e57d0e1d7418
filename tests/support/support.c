#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int test_message_has(const char *text) {
  return strstr(weft_message(), text) != NULL;
}

void test_fail_status(weft_status got, weft_status wanted, const char *text, const char *file,
                      int line) {
  print_error("wanted %s \"%s\", got %s \"%s\"\n", weft_status_name(wanted), text,
              weft_status_name(got), got == WEFT_OK ? "" : weft_message());
  _fail(file, line);
  abort();
}

void test_skip(const char *reason) {
  printf("skipped: %s\n", reason);
  exit(77);
}

const char *test_backend_name(void) {
  const char *name = getenv("WEFT_TEST_BACKEND");
  return name && strcmp(name, "any") != 0 ? name : "cpu";
}

weft_backend *test_open_backend(const weft_backend_options *options) {
  weft_backend *backend;
  weft_status status = weft_backend_open(test_backend_name(), options, &backend);
  if (status == WEFT_ERROR_UNAVAILABLE) test_skip(weft_message());
  assert_ok(status);
  return backend;
}

uint64_t test_random(uint64_t *state) {
  uint64_t z = *state += 0x9E3779B97F4A7C15u;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
  z = (z ^ z >> 27) * 0x94D049BB133111EBu;
  return z ^ z >> 31;
}
