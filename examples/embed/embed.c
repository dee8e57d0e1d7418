/* Runs a job inside a program: finds the event of a raw file that has the most digis. */
#include <inttypes.h>
#include <stdio.h>
#include <weft/pixel.h>
#include <weft/weft.h>

/* The program's own data, which its module fills in. */
typedef struct {
  uint64_t digis;
  uint32_t most;
  weft_event_id busiest;
} findings;

typedef struct {
  pixel_digis_port digis;
} tally;

static const weft_field tally_fields[] = {
    WEFT_INPUT(tally, digis, pixel_digis, WEFT_ROWS, "what is counted"),
    {0},
};

/* An analyzer gets its events in order and one at a time, so this needs no lock. */
static weft_status tally_event(weft_context *ctx) {
  const tally *self = weft_self(ctx);
  findings *found = weft_type_data(ctx);
  pixel_digis digis;
  WEFT_TRY(weft_get(ctx, self->digis, &digis));
  const uint32_t rows = weft_rows(digis);
  found->digis += rows;
  if (rows > found->most) {
    found->most = rows;
    found->busiest = weft_events_of(ctx).ids[0];
  }
  return WEFT_OK;
}

static weft_status announce_run(weft_context *ctx) {
  weft_log(ctx, WEFT_LOG_INFO, "run %" PRIu32 " begins", weft_run_of(ctx));
  return WEFT_OK;
}

static void print_message(void *file, weft_log_level level, const char *label, const char *text) {
  fprintf(file, "[%s] %s: %s\n", weft_log_level_name(level), label, text);
}

typedef struct {
  const char *raw, *cabling, *backend;
} request;

/* What a user typed goes in as text, so that none of it is read as YAML. */
static weft_status configure(weft_config *config, request asked) {
  WEFT_TRY(weft_config_set_text(config, "options.backend", asked.backend));
  WEFT_TRY(weft_config_set(config, "source.type", "raw_file"));
  WEFT_TRY(weft_config_set_text(config, "source.files", asked.raw));
  WEFT_TRY(weft_config_set(config, "conditions.cabling.type", "pixel_cabling"));
  WEFT_TRY(weft_config_set_text(config, "conditions.cabling.file", asked.cabling));
  WEFT_TRY(weft_config_set(config, "modules.unpack",
                           "{type: pixel_unpack, raw: source.raw, cabling: cabling}"));
  return weft_config_set(config, "modules.count", "{type: tally, digis: unpack.digis}");
}

static void print_findings(const weft_report *report, const findings *found) {
  printf("%" PRIu64 " digis in %" PRIu64 " events, on %s\n", found->digis, report->events_read,
         report->backend);
  if (found->most)
    printf("the most are %" PRIu32 ", in event %" PRIu64 "\n", found->most, found->busiest.event);
}

static weft_status run(request asked) {
  findings found = {0};
  const weft_module_type tally_type = {.name = "tally",
                                       .kind = WEFT_ANALYZER,
                                       .size = sizeof(tally),
                                       .fields = tally_fields,
                                       .data = &found,
                                       .begin_run = announce_run,
                                       .host.each_event = tally_event};
  const weft_job_options options = {.logger = {print_message, stderr, WEFT_LOG_INFO}};
  weft_registry *registry = NULL;
  weft_config *config = NULL;
  weft_job *job = NULL;

  weft_status status = weft_registry_create(&registry);
  if (status == WEFT_OK) status = weft_registry_add_builtins(registry);
  if (status == WEFT_OK) status = weft_registry_add(registry, &tally_type);
  if (status == WEFT_OK) status = weft_config_create(&config);
  if (status == WEFT_OK) status = configure(config, asked);
  if (status == WEFT_OK) status = weft_job_create(registry, config, &options, &job);
  if (status == WEFT_OK) status = weft_job_run(job);
  if (status == WEFT_OK)
    print_findings(weft_job_report(job), &found);
  else
    fprintf(stderr, "%s: %s\n", weft_status_name(status), weft_message());

  weft_job_destroy(job);
  weft_config_destroy(config);
  weft_registry_destroy(registry);
  return status;
}

int main(int argc, char **argv) {
  if (argc != 3 && argc != 4) {
    fprintf(stderr, "usage: %s RAW_FILE CABLING_MAP [BACKEND]\n", argv[0]);
    return 2;
  }
  return run((request){argv[1], argv[2], argc == 4 ? argv[3] : "auto"}) != WEFT_OK;
}
