/* Tables that share rows or link to each other, units, and an output's choice of columns. */
#include "trial.h"

#include <stdio.h>
#include <weft/source.h>

#include "relation_kernels.h"

#define CM_COLUMNS(X) X(float, x, "cm") X(uint16_t, layer)
WEFT_TABLE(in_cm, CM_COLUMNS);
#define MM_COLUMNS(X) X(float, x, "mm")
WEFT_TABLE(in_mm, MM_COLUMNS);
#define MISSPELT_COLUMNS(X) X(row_of(hit), last)
WEFT_TABLE(misspelt, MISSPELT_COLUMNS);
#define PLAIN_COLUMNS(X) X(int32_t, last) X(list(int32_t), all)
WEFT_TABLE(plain, PLAIN_COLUMNS);

typedef struct {
  in_cm_port hits, other, out, second;
  in_mm_port small;
  links_port links, copied;
  misspelt_port misspelt;
  plain_port plain;
  weft_products products;
  int32_t beyond;
  uint32_t odd_event, next;
} module;

static weft_status put_rows(weft_context *ctx, in_cm_port port, uint64_t odd_event) {
  weft_events events = weft_events_of(ctx);
  in_cm_out out;
  WEFT_TRY(weft_put(ctx, port, 3 * events.count, &out));
  uint32_t row = out.offsets[0] = 0;
  for (uint32_t e = 0; e < events.count; out.offsets[++e] = row)
    for (uint64_t r = 0; r < events.ids[e].event % 3 + (events.ids[e].event == odd_event); r++) {
      out.layer[row] = (uint16_t)events.ids[e].event;
      out.x[row++] = 1;
    }
  return WEFT_OK;
}

static weft_status read_events(weft_context *ctx) {
  module *self = weft_self(ctx);
  uint32_t added;
  WEFT_TRY(weft_add_events(ctx, &(weft_source_range){12 - self->next, NULL, {1, 1, self->next + 1}},
                           &added));
  self->next += added;
  WEFT_TRY(put_rows(ctx, self->out, 0));
  return put_rows(ctx, self->second, self->odd_event);
}

static weft_status make(weft_context *ctx) {
  return put_rows(ctx, ((const module *)weft_self(ctx))->out, 0);
}

static weft_status make_two(weft_context *ctx) {
  const module *self = weft_self(ctx);
  WEFT_TRY(make(ctx));
  return weft_put_like(ctx, self->second, self->out, &(in_cm_out){0});
}

static weft_status derive(weft_context *ctx) {
  const module *self = weft_self(ctx);
  return weft_put_like(ctx, self->out, self->hits, &(in_cm_out){0});
}

static weft_status make_links(weft_context *ctx) {
  const module *self = weft_self(ctx);
  in_cm hits;
  links_out out;
  WEFT_TRY(weft_get(ctx, self->hits, &hits));
  WEFT_TRY(weft_put_per_event(ctx, self->links, &out));
  WEFT_TRY(weft_put_values(ctx, out.all, 2 * out.events));
  return WEFT_LAUNCH(weft_stream_of(ctx), link_to_last, out.events, hits.offsets, self->beyond,
                     out);
}

static weft_status pass_on(weft_context *ctx) {
  const module *self = weft_self(ctx);
  const weft_table *in;
  WEFT_TRY(weft_get_table(ctx, self->links.handle, &in));
  return weft_put_copy(ctx, self->copied.handle, in, 0);
}

static weft_status nothing(weft_context *ctx WEFT_UNUSED) {
  return WEFT_OK;
}

/* What the output `keep` saw: its first product's columns and first value, and where they link. */
static char kept[256];

static weft_status keep(weft_context *ctx) {
  weft_product first = ((const module *)weft_self(ctx))->products.items[0];
  const weft_table *table;
  WEFT_TRY(weft_get_table(ctx, first.port, &table));
  const char *target = weft_link_target(first.port, 0);
  if (table->schema != first.schema) return weft_fail(WEFT_ERROR_DATA, "two schemas");
  if (weft_events_of(ctx).ids[0].event == 1)
    snprintf(kept, sizeof kept, "%u from %s=%u to %s", first.schema->column_count,
             first.schema->columns[0].name, *(uint8_t *)table->columns[0].values,
             target ? target : "nothing");
  return WEFT_OK;
}

#define IN(member, ...) WEFT_INPUT(module, member, in_cm, WEFT_ROWS, __VA_ARGS__)
#define OUT(member, ...) WEFT_OUTPUT(module, member, in_cm, WEFT_ROWS, __VA_ARGS__)
#define LINKS_IN WEFT_INPUT(module, links, links, WEFT_PER_EVENT, "")
#define FIELDS(...)                                                                                \
  .size = sizeof(module), .fields = (const weft_field[]) {                                         \
    __VA_ARGS__, {                                                                                 \
      0                                                                                            \
    }                                                                                              \
  }
#define READS .kind = WEFT_ANALYZER, .host.consume = nothing

static const weft_module_type types[] = {
    {"two_tables", .kind = WEFT_SOURCE, .read = read_events,
     FIELDS(OUT(out, ""), OUT(second, ""), WEFT_PARAM(module, odd_event, "", .fallback = "0"))},
    {"make", .host.produce = make, FIELDS(OUT(out, ""))},
    {"make_two", .host.produce = make_two, FIELDS(OUT(out, ""), OUT(second, "", .like = "out"))},
    {"derive", .host.produce = derive, FIELDS(IN(hits, ""), OUT(out, "", .like = "hits"))},
    {"derive_unsaid", .host.produce = derive, FIELDS(IN(hits, ""), OUT(out, ""))},
    {"liar", .host.produce = make, FIELDS(IN(hits, ""), OUT(out, "", .like = "hits"))},
    {"zip", READS, FIELDS(IN(hits, ""), IN(other, "", .like = "hits"))},
    {"zip_unsaid", READS, FIELDS(IN(hits, ""), IN(other, ""))},
    {"link", .device.produce = make_links,
     FIELDS(IN(hits, ""), WEFT_OUTPUT(module, links, links, WEFT_PER_EVENT, ""),
            WEFT_PARAM(module, beyond, "", .fallback = "0"))},
    {"pass_on", .host.produce = pass_on,
     FIELDS(LINKS_IN, WEFT_OUTPUT(module, copied, links, WEFT_PER_EVENT, ""))},
    {"misspell", .host.produce = nothing,
     FIELDS(IN(hits, ""), IN(other, ""),
            WEFT_OUTPUT(module, misspelt, misspelt, WEFT_PER_EVENT, ""))},
    {"number", .host.produce = nothing,
     FIELDS(WEFT_OUTPUT(module, plain, plain, WEFT_PER_EVENT, ""))},
    {"follow", READS, .checks_passed = true, FIELDS(LINKS_IN, IN(hits, ""))},
    {"careless", READS, FIELDS(LINKS_IN)},
    {"wants_mm", READS, FIELDS(WEFT_INPUT(module, small, in_mm, WEFT_ROWS, ""))},
    {"keep", .kind = WEFT_WRITER, .host.consume = keep,
     FIELDS(WEFT_PRODUCTS(module, products, ""))},
};

typedef struct {
  const char *modules; /* beside those of `wired` */
  const char *output;  /* the products of `keep`, or null */
  enum { FINE, WARNED, WARNED_IN_RUN, REFUSED, FAILS } outcome;
  const char *message;
} wiring;

static trial *wired(const wiring *how) {
  char yaml[2048];
  snprintf(yaml, sizeof yaml,
           "options: {batch: 5}\n"
           "source: {type: two_tables}\n"
           "modules: {a: {type: make}, b: {type: make}, even: {type: prescale, every: 2},\n"
           "  of_a: {type: derive, hits: a}, even_of_a: {type: derive, hits: a, require: even},\n"
           "  to_a: {type: link, hits: a}, %s}\n"
           "outputs: {out: {type: keep, products: %s}}\n",
           how->modules, how->output ? how->output : "a");
  const weft_module_type *list[sizeof types / sizeof *types + 1] = {NULL};
  for (size_t i = 0; i < sizeof types / sizeof *types; i++) list[i] = &types[i];
  return trial_create(yaml, list);
}

static void check(const wiring *how) {
  trial *t = wired(how);
  weft_status status = trial_check(t);
  if (how->outcome == REFUSED) {
    assert_fails(status, WEFT_ERROR_CONFIG, how->message);
  } else {
    assert_ok(status);
    if (how->outcome != WARNED) assert_string_equal(t->log, "");
    if (how->outcome != WARNED) status = trial_run(t);
    if ((status != WEFT_OK) != (how->outcome == FAILS)) fail_msg("%s", weft_message());
    const char *said = how->outcome == FAILS ? weft_message() : t->log;
    if (how->outcome == FINE ? *said != '\0' : !strstr(said, how->message))
      fail_msg("%s: %s", how->modules, said);
  }
  trial_destroy(t);
}

#define CHECK_ALL(...)                                                                             \
  const wiring cases[] = {__VA_ARGS__};                                                            \
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) check(&cases[i])

static void inputs_that_must_share_rows_are_held_to_it(void **state WEFT_UNUSED) {
  CHECK_ALL(
      {"z: {type: zip, hits: a, other: of_a}"},
      {"z: {type: zip, hits: again, other: a}, again: {type: derive, hits: of_a}"},
      {"z: {type: zip, hits: a, other: even_of_a, require: even}"},
      {"z: {type: zip, hits: two.out, other: two.second}, two: {type: make_two, require: even}"},
      {"z: {type: zip, hits: source.out, other: source.second}"},
      {"z: {type: zip, hits: b, other: of_a}", NULL, REFUSED,
       "module 'z': its 'other' must have the rows of its 'hits', but 'of_a.out' has those of "
       "'a.out', and 'b.out' those of 'b.out'"},
      {"z: {type: zip, hits: a, other: even_of_a}", NULL, REFUSED,
       "module 'even_of_a' has `require: even`. Give 'z' the same"},
      {"z: {type: zip, hits: again, other: a, veto: even}, again: {type: derive, hits: even_of_a}",
       NULL, REFUSED, "module 'even_of_a' has `require: even`"},
      {"z: {type: zip, hits: a, other: l}, l: {type: liar, hits: a}", NULL, FAILS,
       "its output 'out' is declared like its 'hits'"});
}

static void a_sources_tables_are_compared_event_by_event(void **state WEFT_UNUSED) {
  trial *t = wired(&(wiring){"z: {type: zip, hits: source.out, other: source.second}"});
  trial_set(t, "source.odd_event", "7");
  trial_set(t, "options.on_error", "skip");
  assert_fails(trial_run(t), WEFT_ERROR_DATA,
               "in event 1:1:7 'source.second' has 2 and 'source.out' 1");
  trial_destroy(t);
}

static void inputs_that_only_a_filter_sets_apart_get_a_warning(void **state WEFT_UNUSED) {
  CHECK_ALL(
      {"z: {type: zip_unsaid, hits: a, other: b}"},
      {"z: {type: zip_unsaid, hits: a, other: even_of_a, require: even}"},
      {"z: {type: zip_unsaid, hits: a, other: even_of_a}", NULL, WARNED,
       "module 'z': its inputs 'a.out' and 'even_of_a.out' would have the same rows"},
      {"z: {type: zip_unsaid, hits: u, other: a}, u: {type: derive_unsaid, hits: a, veto: even}",
       NULL, WARNED_IN_RUN, "module 'u' has `veto: even`. Give 'z' the same"});
}

static void links_are_held_to_their_target(void **state WEFT_UNUSED) {
  CHECK_ALL(
      {"f: {type: follow, links: to_a, hits: a}"}, {"f: {type: follow, links: to_a, hits: of_a}"},
      {"f: {type: follow, links: to_a, hits: even_of_a, require: even}"},
      {"f: {type: follow, links: l, hits: even_of_a}, l: {type: link, hits: even_of_a}"},
      {"f: {type: follow, links: to_a, hits: b}", NULL, REFUSED,
       "module 'f': the links in column 'last' of 'to_a.links' point into 'a.out', but its 'hits' "
       "is 'b.out'"},
      {"f: {type: follow, links: p, hits: b}, p: {type: pass_on, links: to_a}", NULL, REFUSED,
       "of 'p.copied' point into 'a.out'"},
      {"f: {type: follow, links: to_a, hits: even_of_a}", NULL, REFUSED,
       "would point at rows that 'even_of_a.out' lacks"},
      {"", "[to_a.links]", WARNED, "output 'out': it stores the links in column 'last'"},
      {"", "{links: to_a, hits: {product: a, require: even}}", WARNED,
       "not all the rows of 'a.out'"},
      {"", "{links: to_a, points: a}"});
  assert_string_equal(kept, "2 from last=0 to points");
}

static void links_that_cannot_be_checked_get_a_warning(void **state WEFT_UNUSED) {
  CHECK_ALL(
      {"m: {type: misspell, hits: a, other: b}", "[m.misspelt]", WARNED,
       "module 'm': column 'last' of its output 'misspelt' is row_of(hit), which does not "
       "name one of its tables, so nothing checks these links. It could name 'hits' or 'other'"},
      {"f: {type: follow, links: p, hits: a}, p: {type: pass_on, links: to_a}"},
      {"f: {type: follow, links: n, hits: a}, n: {type: number}", NULL, WARNED,
       "module 'f': it takes column 'last' as links into 'a.out', but 'n.plain' has plain"});
}

static void sim_names_a_link_that_is_out_of_range(void **state WEFT_UNUSED) {
  CHECK_ALL({"f: {type: follow, links: l, hits: a}, l: {type: link, hits: a, beyond: 1}", NULL,
             on_backend("sim") ? FAILS : FINE,
             "module 'l': its output 'links' has the link 1 in column 'all', but in event 1:1:1 "
             "'a.out' has 1 rows"});
}

static void units_and_rejected_events_get_a_warning(void **state WEFT_UNUSED) {
  CHECK_ALL({"m: {type: wants_mm, small: a}", NULL, WARNED,
             "module 'm': it takes column 'x' in mm, but 'a.out' has it in cm"},
            {"c: {type: careless, links: to_a}"},
            {"c: {type: careless, links: to_a, require: even}", NULL, WARNED,
             "module 'c': it is behind a filter, but 'to_a.links' still has a row"});
}

static void an_output_keeps_the_columns_that_it_is_told_to(void **state WEFT_UNUSED) {
  CHECK_ALL({"", "{h: {product: a, columns: [layre]}}", REFUSED, "did you mean 'layer'"},
            {"", "{h: {product: a, columns: [x, x]}}", REFUSED, "'x' is named twice"},
            {"", "{h: {product: a, columns: []}}", REFUSED, "name at least one column"},
            {"", "{h: {product: a, columns: [layer], veto: even}}"});
  assert_string_equal(kept, "1 from layer=1 to nothing");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(inputs_that_must_share_rows_are_held_to_it),
      cmocka_unit_test(a_sources_tables_are_compared_event_by_event),
      cmocka_unit_test(inputs_that_only_a_filter_sets_apart_get_a_warning),
      cmocka_unit_test(links_are_held_to_their_target),
      cmocka_unit_test(links_that_cannot_be_checked_get_a_warning),
      cmocka_unit_test(sim_names_a_link_that_is_out_of_range),
      cmocka_unit_test(units_and_rejected_events_get_a_warning),
      cmocka_unit_test(an_output_keeps_the_columns_that_it_is_told_to),
  };
  return cmocka_run_group_tests(tests, trial_require_backend, NULL);
}
