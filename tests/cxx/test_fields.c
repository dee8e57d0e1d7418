#include "every_field.h"
#include "support.h"

static void assert_same_text(const char *a, const char *b) {
  assert_string_equal(a ? a : "(null)", b ? b : "(null)");
}

static void cxx_declares_the_fields_that_c_does(void **state WEFT_UNUSED) {
  const weft_field fields[] = {EVERY_FIELD, {0}};
  const weft_field *c = fields, *cxx = fields_from_cxx();
  for (; c->name; c++, cxx++) {
    assert_same_text(c->name, cxx->name);
    assert_same_text(c->help, cxx->help);
    assert_same_text(c->choices, cxx->choices);
    assert_same_text(c->fallback, cxx->fallback);
    assert_true(!strstr(c->written_, ".min") == !strstr(cxx->written_, ".min"));
    assert_true(!strstr(c->written_, ".max") == !strstr(cxx->written_, ".max"));
    assert_same_text(c->schema ? c->schema->name : NULL, cxx->schema ? cxx->schema->name : NULL);
    assert_true(c->kind == cxx->kind && c->offset == cxx->offset && c->extent == cxx->extent);
    assert_true(c->optional == cxx->optional && c->untracked == cxx->untracked);
    assert_true(c->min == cxx->min && c->max == cxx->max);
    assert_same_text(c->like, cxx->like);
    assert_true(!c->binning == !cxx->binning);
    if (!c->binning) continue;
    assert_true(cxx->binning->weighted);
    assert_int_equal(cxx->binning->axes[1].bins, 3);
    assert_same_text(cxx->binning->axes[1].unit, "cm");
  }
  assert_null(cxx->name);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(cxx_declares_the_fields_that_c_does)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
