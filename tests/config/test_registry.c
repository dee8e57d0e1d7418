#include "support.h"

#include <weft/internal/basics.h>
#include <weft/weft.h>

#define LIST_COLUMNS(X) X(list(float), samples)
WEFT_TABLE(lists, LIST_COLUMNS);

typedef struct {
  int32_t size, veto;
  lists_port table;
  weft_decisions_port decisions;
} module;

static weft_status hook(weft_context *ctx) {
  (void)ctx;
  return WEFT_OK;
}

static weft_status seek(weft_context *ctx, uint64_t position) {
  (void)position;
  return hook(ctx);
}

static int set_up(void **state) {
  return weft_registry_create((weft_registry **)state) != WEFT_OK;
}

static int tear_down(void **state) {
  weft_registry_destroy(*state);
  return 0;
}

static void types_are_found_by_name_and_listed_in_order(void **state) {
  static const weft_module_type a = {"unpack", .host.produce = hook};
  static const weft_module_type b = {"sink", .kind = WEFT_WRITER};
  assert_ok(weft_registry_add(*state, &a));
  assert_ok(weft_registry_add(*state, &b));
  assert_fails(weft_registry_add(*state, &a), WEFT_ERROR_CONFIG, "'unpack' is given twice");
  assert_ptr_equal(weft_registry_at(*state, 1), &b);
  assert_null(weft_registry_at(*state, 2));
  const weft_module_type *found;
  assert_ok(weft_registry_find(*state, "unpack", &found));
  assert_ptr_equal(found, &a);
  assert_fails(weft_registry_find(*state, "unpakc", &found), WEFT_ERROR_CONFIG, "mean 'unpack'");
}

#define FIELDS(...)                                                                                \
  .size = sizeof(module), .fields = (const weft_field[]) {                                         \
    __VA_ARGS__, {                                                                                 \
      0                                                                                            \
    }                                                                                              \
  }
#define SIZE WEFT_PARAM(module, size, "")
#define PRODUCES .host.produce = hook

static void declarations_that_make_no_sense_are_refused(void **state) {
  const struct {
    const char *message;
    weft_module_type type;
  } cases[] = {
      {"has no name", {NULL, PRODUCES}},
      {"type 't': field 'veto': the name is reserved",
       {"t", PRODUCES, FIELDS(WEFT_PARAM(module, veto, ""))}},
      {"'size': it is declared twice", {"t", PRODUCES, FIELDS(SIZE, SIZE)}},
      {"set .size", {"t", PRODUCES, .fields = (const weft_field[]){SIZE, {0}}}},
      {".min is above", {"t", PRODUCES, FIELDS(WEFT_PARAM(module, size, "", .min = 2, .max = 1))}},
      {"first output is a weft_decisions",
       {"t", PRODUCES, .kind = WEFT_FILTER,
        FIELDS(WEFT_OUTPUT(module, table, lists, WEFT_PER_EVENT, ""))}},
      {"first output is a weft_decisions",
       {"t", PRODUCES, .kind = WEFT_FILTER,
        FIELDS(WEFT_OUTPUT(module, decisions, weft_decisions, WEFT_ROWS, ""))}},
      {"only an analyzer has accumulators",
       {"t", PRODUCES, FIELDS(WEFT_ACCUMULATOR(module, decisions, weft_decisions, ""))}},
      {"list column 'samples'",
       {"t", PRODUCES, .kind = WEFT_ANALYZER, FIELDS(WEFT_ACCUMULATOR(module, table, lists, ""))}},
      {"put no products",
       {"t", .kind = WEFT_WRITER, FIELDS(WEFT_OUTPUT(module, table, lists, WEFT_ROWS, ""))}},
      {"only tables of WEFT_NO_EVENTS",
       {"t", PRODUCES, .kind = WEFT_CONDITIONS,
        FIELDS(WEFT_OUTPUT(module, table, lists, WEFT_ROWS, ""))}},
      {"WEFT_OPAQUE goes with",
       {"t", PRODUCES, FIELDS(WEFT_OUTPUT(module, table, lists, WEFT_OPAQUE, ""))}},
      {"needs `host.produce`", {"t"}},
      {"needs `host.consume`", {"t", .kind = WEFT_ANALYZER}},
      {"no device side", {"t", .kind = WEFT_SUMMARY, .device.produce = hook}},
      {"needs a `produce`", {"t", .device.acquire = hook}},
      {"host only", {"t", .device.each_event = hook}},
      {"takes the place of", {"t", .host = {.produce = hook, .each_event = hook}}},
      {"needs `read`", {"t", .kind = WEFT_SOURCE}},
      {"come together", {"t", .kind = WEFT_SOURCE, .read = hook, .seek = seek}},
      {"only a source", {"t", PRODUCES, .read = hook}},
      {"have `tick`", {"t", PRODUCES, .tick = hook}},
  };
  for (size_t i = 0; i < WEFT_COUNT_OF(cases); i++)
    assert_fails(weft_registry_add(*state, &cases[i].type), WEFT_ERROR_MISUSE, cases[i].message);
  assert_null(weft_registry_at(*state, 0));
}

static void a_plugin_can_be_loaded_twice(void **state) {
  assert_ok(weft_registry_load(*state, "libconfig_plugin_none.so"));
  assert_ok(weft_registry_load(*state, "../config/libconfig_plugin_none.so"));
  assert_string_equal(weft_registry_at(*state, 1)->name, "second");
  assert_null(weft_registry_at(*state, 2));
}

static void a_wrong_plugin_is_refused_by_name_and_adds_nothing(void **state) {
  static const char *const cases[][2] = {
      {"libconfig_plugin_abi.so", "plugin 'libconfig_plugin_abi.so': it was built for ABI 999"},
      {"libconfig_plugin_entry.so", "no WEFT_PLUGIN()"},
      {"libconfig_plugin_name.so", "'first' is given twice"},
      {"absent", "libabsent.so"},
      {"libm.so.6", "no such library in the working directory"},
      {"./absent.so", "No such file"},
  };
  for (size_t i = 0; i < WEFT_COUNT_OF(cases); i++)
    assert_fails(weft_registry_load(*state, cases[i][0]), WEFT_ERROR_CONFIG, cases[i][1]);
  assert_null(weft_registry_at(*state, 0));
}

static void a_users_type_wins_over_a_built_in_one_of_its_name(void **state) {
  static const weft_module_type before = {"prescale", PRODUCES}, after = {"count_filter", PRODUCES};
  const weft_module_type *found;
  assert_ok(weft_registry_add(*state, &before));
  assert_ok(weft_registry_add_builtins(*state));
  assert_ok(weft_registry_find(*state, "count_filter", &found));
  assert_ok(weft_registry_add(*state, &after));
  assert_ok(weft_registry_find(*state, "prescale", &found));
  assert_ptr_equal(found, &before);
  assert_ok(weft_registry_find(*state, "count_filter", &found));
  assert_ptr_equal(found, &after);
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
  const struct CMUnitTest tests[] = {
      TEST(types_are_found_by_name_and_listed_in_order),
      TEST(declarations_that_make_no_sense_are_refused),
      TEST(a_users_type_wins_over_a_built_in_one_of_its_name),
      TEST(a_plugin_can_be_loaded_twice),
      TEST(a_wrong_plugin_is_refused_by_name_and_adds_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
