/* What all of the C tests share. */
#ifndef WEFT_TEST_SUPPORT_H
#define WEFT_TEST_SUPPORT_H

/* cmocka.h needs these before it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>
#include <weft/device.h>

#define assert_ok(call) test_expect((call), WEFT_OK, "", __FILE__, __LINE__)

/* The call must fail with `status`, and its message must contain `text`. */
#define assert_fails(call, status, text) test_expect((call), status, text, __FILE__, __LINE__)

_Noreturn void test_fail_status(weft_status got, weft_status wanted, const char *text,
                                const char *file, int line);
int test_message_has(const char *text);

static inline void test_expect(weft_status got, weft_status wanted, const char *text,
                               const char *file, int line) {
  if (got != wanted || !test_message_has(text)) test_fail_status(got, wanted, text, file, line);
}

/* Ends the program as skipped. */
_Noreturn void test_skip(const char *reason);

/* The backend that CTest chose for this run, or "cpu". */
const char *test_backend_name(void);

static inline bool on_backend(const char *name) {
  return strcmp(test_backend_name(), name) == 0;
}

/* Opens that backend, or ends the program as skipped if it has no device. `options` may be null. */
weft_backend *test_open_backend(const weft_backend_options *options);

/* A seeded generator (SplitMix64). */
uint64_t test_random(uint64_t *state);

#endif
