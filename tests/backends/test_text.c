#include "rig.h"
#include "text_kernels.h"

static void a_text_ends_at_a_zero_or_with_its_array(void **state WEFT_UNUSED) {
  static const name names[] = {"mu\0x", "mu\0y", "muon", "ma", ""};
  static const findings wanted[] = {
      {.is_mu = true, .is_first = true, .fits = true, "mu", "mu", "e"},
      {.is_mu = true, .is_first = true, .fits = true, "mu", "mu", "e"},
      {.is_muon = true, .fits = false, "mu", "muon", "e"},
      {.fits = true, "ma", "ma", "e"},
      {.fits = true, "", "", "e"},
  };
  rig r = rig_open(1);
  findings *out = new_block(r.memory, sizeof wanted);
  assert_ok(WEFT_LAUNCH(r.stream, try_texts, 1, rig_upload(&r, names, sizeof names),
                        sizeof names / sizeof *names, out));
  assert_memory_equal(rig_download(&r, out, sizeof wanted), wanted, sizeof wanted);
  weft_backend_close(r.backend);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_text_ends_at_a_zero_or_with_its_array)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
