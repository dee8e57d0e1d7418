#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

static weft_registry *registry;
static void *blocks[256];
static size_t block_count;
static const char *form_name, *batch_size;

int fixture_set_up(void **state) {
  (void)state;
  weft_backend_close(test_open_backend(NULL));
  assert_ok(weft_registry_create(&registry));
  assert_ok(weft_registry_add_builtins(registry));
  return 0;
}

int fixture_tear_down(void **state) {
  weft_registry_destroy(registry);
  return fixture_free_all(state);
}

weft_registry *fixture_registry(void) {
  return registry;
}

static void *adopt(void *block) {
  if (!block || block_count == sizeof blocks / sizeof *blocks) abort();
  return blocks[block_count++] = block;
}

void *fixture_memory(size_t bytes) {
  return adopt(calloc(bytes ? bytes : 1, 1));
}

int fixture_free_all(void **state) {
  (void)state;
  while (block_count) free(blocks[--block_count]);
  return 0;
}

pixel_bytes fixture_cabling(void) {
  pixel_bytes file;
  assert_ok(pixel_make_cabling(&file));
  adopt(file.data);
  return file;
}

pixel_bytes fixture_gains(void) {
  pixel_bytes file;
  assert_ok(pixel_make_gains(1, &file));
  adopt(file.data);
  return file;
}

const char *fixture_file(pixel_bytes bytes) {
  static FILE *file;
  static char path[32];
  if (file) fclose(file);
  if (!(file = tmpfile())) abort();
  assert_int_equal(fwrite(bytes.data, 1, bytes.size, file), bytes.size);
  assert_int_equal(fflush(file), 0);
  snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
  return path;
}

weft_harness *fixture_form(const char *type, uint32_t form) {
  static const char *const forms[] = {"device kernels", "portable", "avx2", "best"};
  static weft_module_type copy;
  const weft_module_type *found;
  weft_harness *harness;
  if (form >= (on_backend("cpu") ? 4 : 1)) return NULL;
  assert_ok(weft_registry_find(registry, type, &found));
  copy = *found;
  form_name = forms[form];
  if (form == 0) copy.host = (weft_implementation){0};
  assert_ok(weft_harness_create(&copy, test_backend_name(), &harness));
  if (form > 0) assert_ok(weft_harness_set(harness, "options.tuning", form_name));
  assert_ok(weft_harness_set(harness, "options.threads", "2"));
  return harness;
}

void fixture_run(weft_harness *harness, void (*check)(weft_harness *harness, const void *expected),
                 const void *expected) {
  static const char *const sizes[] = {"1", "7", "4096"};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    batch_size = sizes[i];
    assert_ok(weft_harness_set(harness, "options.batch", batch_size));
    assert_ok(weft_harness_run(harness, NULL));
    check(harness, expected);
  }
}

void fixture_compare(const char *name, const void *got, const void *expected, size_t rows,
                     size_t size) {
  if (rows == 0 || memcmp(got, expected, rows * size) == 0) return;
  size_t byte = 0;
  while (((const char *)got)[byte] == ((const char *)expected)[byte]) byte++;
  fail_msg("%s differs first in row %zu (%s, batch %s)", name, byte / size, form_name, batch_size);
}
