#include "support.h"

#include "config/spec.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <weft/internal/basics.h>

typedef struct {
  bool flag, preload;
  int32_t i32;
  uint32_t u32;
  int64_t i64;
  uint64_t u64, bytes;
  float f32;
  double f64, positive, negative;
  const char *text, *file;
  weft_texts texts, files;
  weft_numbers numbers;
  weft_integers integers;
  int choice;
  weft_port *input;
  weft_products products;
} all;

#define OPTIONAL "", .optional = true
static const weft_field fields[] = {
    WEFT_PARAM(all, flag, OPTIONAL),
    WEFT_PARAM(all, preload, OPTIONAL, .untracked = true),
    WEFT_PARAM(all, i32, OPTIONAL),
    WEFT_PARAM(all, u32, "", .fallback = "7", .min = 1, .max = 100000),
    WEFT_PARAM(all, i64, OPTIONAL),
    WEFT_PARAM(all, u64, OPTIONAL),
    WEFT_PARAM(all, f32, OPTIONAL, .max = 0.1),
    WEFT_PARAM(all, f64, OPTIONAL),
    WEFT_PARAM(all, positive, OPTIONAL, .min = 0),
    WEFT_PARAM(all, negative, OPTIONAL, .max = 0),
    WEFT_PARAM(all, text, OPTIONAL),
    WEFT_PARAM(all, texts, OPTIONAL),
    WEFT_PARAM(all, numbers, OPTIONAL),
    WEFT_PARAM(all, integers, OPTIONAL, .min = -5),
    WEFT_BYTES(all, bytes, OPTIONAL),
    WEFT_CHOICE(all, choice, "deflate|none", OPTIONAL),
    WEFT_FILE(all, file, OPTIONAL),
    WEFT_FILES(all, files, OPTIONAL),
    WEFT_ANY_INPUT(all, input, OPTIONAL),
    WEFT_PRODUCTS(all, products, OPTIONAL),
    {0},
};

static weft_status hook(weft_context *ctx) {
  (void)ctx;
  return WEFT_OK;
}

static const weft_module_type types[] = {
    {"s", .kind = WEFT_SOURCE, sizeof(all), fields, .read = hook},
    {"p", .kind = WEFT_PRODUCER, sizeof(all), fields, .host.produce = hook},
    {"c", .kind = WEFT_CONDITIONS, sizeof(all), fields, .host.produce = hook},
    {"o", .kind = WEFT_WRITER, sizeof(all), fields},
    {"v", .kind = WEFT_SERVICE},
};

static weft_registry *registry;
static job_spec *spec;

/* Leaves the result in `spec`, which must outlive the configuration. */
static weft_status resolve(weft_config *config) {
  spec_destroy(spec);
  weft_status status = spec_create(registry, config, &spec);
  weft_config_destroy(config);
  return status;
}

static weft_status read_job(const char *yaml) {
  weft_config *config;
  WEFT_TRY(weft_config_parse("job", yaml, &config));
  return resolve(config);
}

static weft_status read_parameters(const char *entries) {
  char yaml[1024];
  snprintf(yaml, sizeof yaml, "source: {type: s, %s}", entries);
  return read_job(yaml);
}

static const all *parameters(const char *entries) {
  assert_ok(read_parameters(entries));
  return spec->modules[0].parameters;
}

static void numbers_keep_every_bit(void **state) {
  (void)state;
  const all *got = parameters("i32: -2147483648, i64: -9223372036854775807, f32: 0.1, "
                              "u64: 18446744073709551615, f64: 0.30000000000000004");
  assert_true(got->i32 == INT32_MIN && got->i64 == -INT64_MAX && got->u64 == UINT64_MAX);
  assert_true(got->f32 == 0.1f && got->f64 == 0.1 + 0.2);
  assert_int_equal(got->u32, 7);
  assert_int_equal(spec->modules[0].given.count, 6);
}

static void values_are_read_as_their_declared_type(void **state) {
  (void)state;
  assert_int_equal(parameters("u32: 1e5")->u32, 100000);
  assert_int_equal(parameters("u32: 10_000")->u32, 10000);
  assert_int_equal(parameters("u32: 0x10")->u32, 16);
  assert_int_equal(parameters("u32: '010'")->u32, 10);
  assert_int_equal(parameters("u32: null")->u32, 7);
  assert_int_equal(parameters("bytes: 1.5 GiB")->bytes, 3u << 29);
  assert_int_equal(parameters("bytes: 500MB")->bytes, 500000000);
  assert_int_equal(parameters("choice: none")->choice, 1);
  assert_true(parameters("flag: True")->flag && parameters("flag: yes")->flag);
  assert_false(parameters("flag: no")->flag);
  assert_string_equal(parameters("text: no")->text, "no");
  assert_string_equal(parameters("text: 'null'")->text, "null");
  assert_string_equal(parameters("texts: [a, 1.0]")->texts.items[1], "1.0");
  assert_int_equal(parameters("texts: alone")->texts.count, 1);
  assert_true(parameters("numbers: [1, -2.5]")->numbers.items[1] == -2.5);
  assert_true(parameters("positive: 1e300")->positive == 1e300);
  assert_true(parameters("negative: -1e300")->negative == -1e300);
  weft_integers integers = parameters("integers: [-5, 9007199254740993]")->integers;
  assert_int_equal(integers.count, 2);
  assert_true(integers.items[0] == -5 && integers.items[1] == 9007199254740993);
}

static void wrong_values_are_refused(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"u32: 0", "job:1: source.u32: 0 is out of range; the least is 1"},
      {"u32: 100001", "the most is 100000"},
      {"u64: -1", "the least is 0"},
      {"u64: 18446744073709551616", "the most is 18446744073709551615"},
      {"i32: 2147483648", "the most is 2147483647"},
      {"i32: 1.5", "not a whole number"},
      {"i32: '1,000'", "not a number"},
      {"i32: ''", "not a number"},
      {"i32: ", "found nothing"},
      {"positive: -0.5", "the least is 0"},
      {"negative: 0.5", "the most is 0"},
      {"f64: nan", "not a number"},
      {"f64: 1e999", "out of range"},
      {"bytes: 2G", "not a size"},
      {"flag: maybe", "not true or false"},
      {"choice: defalte", "did you mean 'deflate'"},
      {"text: [a]", "found a list"},
      {"numbers: [1, x]", "source.numbers.1: 'x' is not a number"},
      {"integers: [1, 2.5]", "source.integers.1: '2.5' is not a whole number"},
      {"integers: [1, -6]", "source.integers.1: -6 is out of range; the least is -5"},
      {"file: .", "Is a directory"},
      {"products: [a.x, b.x]", "two products are named 'x'"},
  };
  for (size_t i = 0; i < WEFT_COUNT_OF(cases); i++)
    assert_fails(read_parameters(cases[i][0]), WEFT_ERROR_CONFIG, cases[i][1]);
}

static const char job[] =
    "x-shared: &shared {type: p, u32: 5, text: \"a\\n\\\"b\\\": é\"}\n"
    "outputs:\n"
    "  out: {type: o, text: o.h5, veto: b, products: {x: a.x, y: {product: b, require: a}}}\n"
    "services: {watch: {type: v}, _own: {type: v}}\n"
    "options: {threads: 3, on_error: skip, events: ['1:2:3, 1:2:7-9', 4:5:6], sim: {seed: 9}}\n"
    "modules:\n"
    "  a: {<<: *shared, backend: sim, input: source}\n"
    "  b: {u32: 6, <<: *shared, require: [a], flag: YES}\n"
    "source: {type: s, preload: true, files: ['spec-files/*']}\n"
    "conditions:\n"
    "  gains: [{type: c, runs: [1, 9]}, {type: c, runs: 10}]\n";

static void a_job_becomes_modules_in_the_order_of_sections(void **state) {
  (void)state;
  assert_ok(read_job(job));
  static const char *const labels[] = {"gains", "gains", "source", "a",
                                       "b",     "out",   "watch",  "_own"};
  assert_int_equal(spec->module_count, WEFT_COUNT_OF(labels));
  const spec_module *m = spec->modules;
  for (size_t i = 0; i < WEFT_COUNT_OF(labels); i++) assert_string_equal(m[i].label, labels[i]);
  assert_true(m[0].interval.last + 1 == lumi_key(10, 0) && m[1].interval.first == lumi_key(10, 0) &&
              m[2].interval.last == UINT64_MAX);
  const weft_texts *files = &((const all *)m[2].parameters)->files;
  assert_int_equal(files->count, 3);
  assert_string_equal(files->items[0], "spec-files/B é");
  assert_string_equal(files->items[2], "spec-files/a[1]");
  assert_string_equal(m[3].backend, "sim");
  assert_string_equal(m[3].inputs[0].product.location, "job:7");
  assert_int_equal(((const all *)m[3].parameters)->u32, 5);
  assert_int_equal(((const all *)m[4].parameters)->u32, 6);
  assert_string_equal(m[5].filters.veto[0].text, "b");
  assert_string_equal(m[5].inputs[1].name, "y");
  assert_string_equal(m[5].inputs[1].filters.require[0].text, "a");

  const spec_options *o = &spec->options;
  assert_true(o->threads == 3 && o->slots == 0 && o->max_events == UINT64_MAX && o->skip);
  assert_true(o->timeout == 600 && o->backend_options.sim.seed == 9 && o->event_range_count == 3);
  assert_true(o->event_ranges[1].first == 7 && o->event_ranges[1].last == 9);
}

static void settings_hold_what_decides_the_results(void **state) {
  (void)state;
  assert_ok(read_job(job));
  assert_string_equal(spec->settings,
                      "options.events: [\"1:2:3\", \"1:2:7-9\", \"4:5:6\"]\n"
                      "conditions.gains.0.type: c\n"
                      "conditions.gains.0.u32: 7\n"
                      "conditions.gains.0.runs: [1, 9]\n"
                      "conditions.gains.1.type: c\n"
                      "conditions.gains.1.u32: 7\n"
                      "conditions.gains.1.runs: [10, 10]\n"
                      "source.type: s\n"
                      "source.u32: 7\n"
                      "modules.a.type: p\n"
                      "modules.a.u32: 5\n"
                      "modules.a.text: \"a\\n\\\"b\\\": é\"\n"
                      "modules.a.input: source\n"
                      "modules.b.type: p\n"
                      "modules.b.flag: true\n"
                      "modules.b.u32: 6\n"
                      "modules.b.text: \"a\\n\\\"b\\\": é\"\n"
                      "modules.b.require: [a]\n"
                      "outputs.out.type: o\n"
                      "outputs.out.products: {x: a.x, y: {product: b, require: [a]}}\n"
                      "outputs.out.veto: [b]\n");
}

static void the_resolved_configuration_gives_the_same_job(void **state) {
  (void)state;
  assert_ok(read_job(job));
  job_spec *first = spec;
  spec = NULL;
  assert_non_null(strstr(first->configuration, "watch:"));
  assert_null(strstr(first->configuration, "_own"));
  assert_ok(read_job(first->configuration));
  assert_string_equal(spec->configuration, first->configuration);
  assert_string_equal(spec->settings, first->settings);
  assert_int_equal(spec->options.threads, 3);
  assert_string_equal(spec->modules[3].backend, "sim");
  spec_destroy(first);
}

static void a_job_can_be_built_key_by_key(void **state) {
  (void)state;
  weft_config *config;
  assert_ok(weft_config_create(&config));
  assert_ok(weft_config_set(config, "source", "{type: s, u32: 2}"));
  assert_ok(weft_config_set(config, "source.u32", "3"));
  assert_ok(weft_config_set_text(config, "source.texts.0", "a: [b"));
  assert_ok(weft_config_set(config, "source.texts.1", "c"));
  assert_ok(weft_config_set(config, "modules.gone", "null"));
  assert_fails(weft_config_set(config, "source.texts.3", "d"), WEFT_ERROR_CONFIG, "from 0 to 2");
  assert_fails(weft_config_set(config, "source.u32.x", "1"), WEFT_ERROR_CONFIG, "a single value");
  assert_fails(weft_config_set(config, "a..b", "1"), WEFT_ERROR_CONFIG, "--set a..b: a part");
  assert_fails(weft_config_set(config, "a", "[1"), WEFT_ERROR_CONFIG, "--set a: ");
  assert_ok(resolve(config));
  const all *got = spec->modules[0].parameters;
  assert_true(spec->module_count == 1 && got->u32 == 3 && got->texts.count == 2);
  assert_string_equal(got->texts.items[0], "a: [b");
}

static void setting_a_key_of_an_alias_leaves_its_anchor(void **state) {
  (void)state;
  weft_config *config;
  assert_ok(
      weft_config_parse("job", "{source: {type: s}, modules: {a: &m {type: p}, b: *m}}", &config));
  assert_ok(weft_config_set(config, "modules.b.u32", "9"));
  assert_ok(resolve(config));
  assert_int_equal(((const all *)spec->modules[1].parameters)->u32, 7);
  assert_int_equal(((const all *)spec->modules[2].parameters)->u32, 9);
}

static int set_up(void **state) {
  (void)state;
  assert_ok(weft_registry_create(&registry));
  for (size_t i = 0; i < WEFT_COUNT_OF(types); i++)
    assert_ok(weft_registry_add(registry, &types[i]));
  static const char *const files[] = {"spec-files/a[1]", "spec-files/a1", "spec-files/B é"};
  mkdir("spec-files", 0777);
  for (size_t i = 0; i < WEFT_COUNT_OF(files); i++) {
    FILE *file = fopen(files[i], "w");
    if (!file || fclose(file) != 0) return 1;
  }
  return 0;
}

static int tear_down(void **state) {
  (void)state;
  spec_destroy(spec);
  weft_registry_destroy(registry);
  return 0;
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(numbers_keep_every_bit),
      cmocka_unit_test(values_are_read_as_their_declared_type),
      cmocka_unit_test(wrong_values_are_refused),
      cmocka_unit_test(a_job_becomes_modules_in_the_order_of_sections),
      cmocka_unit_test(settings_hold_what_decides_the_results),
      cmocka_unit_test(the_resolved_configuration_gives_the_same_job),
      cmocka_unit_test(a_job_can_be_built_key_by_key),
      cmocka_unit_test(setting_a_key_of_an_alias_leaves_its_anchor),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
