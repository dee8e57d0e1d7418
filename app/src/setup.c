#include "setup.h"

#include "progress.h"

#include <stdio.h>
#include <string.h>
#include <weft/internal/basics.h>
#include <weft/internal/text.h>

static void write_log(void *data, weft_log_level level, const char *label, const char *text) {
  (void)data;
  bool loud = level >= WEFT_LOG_WARNING, labelled = label && label[0];
  flockfile(stderr);
  fputs(progress_eraser(), stderr);
  fprintf(stderr, "weft: %s%s", loud ? weft_log_level_name(level) : "", loud ? ": " : "");
  if (labelled) {
    weft_text_print(stderr, label);
    fputs(": ", stderr);
  }
  weft_text_print_lines(stderr, text);
  fputc('\n', stderr);
  funlockfile(stderr);
}

static weft_status choose_logger(const arguments *args, weft_logger *logger) {
  *logger = (weft_logger){.write = write_log, .level = WEFT_LOG_INFO};
  const char *name = option_text(args, "log-level");
  if (!name) return WEFT_OK;
  for (logger->level = WEFT_LOG_DEBUG; logger->level <= WEFT_LOG_ERROR; logger->level++)
    if (strcmp(name, weft_log_level_name(logger->level)) == 0) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG, "--log-level: '%s' is not one of debug|info|warning|error",
                   name);
}

static weft_status assign(weft_config *config, const char *assignment) {
  const char *equals = strchr(assignment, '=');
  if (!equals) return weft_fail(WEFT_ERROR_CONFIG, "--set: '%s' is not KEY=VALUE", assignment);
  char *key = strndup(assignment, (size_t)(equals - assignment));
  WEFT_TRY(weft_allocated(key));
  weft_status status = weft_config_set(config, key, equals + 1);
  free(key);
  return status;
}

static weft_status apply(weft_config *config, const given_option *given) {
  static const char *const shorthands[][2] = {
      {"backend", "options.backend"},       {"threads", "options.threads"},
      {"slots", "options.slots"},           {"batch", "options.batch"},
      {"max-events", "options.max_events"}, {"events", "options.events"},
  };
  if (strcmp(given->name, "set") == 0) return assign(config, given->value);
  for (size_t i = 0; i < WEFT_COUNT_OF(shorthands); i++)
    if (strcmp(given->name, shorthands[i][0]) == 0)
      return weft_config_set_text(config, shorthands[i][1], given->value);
  return WEFT_OK;
}

static const weft_extension *program_extension;

void setup_extend(const weft_extension *extension) {
  program_extension = extension;
}

weft_status setup_registry(setup *self) {
  WEFT_TRY(weft_registry_create(&self->registry));
  WEFT_TRY(weft_registry_add_builtins(self->registry));
  const weft_extension *more = program_extension;
  return more ? more->add_types(more->data, self->registry) : WEFT_OK;
}

weft_status setup_load(setup *self, const arguments *args) {
  WEFT_TRY(choose_logger(args, &self->options.logger));
  WEFT_TRY(setup_registry(self));
  WEFT_TRY(weft_config_load(args->operands[0], &self->config));
  for (int i = 0; i < args->option_count; i++) WEFT_TRY(apply(self->config, &args->options[i]));
  return WEFT_OK;
}

weft_status setup_show(const arguments *args,
                       weft_status (*show)(const arguments *args, const weft_job *job)) {
  setup self = {0};
  weft_status status = setup_load(&self, args);
  if (status == WEFT_OK)
    status = weft_job_create(self.registry, self.config, &self.options, &self.job);
  if (status == WEFT_OK) status = show(args, self.job);
  setup_clear(&self);
  return status;
}

void setup_clear(setup *self) {
  weft_job_destroy(self->job);
  weft_config_destroy(self->config);
  weft_registry_destroy(self->registry);
}
