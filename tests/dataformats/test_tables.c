#include "support.h"

#include <math.h>
#include <weft/internal/tables.h>
#include <weft/table.h>

#define PULSE_COLUMNS(X) X(float, height, "mV") X(list(int16_t), samples) X(uint8_t, channel)
WEFT_TABLE(pulses, PULSE_COLUMNS);

#define SUM_COLUMNS(X) X(int8_t, small) X(uint64_t, large) X(double, weight)
WEFT_TABLE(sums, SUM_COLUMNS);

/* Three events with 1, 0 and 2 pulses. */
typedef struct {
  uint32_t offsets[4], start[3], length[3];
  float height[3];
  int16_t samples[4];
  uint8_t channel[3];
  weft_column_data columns[3];
  weft_table table;
} example;

static void fill(example *x) {
  *x = (example){{0, 1, 1, 3}, {0, 1, 1}, {1, 0, 2}, {0.0f, 100.0f, 2.5f}, {7, 8, -9}, {1, 2, 3}};
  x->columns[0] = (weft_column_data){x->height};
  x->columns[1] = (weft_column_data){x->samples, x->start, x->length, 4};
  x->columns[2] = (weft_column_data){x->channel};
  x->table = (weft_table){&pulses_schema, WEFT_ROWS, 3, 3, x->offsets, x->columns};
}

static void one_list_gives_the_schema_and_the_views(void **state WEFT_UNUSED) {
  const weft_column *columns = pulses_schema.columns;
  assert_string_equal(pulses_schema.name, "pulses");
  assert_int_equal(pulses_schema.column_count, 3);
  assert_string_equal(columns[0].unit, "mV");
  assert_true(columns[0].type == WEFT_F32 && !columns[0].list);
  assert_true(columns[1].type == WEFT_I16 && columns[1].list && !columns[1].unit);
  assert_int_equal(weft_schema_find(&pulses_schema, "channel"), 2);
  assert_int_equal(weft_schema_find(&pulses_schema, "chan"), -1);

  assert_true(_Generic((pulses){0}.samples.values, const int16_t * : true, default : false));
  assert_true(_Generic((pulses_out){0}.height, float * : true, default : false));
  assert_int_equal(sizeof(pulses){0}.samples, sizeof(weft_column_data));
  assert_int_equal(offsetof(pulses, channel), offsetof(pulses_out, channel));
}

static void a_table_fits_by_column_name_and_type_in_any_order(void **state WEFT_UNUSED) {
  weft_column columns[] = {{"channel", WEFT_U8}, {"height", WEFT_F32}};
  weft_schema wanted = {"other", 2, columns};
  assert_ok(weft_schema_fits(&pulses_schema, &wanted));
  assert_fails(weft_schema_fits(&wanted, &pulses_schema), WEFT_ERROR_CONFIG, "'samples'");
  columns[1] = (weft_column){"height", WEFT_F64};
  assert_fails(weft_schema_fits(&pulses_schema, &wanted), WEFT_ERROR_CONFIG, "is f32, not f64");
  columns[1] = (weft_column){"samples", WEFT_I16};
  assert_fails(weft_schema_fits(&pulses_schema, &wanted), WEFT_ERROR_CONFIG,
               "list of i16, not i16");
  columns[1] = (weft_column){"heigth", WEFT_F32};
  assert_fails(weft_schema_fits(&pulses_schema, &wanted), WEFT_ERROR_CONFIG, "mean 'height'");
}

static void offsets_and_lists_that_overrun_are_found(void **state WEFT_UNUSED) {
  example x;
  const struct {
    uint32_t *at, value;
    const char *cause;
  } cases[] = {
      {&x.offsets[0], 1, "begin at 1"}, {&x.offsets[2], 0, "fall from 1 to 0"},
      {&x.offsets[3], 4, "room for 3"}, {&x.length[2], 4, "row 2 of its column 'samples'"},
      {&x.start[0], ~0u, "row 0"},      {&x.start[1], ~0u, NULL}, /* that list is empty */
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    fill(&x);
    *cases[i].at = cases[i].value;
    if (cases[i].cause)
      assert_fails(weft_table_check(&x.table), WEFT_ERROR_DATA, cases[i].cause);
    else
      assert_ok(weft_table_check(&x.table));
  }
}

/* Compares with the example as it starts, and then restores it. */
static void assert_difference(example *x, double tolerance, uint32_t event, const char *text) {
  example original;
  weft_difference difference;
  fill(&original);
  bool differ = weft_tables_differ(&original.table, &x->table, tolerance, &difference);
  assert_string_equal(differ ? difference.text : "", text);
  if (differ) assert_int_equal(difference.event, event);
  fill(x);
}

static void the_first_difference_is_named(void **state WEFT_UNUSED) {
  example x;
  fill(&x);
  assert_difference(&x, 0, 0, "");
  x.channel[0] = x.channel[2] = 9;
  x.height[1] = 0;
  assert_difference(&x, 0, 0, "column 'channel', row 0: 1 against 9");
  x.offsets[2] = 2;
  assert_difference(&x, 0, 1, "0 rows against 1");
  x.length[2] = 1;
  assert_difference(&x, 0, 2, "column 'samples', row 1: 2 values against 1");
  x.samples[2] = -10;
  assert_difference(&x, 0.5, 2, "column 'samples', row 1, value 1: -9 against -10");
}

static void where_a_list_lies_makes_no_difference(void **state WEFT_UNUSED) {
  example x;
  fill(&x);
  x.samples[3] = x.samples[0];
  x.samples[0] = 0;
  x.start[0] = 3;
  assert_difference(&x, 0, 0, "");
}

static void floats_are_compared_by_bits_or_within_a_tolerance(void **state WEFT_UNUSED) {
  example x;
  fill(&x);
  x.height[0] = -0.0f;
  assert_difference(&x, 0, 0, "column 'height', row 0: 0 against -0");
  x.height[2] = nextafterf(2.5f, 3);
  assert_difference(&x, 0, 2, "column 'height', row 1: 2.5 against 2.50000024");
  x.height[1] = 101;
  assert_difference(&x, 0.01, 0, "");
  x.height[1] = 102;
  assert_difference(&x, 0.01, 2, "column 'height', row 0: 100 against 102");
  x.height[1] = INFINITY;
  assert_difference(&x, 0.01, 2, "column 'height', row 0: 100 against inf");
  x.height[1] = NAN;
  assert_difference(&x, 0.01, 2, "column 'height', row 0: 100 against nan");
}

static void values_print_in_full(void **state WEFT_UNUSED) {
  char text[WEFT_VALUE_TEXT];
  weft_value_print(WEFT_U64, (uint64_t[]){0, UINT64_MAX}, 1, text);
  assert_string_equal(text, "18446744073709551615");
  weft_value_print(WEFT_I8, (int8_t[]){-128}, 0, text);
  assert_string_equal(text, "-128");
  weft_value_print(WEFT_F64, (double[]){-2.2250738585072014e-308}, 0, text);
  assert_string_equal(text, "-2.2250738585072014e-308");
}

static void only_a_double_may_change_in_conversion(void **state WEFT_UNUSED) {
#define CONVERTS(from_type, from, value, to_type, to)                                              \
  weft_value_convert(from_type, (from[]){value}, 0, to_type, (to[1]){0})
  assert_true(CONVERTS(WEFT_I64, int64_t, 255, WEFT_U8, uint8_t));
  assert_false(CONVERTS(WEFT_I64, int64_t, 256, WEFT_U8, uint8_t));
  assert_true(CONVERTS(WEFT_F64, double, -128, WEFT_I8, int8_t));
  assert_false(CONVERTS(WEFT_F64, double, 128, WEFT_I8, int8_t));
  assert_false(CONVERTS(WEFT_F64, double, 0x1p64, WEFT_U64, uint64_t));
  assert_false(CONVERTS(WEFT_F64, double, NAN, WEFT_I32, int32_t));
  assert_false(CONVERTS(WEFT_U64, uint64_t, UINT64_MAX, WEFT_F64, double));
  assert_false(CONVERTS(WEFT_I32, int32_t, (1 << 24) + 1, WEFT_F32, float));
  assert_false(CONVERTS(WEFT_F64, double, 1e300, WEFT_F32, float));
  float narrow[3];
  for (size_t i = 0; i < 3; i++)
    assert_true(weft_value_convert(WEFT_F64, (double[]){0.1, -INFINITY, NAN}, i, WEFT_F32, narrow));
  assert_true(narrow[0] == 0.1f && narrow[1] == -INFINITY && isnan(narrow[2]));
}

static void tables_add_as_the_atomics_of_a_device_do(void **state WEFT_UNUSED) {
  int8_t small[] = {127, -3};
  uint64_t large[] = {UINT64_C(1) << 62, 1};
  double weight[] = {0.25, -1};
  weft_table table = {&sums_schema, WEFT_NO_EVENTS, .capacity = 2,
                      .columns = (weft_column_data[]){{small}, {large}, {weight}}};
  assert_string_equal(weft_table_add(&table, &table), sums_schema.columns[0].name);
  assert_true(small[0] == -2 && small[1] == -6);
  assert_true(large[0] == UINT64_C(1) << 63 && large[1] == 2);
  assert_true(weight[0] == 0.5 && weight[1] == -2);
  assert_string_equal(weft_table_add(&table, &table), sums_schema.columns[1].name);
  assert_null(weft_table_add(&table, &table));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(one_list_gives_the_schema_and_the_views),
      cmocka_unit_test(a_table_fits_by_column_name_and_type_in_any_order),
      cmocka_unit_test(offsets_and_lists_that_overrun_are_found),
      cmocka_unit_test(the_first_difference_is_named),
      cmocka_unit_test(where_a_list_lies_makes_no_difference),
      cmocka_unit_test(floats_are_compared_by_bits_or_within_a_tolerance),
      cmocka_unit_test(values_print_in_full),
      cmocka_unit_test(only_a_double_may_change_in_conversion),
      cmocka_unit_test(tables_add_as_the_atomics_of_a_device_do),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
