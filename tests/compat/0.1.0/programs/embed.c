/* Runs a job inside a program, and then one module in the harness. */
#include "../plugin/tables.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/harness.h>
#include <weft/pixel.h>
#include <weft/raw.h>
#include <weft/weft.h>

static void must(weft_status status) {
  if (status == WEFT_OK) return;
  fprintf(stderr, "%s (%s): %s\n", weft_status_name(status), weft_status_text(status),
          weft_message());
  exit(1);
}

typedef struct {
  raw_fragments_port raw;
  pixel_clusters_port clusters;
  const char *file;
  weft_texts files;
} totals;

static weft_status add_event(weft_context *ctx) {
  const totals *self = weft_self(ctx);
  uint64_t *sums = weft_type_data(ctx);
  raw_fragments raw;
  pixel_clusters clusters;
  WEFT_TRY(weft_get(ctx, self->raw, &raw));
  WEFT_TRY(weft_get(ctx, self->clusters, &clusters));
  for (uint32_t row = 0; row < weft_rows(raw); row++) sums[0] += raw.words.length[row];
  for (uint32_t row = 0; row < weft_rows(clusters); row++) sums[1] += clusters.charge[row];
  return WEFT_OK;
}

static weft_status say_files(weft_context *ctx) {
  const totals *self = weft_self(ctx);
  weft_log(ctx, WEFT_LOG_INFO, "%s and %" PRIu32 " more", self->file, self->files.count);
  return WEFT_OK;
}

static void print_message(void *to, weft_log_level level, const char *label, const char *text) {
  if (strcmp(label, "mine") == 0)
    fprintf(to, "%s %s: %s\n", weft_log_level_name(level), label, text);
}

static void run_job(weft_registry *registry) {
  static const weft_field fields[] = {
      WEFT_INPUT(totals, raw, raw_fragments, WEFT_ROWS, "whose words are counted"),
      WEFT_INPUT(totals, clusters, pixel_clusters, WEFT_ROWS, "whose charge is summed"),
      WEFT_FILE(totals, file, "any file"),
      WEFT_FILES(totals, files, "any files"),
      {0},
  };
  static uint64_t sums[2];
  static const weft_module_type type = {.name = "count",
                                        .kind = WEFT_ANALYZER,
                                        .size = sizeof(totals),
                                        .fields = fields,
                                        .data = sums,
                                        .end_run = say_files,
                                        .host.each_event = add_event};
  must(weft_registry_add(registry, &type));
  weft_config *config;
  must(weft_config_load("pixel.yaml", &config));
  must(weft_config_set(config, "plugins", "null"));
  must(weft_config_set(config, "outputs", "null"));
  must(weft_config_set(config, "options.backend", "sim"));
  must(weft_config_set(config, "modules.mine",
                       "{type: count, raw: source.raw, clusters: cluster, files: data/*.bin}"));
  must(weft_config_set_text(config, "modules.mine.file", "pixel.yaml"));

  const weft_job_options options = {
      {print_message, stdout, WEFT_LOG_INFO}, false, false, 1, 2, 0, "cpu", 0.0, false};
  weft_job *job;
  must(weft_job_create(registry, config, &options, &job));
  weft_config_destroy(config);
  must(weft_job_run(job));
  const weft_report report = *weft_job_report(job);
  printf("%" PRIu64 " events on %s: %" PRIu64 " words, %" PRIu64 " electrons\n", report.events_read,
         report.backend, sums[0], sums[1]);
  weft_job_destroy(job);
}

static void keep_a_mistake(const weft_registry *registry) {
  weft_config *config;
  weft_job *job = NULL;
  weft_error error = {WEFT_OK, ""};
  must(weft_config_parse("text", "source: {type: empty, evnets: 3}", &config));
  weft_error_keep(&error, weft_explain(weft_job_create(registry, config, NULL, &job), "as meant"));
  weft_status status = weft_error_raise(&error);
  printf("%s is %d, %.8s\n", weft_status_name(status), (int)status, weft_message());
  weft_job_destroy(job);
  weft_config_destroy(config);
}

static void use_harness(const weft_registry *registry) {
  const weft_module_type *type;
  must(weft_registry_find(registry, "histogram", &type));
  weft_harness *harness;
  must(weft_harness_create(type, "sim", &harness));
  must(weft_harness_set(harness, "count", "3"));
  static const weft_event_id ids[] = {{1, 1, 5}, {1, 2, 9}};
  static const uint32_t offsets[] = {0, 1, 4};
  static const double values[] = {1, 9, 10, 23};
  weft_harness_events(harness, 2, ids);
  must(weft_harness_input(harness, "energies", energies, &(energies){2, 4, offsets, values}));
  must(weft_harness_run(harness, NULL));
  counts bins;
  must(weft_harness_output(harness, "bins", counts, &bins));
  for (uint32_t bin = 0; bin < weft_rows(bins); bin++)
    printf("bin: %" PRIu64 "\n", bins.count[bin]);
  weft_harness_destroy(harness);
}

int main(void) {
  weft_registry *registry;
  must(weft_registry_create(&registry));
  must(weft_registry_add_builtins(registry));
  must(weft_registry_load(registry, "build/libfrozen.so"));
  if (!weft_registry_at(registry, 0) || !weft_version()[0]) return 1;
  run_job(registry);
  keep_a_mistake(registry);
  use_harness(registry);
  weft_registry_destroy(registry);
  return 0;
}
