#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  test_values_port input;
} collector;

static weft_status collect(weft_context *ctx) {
  const collector *self = weft_self(ctx);
  trial *owner = weft_type_data(ctx);
  weft_events events = weft_events_of(ctx);
  test_values in;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  for (uint32_t e = 0; e < events.count; e++) {
    if (!events.passed[e]) continue;
    if (owner->count == TRIAL_EVENTS) return weft_fail(WEFT_ERROR_DATA, "too many events");
    owner->numbers[owner->count] = events.ids[e].event;
    owner->values[owner->count++] = in.value[e];
  }
  return WEFT_OK;
}

static const weft_field collect_fields[] = {
    WEFT_INPUT(collector, input, test_values, WEFT_PER_EVENT, "what to keep"), {0}};

static void write_log(void *data, weft_log_level level WEFT_UNUSED, const char *label,
                      const char *text) {
  trial *self = data;
  pthread_mutex_lock(&self->lock);
  size_t used = strlen(self->log);
  snprintf(self->log + used, sizeof self->log - used, "%s: %s\n", label ? label : "", text);
  pthread_mutex_unlock(&self->lock);
}

int trial_require_backend(void **state WEFT_UNUSED) {
  weft_backend_close(test_open_backend(NULL));
  return 0;
}

trial *trial_create(const char *yaml, const weft_module_type *const *types) {
  trial *self = malloc(sizeof *self);
  if (!self) abort();
  *self = (trial){.lock = PTHREAD_MUTEX_INITIALIZER,
                  .collect = {.name = "collect",
                              .kind = WEFT_WRITER,
                              .size = sizeof(collector),
                              .fields = collect_fields,
                              .data = self,
                              .host.consume = collect}};
  assert_ok(weft_registry_create(&self->registry));
  assert_ok(weft_registry_add_builtins(self->registry));
  assert_ok(weft_registry_load(self->registry, TEST_MODULES));
  assert_ok(weft_registry_add(self->registry, &self->collect));
  for (; types && *types; types++) assert_ok(weft_registry_add(self->registry, *types));
  assert_ok(yaml ? weft_config_parse("trial", yaml, &self->config)
                 : weft_config_create(&self->config));
  trial_set(self, "options.backend", "%s", test_backend_name());
  return self;
}

void trial_destroy(trial *self) {
  weft_job_destroy(self->job);
  weft_config_destroy(self->config);
  weft_registry_destroy(self->registry);
  free(self);
}

void trial_set(trial *self, const char *key, const char *format, ...) {
  char yaml[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(yaml, sizeof yaml, format, arguments);
  va_end(arguments);
  assert_ok(weft_config_set(self->config, key, yaml));
}

weft_status trial_check(trial *self) {
  weft_job_destroy(self->job);
  self->job = NULL;
  self->count = 0;
  self->log[0] = '\0';
  self->options.logger = (weft_logger){write_log, self, WEFT_LOG_INFO};
  self->options.force = true;
  return weft_job_create(self->registry, self->config, &self->options, &self->job);
}

weft_status trial_run(trial *self) {
  WEFT_TRY(trial_check(self));
  return weft_job_run(self->job);
}

void trial_assert_values(const trial *self, uint32_t count, uint64_t times, uint64_t plus) {
  assert_int_equal(self->count, count);
  for (uint32_t e = 0; e < count; e++) {
    assert_int_equal(self->numbers[e], e + 1);
    assert_int_equal(self->values[e], (e + 1) * times + plus);
  }
}

double trial_figure(const trial *self, const char *label, const char *name) {
  const weft_report *report = weft_job_report(self->job);
  for (uint32_t i = 0; i < report->figure_count; i++)
    if (strcmp(report->figures[i].label, label) == 0 && strcmp(report->figures[i].name, name) == 0)
      return report->figures[i].value;
  fail_msg("the report has no %s.%s", label, name);
  return 0;
}
