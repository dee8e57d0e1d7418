#include "../backends/rig.h"
#include "name_kernels.h"

static void a_plain_name_has_one_meaning_on_all_backends(void **state WEFT_UNUSED) {
  const float x = 1.7f;
  const int n = 3;
#define EXPECT(call, wanted) {#call, {(double)(wanted), sizeof(wanted)}},
  const struct {
    const char *call;
    result wanted;
  } cases[] = {CALLS(EXPECT)};
  enum { CASES = sizeof cases / sizeof *cases };

  rig r = rig_open(1);
  result *out = new_block(r.memory, CASES * sizeof *out);
  assert_ok(WEFT_LAUNCH(r.stream, hypot, 1, out, x, n));
  const result *got = rig_download(&r, out, CASES * sizeof *out);
  for (int i = 0; i < CASES; i++) {
    const result wanted = cases[i].wanted;
    if (got[i].value != wanted.value || !signbit(got[i].value) != !signbit(wanted.value) ||
        got[i].size != wanted.size)
      fail_msg("%s is %a in %d bytes, not %a in %d", cases[i].call, got[i].value, (int)got[i].size,
               wanted.value, (int)wanted.size);
  }
  weft_backend_close(r.backend);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_plain_name_has_one_meaning_on_all_backends)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
