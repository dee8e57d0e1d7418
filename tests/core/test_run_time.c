/* A whole job of types, fields and schemas that are made at run time, as a binding makes them. No
 * macro of Weft's declares anything here. */
#include "trial.h"

#include <weft/source.h>

enum { EVENTS = 100, BINS = 4 };

/* What a binding would keep for a type. */
typedef struct {
  weft_module_type type;
  weft_field fields[3];
} made_type;

/* Every module here has this struct. */
typedef struct {
  const char *input;
  const weft_tree *columns; /* a map of names to "u32" or "list" */
  weft_column column_items[4];
  weft_schema schema;
  weft_port *in, *out;
  weft_products kept;
  uint64_t next;
} module;

static struct {
  uint64_t events, rows, sum, bins[BINS];
  bool source_makes_unused, source_makes_x;
} seen;

static weft_status read_schema(module *self) {
  const weft_tree *map = self->columns;
  for (uint32_t c = 0; c < map->count; c++) {
    const weft_tree *item = &map->items[c];
    bool list = strcmp(item->text, "list") == 0;
    if (!list && strcmp(item->text, "u32") != 0)
      return weft_fail(WEFT_ERROR_CONFIG, "%s: no type '%s'", item->location, item->text);
    self->column_items[c] = (weft_column){.name = item->key, .type = WEFT_U32, .list = list};
  }
  self->schema = (weft_schema){"made", map->count, self->column_items};
  return WEFT_OK;
}

static uint32_t *column_of(const weft_table *table, const char *name) {
  return table->columns[weft_schema_find(table->schema, name)].values;
}

/* The source: event n has n % 4 rows, and row r of it has x = n + r. */

static weft_status create_source(weft_context *ctx) {
  module *self = weft_self(ctx);
  WEFT_TRY(read_schema(self));
  return weft_add_output(ctx, "rows", &self->schema, WEFT_ROWS, &self->out);
}

static weft_status prune_source(weft_context *ctx) {
  const module *self = weft_self(ctx);
  const weft_schema *left;
  WEFT_TRY(weft_prune_output(ctx, self->out, &left));
  seen.source_makes_x = left && weft_schema_find(left, "x") >= 0;
  seen.source_makes_unused = left && weft_schema_find(left, "unused") >= 0;
  return WEFT_OK;
}

static weft_status read_events(weft_context *ctx) {
  module *self = weft_self(ctx);
  weft_source_range rest = {.count = EVENTS - self->next, .first = {1, 1, self->next + 1}};
  uint32_t added;
  WEFT_TRY(weft_add_events(ctx, &rest, &added));
  self->next += added;
  return WEFT_OK;
}

static weft_status load(weft_context *ctx) {
  const module *self = weft_self(ctx);
  weft_events events = weft_events_of(ctx);
  weft_table *table;
  WEFT_TRY(weft_put_table(ctx, self->out, 3 * (uint64_t)events.count, &table));
  uint32_t row = table->offsets[0] = 0;
  for (uint32_t e = 0; e < events.count; table->offsets[++e] = row)
    for (uint32_t r = 0; r < events.ids[e].event % 4; r++)
      column_of(table, "x")[row++] = (uint32_t)events.ids[e].event + r;
  return WEFT_OK;
}

/* The producer: for each row a list of x and 2 x. */

static weft_status add_input_of_x(weft_context *ctx) {
  static weft_column x;
  static weft_schema schema;
  module *self = weft_self(ctx);
  x = (weft_column){.name = "x", .type = WEFT_U32};
  schema = (weft_schema){.column_count = 1, .columns = &x};
  return weft_add_input(ctx, "rows", self->input, &schema, WEFT_ROWS, &self->in);
}

static weft_status create_producer(weft_context *ctx) {
  module *self = weft_self(ctx);
  WEFT_TRY(read_schema(self));
  WEFT_TRY(add_input_of_x(ctx));
  return weft_add_output(ctx, "pairs", &self->schema, weft_product_of(self->in).extent, &self->out);
}

static weft_status produce(weft_context *ctx) {
  const module *self = weft_self(ctx);
  const weft_table *in;
  weft_table *out;
  WEFT_TRY(weft_get_table(ctx, self->in, &in));
  WEFT_TRY(weft_put_table_like(ctx, self->out, self->in, &out));
  WEFT_TRY(weft_put_table_values(ctx, self->out, 0, NULL, 2 * (uint64_t)in->capacity));
  for (uint32_t r = 0; r < in->capacity; r++) {
    out->columns[0].start[r] = 2 * r;
    out->columns[0].length[r] = 2;
    for (uint32_t i = 0; i < 2; i++)
      column_of(out, "both")[2 * r + i] = (i + 1) * column_of(in, "x")[r];
  }
  return WEFT_OK;
}

/* The filter: events with at least two rows. */

static weft_status create_filter(weft_context *ctx) {
  module *self = weft_self(ctx);
  WEFT_TRY(add_input_of_x(ctx));
  self->column_items[0] = (weft_column){.name = "pass", .type = WEFT_U8};
  self->schema = (weft_schema){"decisions", 1, self->column_items};
  return weft_add_output(ctx, "decisions", &self->schema, WEFT_PER_EVENT, &self->out);
}

static weft_status decide(weft_context *ctx) {
  const module *self = weft_self(ctx);
  const weft_table *in;
  weft_table *out;
  WEFT_TRY(weft_get_table(ctx, self->in, &in));
  WEFT_TRY(weft_put_table(ctx, self->out, in->events, &out));
  for (uint32_t e = 0; e < in->events; e++)
    ((uint8_t *)out->columns[0].values)[e] = in->offsets[e + 1] - in->offsets[e] >= 2;
  return WEFT_OK;
}

/* The analyzer: how many x leave each remainder. */

static weft_status create_analyzer(weft_context *ctx) {
  module *self = weft_self(ctx);
  WEFT_TRY(read_schema(self));
  WEFT_TRY(add_input_of_x(ctx));
  return weft_add_accumulator(ctx, "bins", &self->schema, BINS, &self->out);
}

static weft_status analyze(weft_context *ctx) {
  const module *self = weft_self(ctx);
  const weft_table *in;
  weft_table *bins;
  WEFT_TRY(weft_get_table(ctx, self->in, &in));
  WEFT_TRY(weft_get_accumulator(ctx, self->out, &bins));
  for (uint32_t r = 0; r < in->capacity; r++)
    column_of(bins, "count")[column_of(in, "x")[r] % BINS]++;
  return WEFT_OK;
}

/* The output: its input, and after that the job's results. */

static weft_status create_output(weft_context *ctx) {
  module *self = weft_self(ctx);
  return weft_add_inputs(ctx, (weft_texts){1, &self->input}, &self->kept);
}

static weft_status consume(weft_context *ctx) {
  const module *self = weft_self(ctx);
  weft_events events = weft_events_of(ctx);
  const weft_table *table;
  WEFT_TRY(weft_get_table(ctx, self->kept.items[0].port, &table));
  const weft_column_data *both = &table->columns[0];
  for (uint32_t e = 0; e < events.count; e++) {
    seen.events += events.passed[e];
    for (uint32_t r = table->offsets[e]; events.passed[e] && r < table->offsets[e + 1]; r++) {
      seen.rows++;
      for (uint32_t i = 0; i < both->length[r]; i++)
        seen.sum += ((const uint32_t *)both->values)[both->start[r] + i];
    }
  }
  return WEFT_OK;
}

static weft_status end_output(weft_context *ctx) {
  const module *self = weft_self(ctx);
  const weft_product *result = &self->kept.items[self->kept.count - 1];
  if (self->kept.count != 2 || strcmp(result->name, "count_bins") != 0)
    return weft_fail(WEFT_ERROR_DATA, "the output was not given the accumulator");
  const weft_table *bins;
  WEFT_TRY(weft_get_table(ctx, result->port, &bins));
  for (uint32_t b = 0; bins && b < BINS; b++) seen.bins[b] = column_of(bins, "count")[b];
  return WEFT_OK;
}

static weft_module_type *make(made_type *made, const char *name, weft_kind kind, weft_hook create,
                              weft_hook hook) {
  *made = (made_type){.type = {.name = name, .kind = kind, .size = sizeof(module)}};
  made->type.fields = made->fields;
  made->type.create = create;
  made->type.host.produce = hook;
  made->fields[0] =
      (weft_field){"input", WEFT_FIELD_TEXT, offsetof(module, input), .optional = true};
  made->fields[1] =
      (weft_field){"columns", WEFT_FIELD_TREE, offsetof(module, columns), .optional = true};
  return &made->type;
}

static int set_up(void **state) {
  static made_type types[5];
  weft_module_type *source = make(&types[0], "made_source", WEFT_SOURCE, create_source, NULL);
  source->prune = prune_source;
  source->read = read_events;
  source->load = load;
  weft_module_type *output = make(&types[1], "made_output", WEFT_WRITER, create_output, consume);
  output->end_job = end_output;
  *state = trial_create(
      "source: {type: made_source, columns: {unused: u32, x: u32}}\n"
      "modules:\n"
      "  count: {type: made_analyzer, input: source.rows, columns: {count: u32}, require: busy}\n"
      "  twice: {type: made_producer, input: source.rows, columns: {both: list}}\n"
      "  busy: {type: made_filter, input: source}\n"
      "outputs: {out: {type: made_output, input: twice.pairs, require: busy}}\n",
      TYPES(source, output,
            make(&types[2], "made_producer", WEFT_PRODUCER, create_producer, produce),
            make(&types[3], "made_filter", WEFT_FILTER, create_filter, decide),
            make(&types[4], "made_analyzer", WEFT_ANALYZER, create_analyzer, analyze)));
  return 0;
}

static int tear_down(void **state) {
  trial_destroy(*state);
  return 0;
}

static void all_five_kinds_work_together(void **state) {
  uint64_t events = 0, rows = 0, sum = 0, bins[BINS] = {0};
  for (uint64_t n = 1; n <= EVENTS; n++) {
    if (n % 4 < 2) continue;
    events++;
    for (uint64_t x = n; x < n + n % 4; x++, rows++) {
      sum += 3 * x;
      bins[x % BINS]++;
    }
  }
  const char *const batches[] = {"1", "7", "auto"};
  for (int i = 0; i < 3; i++) {
    memset(&seen, 0, sizeof seen);
    trial_set(*state, "options.batch", "%s", batches[i]);
    assert_ok(trial_run(*state));
    assert_int_equal(seen.events, events);
    assert_int_equal(seen.rows, rows);
    assert_int_equal(seen.sum, sum);
    assert_memory_equal(seen.bins, bins, sizeof bins);
  }
}

static void a_source_learns_which_columns_are_read(void **state) {
  assert_ok(trial_run(*state));
  assert_true(seen.source_makes_x);
  assert_false(seen.source_makes_unused);
  trial_set(*state, "outputs.all", "{type: discard, products: source.rows}");
  assert_ok(trial_run(*state));
  assert_true(seen.source_makes_unused);
}

static void added_ports_are_checked_like_declared_ones(void **state) {
  const struct {
    const char *key, *wrong, *right;
    weft_status status;
    const char *message;
  } cases[] = {
      {"modules.twice.input", "source.row", "source.rows", WEFT_ERROR_CONFIG, "mean 'source.rows'"},
      {"modules.twice.input", "twice", "source.rows", WEFT_ERROR_CONFIG, "a cycle"},
      {"modules.busy.input", "twice", "source", WEFT_ERROR_CONFIG, "'twice' cannot be its 'rows'"},
      {"modules.twice.columns.both", "u33", "list", WEFT_ERROR_CONFIG, "no type 'u33'"},
      {"modules.count.columns.count", "list", "u32", WEFT_ERROR_MISUSE, "the list column 'count'"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    trial_set(*state, cases[i].key, "%s", cases[i].wrong);
    assert_fails(trial_check(*state), cases[i].status, cases[i].message);
    trial_set(*state, cases[i].key, "%s", cases[i].right);
    assert_ok(trial_check(*state));
  }
}

static void limits_of_a_field_that_is_filled_by_hand_are_open_when_zero(void **state WEFT_UNUSED) {
  const struct {
    double min, max;
    const char *value;
    weft_status status;
  } cases[] = {{0, 0, "-7", WEFT_OK},          {1, 0, "99", WEFT_OK},
               {1, 0, "0", WEFT_ERROR_CONFIG}, {0, 9, "-1", WEFT_ERROR_CONFIG},
               {0, 9, "9", WEFT_OK},           {0, 9, "10", WEFT_ERROR_CONFIG}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    weft_field fields[2] = {{"n", WEFT_FIELD_I64, .min = cases[i].min, .max = cases[i].max}};
    weft_module_type type = {"limited", .kind = WEFT_WRITER, .size = 8, .fields = fields};
    trial *t = trial_create("{source: {type: empty, events: 1}, outputs: {out: {type: limited}}}",
                            TYPES(&type));
    trial_set(t, "outputs.out.n", "%s", cases[i].value);
    assert_int_equal(trial_check(t), cases[i].status);
    trial_destroy(t);
  }
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
  const struct CMUnitTest tests[] = {
      TEST(all_five_kinds_work_together),
      TEST(a_source_learns_which_columns_are_read),
      TEST(added_ports_are_checked_like_declared_ones),
      cmocka_unit_test(limits_of_a_field_that_is_filled_by_hand_are_open_when_zero),
  };
  return cmocka_run_group_tests(tests, trial_require_backend, NULL);
}
