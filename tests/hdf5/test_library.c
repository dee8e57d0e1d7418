/* HDF5 output through the C interface: several jobs in one process, and one after a failure. */
#include "support.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>
#include <weft/hdf5_lock.h>
#include <weft/internal/stored.h>
#include <weft/weft.h>

enum { EVENTS = 20000 };

static const char job_text[] =
    "options: {backend: cpu, threads: 2, batch: 100}\n"
    "source: {type: test_source, events: 20000}\n"
    "modules: {hits: {type: test_hits, input: source.read, modulo: 7}}\n"
    "outputs: {out: {type: hdf5, chunk_rows: 1024, commit_events: 1000, compression: none,\n"
    "                products: {hits: hits.hits}}}\n";

static weft_registry *registry;
static char folder[] = "hdf5-XXXXXX";

static weft_status run_job(const char *file, bool resume) {
  weft_config *config = NULL;
  weft_job *job = NULL;
  weft_status status = weft_config_parse("job", job_text, &config);
  if (status == WEFT_OK) status = weft_config_set_text(config, "outputs.out.file", file);
  if (status == WEFT_OK)
    status = weft_job_create(registry, config, &(weft_job_options){.resume = resume}, &job);
  if (status == WEFT_OK) status = weft_job_run(job);
  weft_job_destroy(job);
  weft_config_destroy(config);
  return status;
}

static void check_and_remove(const char *file) {
  weft_store *store;
  assert_ok(weft_store_open(file, &store));
  assert_int_equal(weft_store_view_of(store).events, EVENTS);
  weft_table hits;
  assert_ok(weft_store_rows(store, 0, 0, EVENTS, &hits));
  const uint64_t *values = hits.columns[0].values;
  for (uint32_t e = 0; e < EVENTS; e++) {
    assert_int_equal(hits.offsets[e + 1] - hits.offsets[e], (e + 1) % 7);
    for (uint32_t row = hits.offsets[e]; row < hits.offsets[e + 1]; row++)
      assert_int_equal(values[row], (e + 1) * 10000ull + row - hits.offsets[e]);
  }
  weft_store_close(store);
  assert_int_equal(unlink(file), 0);
}

static void *run_in_thread(void *file) {
  return run_job(file, false) == WEFT_OK ? file : NULL;
}

static void jobs_write_at_once(void **state) {
  (void)state;
  char files[][8] = {"a.h5", "b.h5", "c.h5"};
  pthread_t threads[3];
  for (int i = 0; i < 3; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, run_in_thread, files[i]), 0);
  for (int i = 0; i < 3; i++) {
    void *written;
    pthread_join(threads[i], &written);
    assert_non_null(written);
    check_and_remove(files[i]);
  }
}

static void a_job_waits_for_the_lock_that_a_program_holds(void **state) {
  (void)state;
  assert_ok(run_job("before.h5", false));
  weft_hdf5_lock();
  check_and_remove("before.h5"); /* which takes the lock again */
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, run_in_thread, "held.h5"), 0);
  usleep(300000);
  bool began = access("held.h5.part", F_OK) == 0 || access("held.h5", F_OK) == 0;
  weft_hdf5_unlock();
  pthread_join(thread, NULL);
  assert_false(began);
  check_and_remove("held.h5");
}

static void a_process_resumes_its_own_job_after_a_failed_write(void **state) {
  (void)state;
  struct rlimit before, limit;
  getrlimit(RLIMIT_FSIZE, &before);
  limit = (struct rlimit){400000, before.rlim_max};
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &limit);
  weft_status status = run_job("full.h5", false);
  setrlimit(RLIMIT_FSIZE, &before);
  assert_fails(status, WEFT_ERROR_IO, "cannot write full.h5.part: File too large");
  assert_ok(run_job("full.h5", true));
  check_and_remove("full.h5");
}

static int set_up(void **state) {
  (void)state;
  char plugin[4096];
  snprintf(plugin, sizeof plugin, "%s/lib/libweft_testmodules.so", getenv("WEFT_TEST_BUILD"));
  assert_ok(weft_registry_create(&registry));
  assert_ok(weft_registry_add_builtins(registry));
  assert_ok(weft_registry_load(registry, plugin));
  return mkdtemp(folder) ? chdir(folder) : -1;
}

/* This fails if a job has left a lock or a scratch file. */
static int tear_down(void **state) {
  (void)state;
  weft_registry_destroy(registry);
  return chdir("..") || rmdir(folder);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(jobs_write_at_once),
      cmocka_unit_test(a_job_waits_for_the_lock_that_a_program_holds),
      cmocka_unit_test(a_process_resumes_its_own_job_after_a_failed_write),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
