/* Events in bulk, the size of batches under `auto`, and loading again when memory is short. */
#include "trial.h"

#include <stdatomic.h>
#include <stdio.h>
#include <weft/output.h>
#include <weft/source.h>

/* Event i has the position 2 * (i / 10 * 10) + i % 10, so there is a gap after every ten. */
typedef struct {
  test_values_port values;
  uint64_t events, per_run, bytes, fits;
  bool bulk, with_ids, asks_limit;
  uint64_t next;
  weft_port *token;
} source;

static weft_event_id id_at(const source *self, uint64_t index) {
  return (weft_event_id){(uint32_t)(1 + index / self->per_run), 1, index + 1};
}

static uint64_t position_at(uint64_t index) {
  return index / 10 * 20 + index % 10;
}

static _Atomic uint32_t largest_batch, promised_limit;

static weft_status read_events(weft_context *ctx) {
  source *self = weft_self(ctx);
  if (self->asks_limit) promised_limit = weft_batch_event_limit(ctx);
  for (uint32_t added = 1; added && self->next < self->events; self->next += added) {
    uint64_t first = self->next, count = 10 - first % 10;
    if (count > self->events - first) count = self->events - first;
    weft_event_id ids[10] = {{0}};
    for (uint64_t e = 0; e < count; e++) ids[e] = id_at(self, first + e);
    while (!self->with_ids && ids[count - 1].run != ids[0].run) count--;
    weft_source_range range = {count, self->with_ids ? ids : NULL, ids[0], count * self->bytes,
                               position_at(first)};
    weft_source_event event = {ids[0], self->bytes, position_at(first)};
    if (self->bulk)
      WEFT_TRY(weft_add_events(ctx, &range, &added));
    else if ((added = weft_batch_takes(ctx, &event)))
      WEFT_TRY(weft_add_event(ctx, &event));
  }
  uint32_t count = weft_events_of(ctx).count;
  if (count > largest_batch) largest_batch = count;
  *(bool *)weft_state(ctx) = true;
  return WEFT_OK;
}

/* A stand-in for the host's memory: only `fits` batches can be loaded at once. */
static atomic_uint loaded, refused;

static void unload(void *object WEFT_UNUSED) {
  loaded--;
}

typedef struct {
  int nothing;
} token;
WEFT_OPAQUE_TYPE(token);

static weft_status create(weft_context *ctx) {
  largest_batch = loaded = refused = 0;
  return weft_add_output(ctx, "token", &token_schema, WEFT_OPAQUE,
                         &((source *)weft_self(ctx))->token);
}

static weft_status load(weft_context *ctx) {
  const source *self = weft_self(ctx);
  bool *as_read_left_it = weft_state(ctx);
  if (!*as_read_left_it) return weft_fail(WEFT_ERROR_DATA, "the state was not put back");
  *as_read_left_it = false;
  weft_events events = weft_events_of(ctx);
  test_values_out out;
  WEFT_TRY(weft_put_per_event(ctx, self->values, &out));
  for (uint32_t e = 0; e < events.count; e++) out.value[e] = events.ids[e].event;
  if (++loaded <= self->fits) return weft_put_object(ctx, self->token, NULL, unload);
  loaded--;
  refused++;
  return weft_fail(WEFT_ERROR_MEMORY, "planted");
}

static weft_status seek(weft_context *ctx, uint64_t position) {
  source *self = weft_self(ctx);
  while (self->next < self->events && position_at(self->next) < position) self->next++;
  return WEFT_OK;
}

static weft_status tell_end(weft_context *ctx, uint64_t *position) {
  *position = position_at(((const source *)weft_self(ctx))->events);
  return WEFT_OK;
}

static const weft_module_type source_type = {
    .name = "ranges",
    .kind = WEFT_SOURCE,
    .size = sizeof(source),
    .fields = (const weft_field[]){WEFT_OUTPUT(source, values, test_values, WEFT_PER_EVENT,
                                               "the event's number"),
                                   WEFT_PARAM(source, events, ""),
                                   WEFT_PARAM(source, per_run, "", .fallback = "1000000000"),
                                   WEFT_PARAM(source, bytes, "of each event", .fallback = "0"),
                                   WEFT_PARAM(source, fits, "", .fallback = "1000"),
                                   WEFT_PARAM(source, bulk, "", .fallback = "true"),
                                   WEFT_PARAM(source, with_ids, "", .fallback = "false"),
                                   WEFT_PARAM(source, asks_limit, "", .fallback = "false"),
                                   {0}},
    .state_size = sizeof(bool),
    .create = create,
    .read = read_events,
    .load = load,
    .seek = seek,
    .tell_end = tell_end,
    .can_reload = true,
};

static trial *collecting(const weft_module_type *type) {
  return trial_create("options: {threads: 3}\n"
                      "source: {type: ranges, events: 200}\n"
                      "outputs: {out: {type: collect, input: source.values}}\n",
                      TYPES(type));
}

static weft_status run_shard(trial *t, uint32_t shard, uint32_t shards) {
  t->options.shard = shard;
  t->options.shards = shards;
  return trial_run(t);
}

static void any_way_of_adding_gives_the_events_that_the_job_wants(void **state WEFT_UNUSED) {
  uint64_t seed = 13;
  for (int round = 0; round < 60; round++) {
    weft_module_type type = source_type;
    bool seeks = test_random(&seed) % 2;
    if (!seeks) {
      type.seek = NULL;
      type.tell_end = NULL;
    }
    trial *t = collecting(&type);
    uint64_t per_run = 1 + test_random(&seed) % 90, most = 1 + test_random(&seed) % 250;
    uint32_t shards = 1 + test_random(&seed) % 3;
    trial_set(t, "source.per_run", "%d", (int)per_run);
    trial_set(t, "source.bulk", test_random(&seed) % 4 ? "true" : "false");
    trial_set(t, "source.with_ids", test_random(&seed) % 2 ? "true" : "false");
    trial_set(t, "options.batch", "%d", (int)(1 + test_random(&seed) % 40));
    if (shards == 1) trial_set(t, "options.max_events", "%d", (int)most);

    /* Ranges of ids that may overlap, in no order. */
    bool chosen[201] = {false}, chooses = test_random(&seed) % 2;
    char ranges[512] = "";
    for (int i = 0; chooses && i < 8; i++) {
      uint64_t first = 1 + test_random(&seed) % 200, last = first + test_random(&seed) % 30;
      uint64_t run = 1 + (first - 1) / per_run;
      for (uint64_t n = first; n <= last && n <= 200; n++)
        chosen[n] |= 1 + (n - 1) / per_run == run;
      size_t used = strlen(ranges);
      snprintf(ranges + used, sizeof ranges - used, "%s'%d:1:%d-%d'", i ? "," : "", (int)run,
               (int)first, (int)last);
    }
    if (chooses) trial_set(t, "options.events", "[%s]", ranges);

    uint64_t number = 0, count = 0;
    for (uint32_t shard = 0; shard < shards; shard++) {
      assert_ok(run_shard(t, shard, shards));
      for (uint32_t e = 0; e < t->count; e++, count++) {
        do number++;
        while (number <= 200 && chooses && !chosen[number]);
        assert_int_equal(t->numbers[e], number);
        assert_int_equal(t->values[e], number);
      }
    }
    uint64_t wanted = 0;
    for (int n = 1; n <= 200; n++) wanted += !chooses || chosen[n];
    assert_int_equal(count, shards == 1 && most < wanted ? most : wanted);
    assert_null(strstr(t->log, "the input lacks"));
    trial_destroy(t);
  }
}

static void only_ranges_with_no_event_are_called_absent(void **state WEFT_UNUSED) {
  trial *t = collecting(&source_type);
  trial_set(t, "options.events", "['1:1:300', '1:1:150-400', '1:1:199', '1:2:5', '1:1:0-0']");
  assert_ok(trial_run(t));
  assert_int_equal(t->count, 51);
  assert_non_null(strstr(t->log, "lacks 3 of the 5 ids or ranges asked for: 1:1:300,1:2:5,1:1:0"));
  trial_destroy(t);
}

static trial *discarding(void) {
  trial *t = collecting(&source_type);
  trial_set(t, "source.events", "300000");
  trial_set(t, "outputs.out", "null");
  trial_set(t, "outputs.all", "{type: discard, products: source.values}");
  return t;
}

static void auto_is_bounded_by_bytes_and_not_by_a_few_events(void **state WEFT_UNUSED) {
  trial *t = discarding();
  assert_ok(trial_run(t));
  assert_true(largest_batch > 256);
  assert_true(largest_batch <= weft_job_report(t->job)->batch);

  trial_set(t, "source.events", "1000");
  trial_set(t, "source.bytes", "100000");
  assert_ok(trial_run(t));
  assert_int_equal(largest_batch, 10); /* 1 MiB */
  trial_set(t, "source.bytes", "5000000");
  assert_ok(trial_run(t));
  assert_int_equal(largest_batch, 1);
  trial_destroy(t);
}

static void a_limit_that_a_module_was_told_stays_true(void **state WEFT_UNUSED) {
  trial *t = discarding();
  trial_set(t, "source.events", "20000");
  trial_set(t, "source.asks_limit", "true");
  assert_ok(trial_run(t));
  assert_int_equal(largest_batch, promised_limit);
  assert_int_equal(largest_batch, 64);
  trial_destroy(t);
}

static void short_memory_in_load_only_slows_the_job(void **state WEFT_UNUSED) {
  trial *t = collecting(&source_type);
  trial_set(t, "options", "{batch: 4, slots: 8, threads: 4}");
  trial_set(t, "modules.slow", "{type: test_step, input: source.values, delay: 1000}");
  trial_set(t, "outputs.out.input", "slow.values");
  for (int fits = 1; fits <= 3; fits++) {
    trial_set(t, "source.fits", "%d", fits);
    assert_ok(trial_run(t));
    assert_true(refused > 0);
    trial_assert_values(t, 200, 1, 0);
  }
  trial_set(t, "source.fits", "0");
  assert_fails(trial_run(t), WEFT_ERROR_MEMORY, "a batch of 4 events does not fit in memory alone");
  trial_destroy(t);
}

static weft_status add_an_event(weft_context *ctx) {
  return weft_add_event(ctx, &(weft_source_event){0});
}

static weft_status ask_for_room(weft_context *ctx) {
  (void)weft_batch_room(ctx);
  return WEFT_OK;
}

static weft_status ask_for_position(weft_context *ctx) {
  (void)weft_position_after(ctx);
  return WEFT_OK;
}

static void a_call_in_the_wrong_hook_is_named(void **state WEFT_UNUSED) {
  static const struct {
    weft_hook hook;
    const char *text;
  } cases[] = {{add_an_event, "weft_add_event cannot be called"},
               {ask_for_room, "weft_batch_room can be called only"},
               {ask_for_position, "weft_position_after can be called only"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    weft_module_type type = source_type;
    type.begin_job = cases[i].hook;
    trial *t = collecting(&type);
    assert_fails(trial_run(t), WEFT_ERROR_MISUSE, cases[i].text);
    trial_destroy(t);
  }
}

static weft_status put_token(weft_context *ctx) {
  loaded++;
  weft_status status = weft_put_object(ctx, ((const source *)weft_self(ctx))->token, NULL, unload);
  return weft_explain(status, "the call itself");
}

static void each_event_is_refused_an_opaque_product_at_once(void **state WEFT_UNUSED) {
  const weft_module_type type = {
      .name = "boxer",
      .size = sizeof(source),
      .fields =
          (const weft_field[]){WEFT_OUTPUT(source, values, test_values, WEFT_PER_EVENT, ""), {0}},
      .create = create,
      .host.each_event = put_token};
  trial *t = trial_create("source: {type: empty, events: 1}\n"
                          "modules: {box: {type: boxer}}\n"
                          "outputs: {out: {type: collect, input: box.values}}\n",
                          TYPES(&type));
  assert_fails(trial_run(t), WEFT_ERROR_MISUSE, "the call itself: `each_event` cannot make");
  trial_destroy(t);
  assert_int_equal(loaded, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_way_of_adding_gives_the_events_that_the_job_wants),
      cmocka_unit_test(only_ranges_with_no_event_are_called_absent),
      cmocka_unit_test(auto_is_bounded_by_bytes_and_not_by_a_few_events),
      cmocka_unit_test(a_limit_that_a_module_was_told_stays_true),
      cmocka_unit_test(short_memory_in_load_only_slows_the_job),
      cmocka_unit_test(a_call_in_the_wrong_hook_is_named),
      cmocka_unit_test(each_event_is_refused_an_opaque_product_at_once),
  };
  return cmocka_run_group_tests(tests, trial_require_backend, NULL);
}
