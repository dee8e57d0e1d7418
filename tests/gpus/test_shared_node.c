#include <weft/internal/claim.h>
#include <weft/weft.h>

#include "../backends/rig.h"
#include "fake_node.h"

enum { SMALL = 1000, LARGE = 8 << 20 };

static void a_whole_backend_has_the_gpus_that_work(void **state WEFT_UNUSED) {
  node = (fake_node){.taken = 0x1, .too_old = 0x4};
  weft_backend *backend;
  assert_ok(weft_backend_open("cuda", NULL, &backend));
  assert_int_equal(weft_backend_device_count(backend), 2);
  new_block(weft_pinned_allocator(backend), SMALL);
  weft_backend_close(backend);
}

static void only_the_claimed_gpu_gets_a_context(void **state WEFT_UNUSED) {
  node = (fake_node){.taken = 0x2};
  weft_backend *backend;
  assert_ok(weft_backend_open_unclaimed("cuda", NULL, &backend));
  assert_int_equal(weft_backend_device_count(backend), 4);
  assert_fails(weft_device_claim(weft_backend_device(backend, 1)), WEFT_ERROR_UNAVAILABLE, "GPU 1");
  weft_device *own = weft_backend_device(backend, 2);
  assert_ok(weft_device_claim(own));
  new_block(weft_device_allocator(own), SMALL);
  node.current = 0; /* as in a new thread */
  new_block(weft_pinned_allocator(backend), SMALL);
  new_block(weft_pinned_allocator(backend), LARGE);
  node.current = 0;
  weft_backend_close(backend);
  assert_int_equal(node.contexts, 0x4);
}

static void memory_is_freed_the_way_it_was_pinned(void **state WEFT_UNUSED) {
  for (int can_register = 0; can_register <= 1; can_register++) {
    node = (fake_node){.cannot_register = !can_register};
    weft_backend *backend;
    assert_ok(weft_backend_open("cuda", NULL, &backend));
    new_block(weft_pinned_allocator(backend), SMALL);
    new_block(weft_pinned_allocator(backend), LARGE);
    assert_int_equal(node.registered, can_register);
    assert_int_equal(node.allocated, 2 - can_register);
    weft_backend_close(backend);
    assert_int_equal(node.registered, 0);
    assert_int_equal(node.allocated, 0);
  }
}

static weft_status take_memory(weft_context *ctx) {
  char *memory;
  return weft_host_scratch(ctx, SMALL, &memory);
}

static const weft_module_type early_type = {
    .name = "early", .kind = WEFT_SERVICE, .create = take_memory};

/* Sets up a shard with one key changed, and gives its backend. */
static weft_status set_up(uint32_t rank, const char *key, const char *value, const char **backend) {
  weft_registry *registry;
  weft_config *config;
  assert_ok(weft_registry_create(&registry));
  assert_ok(weft_registry_add_builtins(registry));
  assert_ok(weft_registry_add(registry, &early_type));
  assert_ok(weft_config_parse("job", "source: {type: empty, events: 9}", &config));
  assert_ok(weft_config_set(config, key, value));
  weft_job *job;
  weft_job_options options = {.shard = rank, .shards = 8, .local_rank = rank};
  weft_status status = weft_job_create(registry, config, &options, &job);
  *backend = job && strcmp(weft_job_report(job)->backend, "cuda") == 0 ? "cuda" : "cpu";
  weft_job_destroy(job);
  weft_config_destroy(config);
  weft_registry_destroy(registry);
  return status;
}

static void a_shard_opens_only_its_own_gpu(void **state WEFT_UNUSED) {
  static const struct {
    fake_node node;
    uint32_t rank;
    const char *key, *value;
    unsigned opened;
  } cases[] = {
      {{0}, 0, "options.backend", "auto", 0x1},
      {{0}, 6, "options.backend", "cuda", 0x4},
      {{.taken = 0x9}, 3, "options.backend", "auto", 0x2},
      {{.too_old = 0x1}, 1, "options.backend", "auto", 0x4},
      {{0}, 1, "services.s", "{type: device_setup, devices: [2, 3]}", 0x8},
      {{0}, 2, "services.s", "{type: early}", 0x4},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    node = cases[i].node;
    const char *backend;
    assert_ok(set_up(cases[i].rank, cases[i].key, cases[i].value, &backend));
    assert_string_equal(backend, "cuda");
    assert_int_equal(node.contexts, cases[i].opened);
  }
}

static void a_shard_with_no_free_gpu_falls_back_only_on_auto(void **state WEFT_UNUSED) {
  node = (fake_node){.taken = 0xF};
  const char *backend;
  assert_ok(set_up(4, "options.backend", "auto", &backend));
  assert_string_equal(backend, "cpu");
  assert_fails(set_up(4, "options.backend", "cuda", &backend), WEFT_ERROR_UNAVAILABLE,
               "no usable GPU");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_whole_backend_has_the_gpus_that_work),
      cmocka_unit_test(only_the_claimed_gpu_gets_a_context),
      cmocka_unit_test(memory_is_freed_the_way_it_was_pinned),
      cmocka_unit_test(a_shard_opens_only_its_own_gpu),
      cmocka_unit_test(a_shard_with_no_free_gpu_falls_back_only_on_auto),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
