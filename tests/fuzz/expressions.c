/* Takes each line of the input as one parameter of a `select`, over tables that others make. What
 * passes the check is planned and run too. */
#include "fuzz.h"

#include <string.h>
#include <weft/weft.h>

static const char job_text[] =
    "options: {backend: cpu, threads: 1, on_error: skip}\n"
    "source: {type: empty, events: 5}\n"
    "modules:\n"
    "  A:\n"
    "    type: select\n"
    "    for: i in range(event - 1)\n"
    "    columns: {n: i, pt: i * 1.5, eta: 1, phi: i, mass: 2, wave: range(i)}\n"
    "  P: {type: select, for: 'a, b in combinations(A, 2)'}\n"
    "  E: {type: define, columns: {x: event / 3}}\n"
    "  m: {type: select, for: a in A}\n"
    "outputs: {out: {type: discard, products: [m]}}\n";

static void check(char *text) {
  static const char *const keys[] = {"modules.m.columns.c", "modules.m.for", "modules.m.where",
                                     "modules.m.order_by"};
  static weft_registry *types;
  if (!types) {
    REQUIRE(weft_registry_create(&types) == WEFT_OK);
    REQUIRE(weft_registry_add_builtins(types) == WEFT_OK);
  }
  const bool ends_soon = !strstr(text, "range") && strlen(text) < 200;
  weft_config *config = NULL;
  weft_job *job = NULL;
  weft_status status = weft_config_parse("job.yaml", job_text, &config);
  REQUIRE(status == WEFT_OK);
  for (size_t k = 0; k < sizeof keys / sizeof *keys && text && status == WEFT_OK; k++)
    status = weft_config_set_text(config, keys[k], strsep(&text, "\n"));
  if (status == WEFT_OK) status = weft_job_create(types, config, NULL, &job);
  REQUIRE(status == WEFT_OK || status == WEFT_ERROR_CONFIG);
  if (job && ends_soon) {
    status = weft_job_run(job);
    REQUIRE(status == WEFT_OK || status == WEFT_ERROR_DATA);
  }
  weft_job_destroy(job);
  weft_config_destroy(config);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size);
  REQUIRE(text);
  check(text);
  free(text);
  return 0;
}
