/* Fails each device call, then each host allocation, of a small job in turn. Every run must give
 * the right file or a clear error. Leaks show when this is built with AddressSanitizer. */
#include "failing_malloc.h"
#include "trial.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <weft/internal/stored.h>
#include <weft/service.h>

static const char job[] =
    "options: {batch: 2, slots: 2, threads: 2}\n"
    "source: {type: test_source, events: 6, events_per_run: 4}\n"
    "conditions: {table: {type: test_conditions, first: 10, rows: 2}}\n"
    "modules:\n"
    "  shifted: {type: test_calibrate, input: source.read, table: table}\n"
    "  hits: {type: test_hits, input: shifted.values, modulo: 3}\n"
    "  busy: {type: count_filter, table: hits.hits, min: 1}\n"
    "  sum: {type: test_sum, hits: hits.hits, require: [busy]}\n"
    "  grown: {type: test_loop, input: sum.values, target: 30000}\n"
    "  bins: {type: test_histogram, input: shifted.values, bins: 4}\n"
    "outputs:\n"
    "  out: {type: hdf5, file: out.h5, require: [busy], products: {grown: grown.values}}\n"
    "services: {calls: {type: call_counter}}\n";

/* Adds the histogram's 6 entries to what the job stored. */
static const char reader[] =
    "source: {type: hdf5, files: [out.h5]}\n"
    "conditions: {bins: {type: table, file: out.h5, path: /job/bins_counts}}\n"
    "modules: {sum: {type: test_calibrate, input: source.grown, table: bins}}\n"
    "outputs: {out: {type: collect, input: sum.values}}\n";

static uint64_t device_calls;
static char folder[] = "/dev/shm/weft-sweep-XXXXXX"; /* a disk would take a minute to sync it all */

static weft_status count_calls(weft_context *ctx) {
  device_calls = weft_backend_calls(weft_job_of(ctx).backend);
  return WEFT_OK;
}

static const weft_module_type call_counter = {
    .name = "call_counter", .kind = WEFT_SERVICE, .end_job = count_calls};

static void assert_right_file(void) {
  static const uint64_t numbers[] = {1, 2, 4, 5};
  static const uint64_t values[] = {40003 + 6, 40002 + 6, 40000 + 6, 100002 + 6};
  trial *t = trial_create(reader, NULL);
  trial_set(t, "options.backend", "cpu");
  assert_ok(trial_run(t));
  assert_int_equal(t->count, 4);
  assert_memory_equal(t->numbers, numbers, sizeof numbers);
  assert_memory_equal(t->values, values, sizeof values);
  trial_destroy(t);
}

/* Returns whether the job failed. */
static bool judge(weft_status status, const char *cause, uint64_t call) {
  if (status == WEFT_OK) {
    assert_right_file();
  } else {
    bool fitting = status == WEFT_ERROR_DEVICE || status == WEFT_ERROR_MEMORY;
    if (!fitting || !(test_message_has(cause) || test_message_has("memory")))
      fail_msg("call %d: %s: %s", (int)call, weft_status_name(status), weft_message());
    if (access("out.h5", F_OK) == 0) assert_right_file();
  }
  unlink("out.h5");
  unlink("out.h5.part");
  return status != WEFT_OK;
}

static void each_device_call_may_fail(void **state WEFT_UNUSED) {
  trial *t = trial_create(job, TYPES(&call_counter));
  assert_false(judge(trial_run(t), "", 0));
  uint64_t calls = device_calls, failed = 0;
  for (uint64_t call = 1; call <= calls; call++) {
    trial_set(t, "options.sim", "{fail_call: %d, seed: %d}", (int)call, (int)call);
    failed += judge(trial_run(t), "was made to fail", call);
  }
  print_message("%d device calls: %d errors, the others right\n", (int)calls, (int)failed);
  assert_true(failed > calls / 4);
  trial_destroy(t);
}

static void each_host_allocation_may_fail(void **state WEFT_UNUSED) {
  trial *t = trial_create(job, TYPES(&call_counter));
  uint64_t call = 0, calls, failed = 0;
  do {
    malloc_fail_at(++call);
    weft_status status = trial_run(t);
    calls = malloc_calls();
    failed += judge(status, "memory", call);
  } while (call <= calls);
  print_message("%d allocations: %d errors, the others right\n", (int)calls, (int)failed);
  assert_true(failed > calls / 4);
  trial_destroy(t);
}

static atomic_int loads;

static void count_loads(void *data WEFT_UNUSED, const weft_signal *signal) {
  loads += signal->kind == WEFT_SIGNAL_BEGIN && signal->activity == WEFT_LOADING;
}

static const weft_module_type load_counter = {
    .name = "load_counter", .kind = WEFT_SERVICE, .observe = count_loads};

static void assert_same_files(const char *a, const char *b) {
  weft_store *first, *second;
  char difference[WEFT_MESSAGE_SIZE];
  assert_ok(weft_store_open(a, &first));
  assert_ok(weft_store_open(b, &second));
  assert_ok(weft_store_compare(first, second, (weft_texts){0}, difference));
  assert_string_equal(difference, "");
  weft_store_close(first);
  weft_store_close(second);
}

/* Begins with the job's last allocation, since most of the early ones only set it up. */
static void fail_allocations_until_reloaded(trial *t) {
  loads = 0;
  malloc_fail_at(UINT64_MAX);
  assert_ok(trial_run(t));
  uint64_t call = malloc_calls();
  int batches = loads, reloaded = 0;
  for (; call > 0 && reloaded < 3; call--) {
    unlink("out.h5");
    unlink("out.h5.part");
    loads = 0;
    malloc_fail_at(call);
    weft_status status = trial_run(t);
    malloc_calls();
    if (status != WEFT_OK) continue;
    assert_same_files("out.h5", "whole.h5");
    reloaded += loads > batches;
  }
  assert_int_equal(reloaded, 3);
  unlink("out.h5");
}

static void the_file_sources_load_a_batch_again(void **state WEFT_UNUSED) {
  FILE *file = fopen("in.bin", "wb");
  for (uint32_t e = 0; e < 8; e++) {
    const uint32_t event[] = {1, e == 5 ? 9999 : 1200, 8, e, 7}; /* one is corrupt */
    assert_int_equal(fwrite(event, sizeof event, 1, file), 1);
  }
  fclose(file);
  trial *t =
      trial_create("options: {batch: 2, slots: 2, threads: 1, on_error: skip}\n"
                   "source: {type: raw_file, files: [in.bin]}\n"
                   "outputs: {out: {type: hdf5, file: out.h5, products: {raw: source.raw}}}\n"
                   "services: {loads: {type: load_counter}}\n",
                   TYPES(&load_counter));
  assert_ok(trial_run(t));
  assert_int_equal(rename("out.h5", "whole.h5"), 0);
  fail_allocations_until_reloaded(t);
  trial_set(t, "source", "{type: hdf5, files: [whole.h5]}");
  fail_allocations_until_reloaded(t);
  trial_destroy(t);
  unlink("in.bin");
  unlink("whole.h5");
}

static int enter_folder(void **state WEFT_UNUSED) {
  return !mkdtemp(folder) || chdir(folder);
}

static int leave_folder(void **state WEFT_UNUSED) {
  return chdir("/") || rmdir(folder);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_device_call_may_fail),
      cmocka_unit_test(each_host_allocation_may_fail),
      cmocka_unit_test(the_file_sources_load_a_batch_again),
  };
  return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
