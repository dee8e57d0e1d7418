#include "outcome.h"
#include "progress.h"
#include "report_file.h"
#include "setup.h"
#include "shard.h"
#include "signals.h"

#include <string.h>
#include <unistd.h>
#include <weft/internal/basics.h>
#include <weft/internal/json_file.h>
#include <weft/internal/paths.h>

typedef struct {
  setup setup;
  char *report_path, *trace_path;
} run_state;

static weft_status read_options(const arguments *args, weft_job_options *options) {
  options->force = option_flag(args, "force");
  options->resume = option_flag(args, "resume");
  options->diagnose = option_flag(args, "diagnose");
  options->validate = option_text(args, "validate");
  if (options->force && options->resume)
    return weft_fail(WEFT_ERROR_CONFIG, "--force starts again and --resume goes on; give one");
  if (option_flag(args, "tolerance") && !options->validate)
    return weft_fail(WEFT_ERROR_CONFIG, "--tolerance needs --validate");
  WEFT_TRY(option_real(args, "tolerance", 0, 1, &options->tolerance));
  const char *shard = option_text(args, "shard");
  return shard ? shard_choose(shard, options) : WEFT_OK;
}

/* With `--shard auto` all ranks have one command line, so each adds its number to the name. */
static weft_status choose_path(const arguments *args, const char *name,
                               const weft_job_options *options, char **path) {
  const char *given = option_text(args, name), *shard = option_text(args, "shard");
  if (!given) return WEFT_OK;
  char numbered[PATH_MAX];
  if (shard && strcmp(shard, "auto") == 0) {
    WEFT_TRY(weft_shard_path(given, options->shard, options->shards, numbered));
    given = numbered;
  }
  WEFT_TRY(weft_allocated(*path = strdup(given)));
  weft_status status = weft_json_file_check(*path);
  if (status != WEFT_OK) {
    free(*path);
    *path = NULL;
  }
  return weft_explain(status, "--%s", name);
}

static weft_status add_services(const arguments *args, run_state *self) {
  weft_config *config = self->setup.config;
  WEFT_TRY(weft_config_set_text(config, "services._timing.type", "timing"));
  if (option_flag(args, "nvtx"))
    WEFT_TRY(weft_config_set_text(config, "services._nvtx.type", "nvtx"));
  if (self->trace_path) {
    WEFT_TRY(weft_config_set_text(config, "services._trace.type", "trace"));
    WEFT_TRY(weft_config_set_text(config, "services._trace.file", self->trace_path));
  }
  if (self->report_path)
    WEFT_TRY(report_file_prepare(self->report_path, self->setup.registry, config));
  if (!progress_can_show() || self->setup.options.logger.level > WEFT_LOG_INFO) return WEFT_OK;
  WEFT_TRY(weft_registry_add(self->setup.registry, &progress_type));
  return weft_config_set_text(config, "services._progress.type", "progress");
}

static weft_status prepare(const arguments *args, run_state *self) {
  setup *made = &self->setup;
  WEFT_TRY(read_options(args, &made->options));
  WEFT_TRY(choose_path(args, "report", &made->options, &self->report_path));
  WEFT_TRY(choose_path(args, "trace", &made->options, &self->trace_path));
  WEFT_TRY(setup_load(made, args));
  WEFT_TRY(add_services(args, self));
  return weft_job_create(made->registry, made->config, &made->options, &made->job);
}

/* Says all there is to say, and returns the exit status. */
static int conclude(const arguments *args, run_state *self, const weft_job *job,
                    const weft_error *error) {
  fputs(progress_eraser(), stderr);
  bool began = job && (error->status == WEFT_OK || weft_job_report(job)->events_read > 0);
  if (began && self->setup.options.logger.level <= WEFT_LOG_INFO) summary_print(job);
  int exit_status = command_exit_status(weft_error_raise(error));
  if (job) advice_print(args, job, error->status);
  int report_status =
      self->report_path ? command_exit_status(report_file_write(self->report_path, job, error)) : 0;
  if (signals_caught()) return 128 + signals_caught();
  return exit_status ? exit_status : report_status;
}

static weft_status run(const arguments *args) {
  signals_catch();
  run_state self = {0};
  weft_error error = {0};
  weft_error_keep(&error, prepare(args, &self));
  weft_job *job = error.status == WEFT_OK ? self.setup.job : NULL;
  signals_stop_job(job);
  if (job) weft_error_keep(&error, weft_job_run(job));
  signals_stop_job(NULL);

  int exit_status = conclude(args, &self, job, &error);
  /* Something is still running, and exit handlers could wait for it. */
  if (error.status == WEFT_ERROR_TIMEOUT) _exit(exit_status);
  setup_clear(&self.setup);
  free(self.report_path);
  free(self.trace_path);
  command_conclude(signals_caught() ? 128 + signals_caught() : exit_status);
  return WEFT_OK;
}

const command run_command = {
    .name = "run",
    .operands = "CONFIG",
    .least = 1,
    .most = 1,
    .summary = "Runs the job that a YAML file describes.",
    .details = "Exit status: 0 done, 1 failed, 2 bad usage or configuration, 128 + a signal.",
    .example = "weft run job.yaml --set modules.busy.min=5 --report report.json",
    .options =
        (const option[]){
            SETUP_OPTIONS,
            {"force", NULL, "replace outputs that exist"},
            {"resume", NULL, "go on after the outputs' last commit"},
            {"shard", "I/N", "do part I, from 0, of N; `auto` asks Slurm or MPI"},
            {"report", "FILE", "write counts, times and sizes as JSON"},
            {"trace", "FILE", "write a timeline for Perfetto"},
            {"nvtx", NULL, "show modules and batches in Nsight"},
            {"validate", "BACKEND", "run each device module there too, and compare"},
            {"tolerance", "X", "of that comparison for floating-point columns, relative"},
            {"diagnose", NULL, "one event at a time, waiting after each module; writes no output"},
            {0},
        },
    .run = run,
};
