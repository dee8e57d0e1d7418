/* usage: test_hot_pixels PLUGIN BACKEND */
#include "hot_kernels.h"

#include <stdio.h>
#include <weft/harness.h>

enum { EVENTS = 3, DIGIS = 6, SKIPPED = 77 };

static weft_status check_counts(weft_harness *harness) {
  const pixel_digis digis = {.events = EVENTS,
                             .offsets = (uint32_t[]){0, 4, 4, DIGIS}, /* the second has none */
                             .module = (uint16_t[DIGIS]){0},
                             .row = (uint8_t[DIGIS]){0},
                             .col = (uint16_t[DIGIS]){0},
                             .adc = (uint8_t[]){99, 100, 101, 255, 0, 180}};
  const uint32_t expected[EVENTS] = {2, 0, 1};
  hot_counts counts;
  WEFT_TRY(weft_harness_set(harness, "threshold", "100"));
  WEFT_TRY(weft_harness_input(harness, "digis", pixel_digis, &digis));
  WEFT_TRY(weft_harness_run(harness, NULL));
  WEFT_TRY(weft_harness_output(harness, "counts", hot_counts, &counts));
  for (int e = 0; e < EVENTS; e++)
    if (counts.count[e] != expected[e])
      return weft_fail(WEFT_ERROR_DATA, "event %d has %u, not %u", e, counts.count[e], expected[e]);
  return WEFT_OK;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fprintf(stderr, "usage: %s PLUGIN BACKEND\n", argv[0]);
    return 2;
  }
  weft_registry *registry = NULL;
  weft_harness *harness = NULL;
  const weft_module_type *type = NULL;
  weft_status status = weft_registry_create(&registry);
  if (status == WEFT_OK) status = weft_registry_load(registry, argv[1]);
  if (status == WEFT_OK) status = weft_registry_find(registry, "hot_pixels", &type);
  if (status == WEFT_OK) status = weft_harness_create(type, argv[2], &harness);
  if (status == WEFT_OK) status = check_counts(harness);
  if (status != WEFT_OK) fprintf(stderr, "%s\n", weft_message());
  weft_harness_destroy(harness);
  weft_registry_destroy(registry);
  return status == WEFT_ERROR_UNAVAILABLE ? SKIPPED : status != WEFT_OK;
}
