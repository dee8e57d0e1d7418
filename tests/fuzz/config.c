/* Reads the input as a configuration, and checks it as far as a job that is ready to run. */
#include "fuzz.h"

#include <string.h>
#include <weft/weft.h>

static weft_registry *registry(void) {
  static weft_registry *builtins;
  if (builtins) return builtins;
  REQUIRE(weft_registry_create(&builtins) == WEFT_OK);
  REQUIRE(weft_registry_add_builtins(builtins) == WEFT_OK);
  return builtins;
}

/* Creating a job looks for the files that it names and loads its plugins. scripts/fuzz runs this in
 * a folder that has the files of the seeds. */
static bool stays_in_folder(const char *text) {
  return !strpbrk(text, "/\\") && !strstr(text, "..") && !strstr(text, "plugins");
}

static void check(const char *text) {
  const weft_registry *types = registry();
  weft_config *config = NULL;
  weft_job *job = NULL;
  weft_status status = weft_config_parse("job.yaml", text, &config);
  if (status == WEFT_OK && stays_in_folder(text))
    status = weft_job_create(types, config, NULL, &job);
  REQUIRE(status == WEFT_OK || status == WEFT_ERROR_CONFIG || status == WEFT_ERROR_UNAVAILABLE);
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
