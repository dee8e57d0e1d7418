/* A job is limited by whatever is busy for the largest share of the time that it has: a stage that
 * takes one batch at a time, the workers together, or the streams of all slots. */
#include "outcome.h"

#include <stdio.h>
#include <string.h>
#include <weft/internal/basics.h>

module_times module_times_of(const weft_report *report, const char *label) {
  module_times times = {0};
  double upload = 0, download = 0, selecting = 0;
  const struct {
    const char *name;
    double *value;
  } wanted[] = {{"host_seconds", &times.host},       {"read_seconds", &times.reading},
                {"spawned_seconds", &times.spawned}, {"device_seconds", &times.device},
                {"upload_seconds", &upload},         {"download_seconds", &download},
                {"select_seconds", &selecting}};
  for (uint32_t i = 0; i < report->figure_count; i++) {
    const weft_figure *figure = &report->figures[i];
    if (strcmp(figure->group, "modules") != 0 || strcmp(figure->label, label) != 0) continue;
    for (size_t w = 0; w < WEFT_COUNT_OF(wanted); w++)
      if (strcmp(figure->name, wanted[w].name) == 0) *wanted[w].value = figure->value;
  }
  times.copies = upload + download + selecting;
  return times;
}

/* The time of one resource, and who took the most of it. A null module is the link. */
typedef struct {
  const char *name;
  double available, used, most;
  const weft_module_view *module;
} resource;

static void charge(resource *self, const weft_module_view *module, double seconds) {
  self->used += seconds;
  if (seconds <= self->most) return;
  self->most = seconds;
  self->module = module;
}

static bottleneck describe(const resource *busiest) {
  const weft_module_view *module = busiest->module;
  bottleneck result = {.kind = !module                       ? "link"
                               : module->kind == WEFT_SOURCE ? "input"
                               : module->kind == WEFT_WRITER ? "output"
                                                             : "module"};
  char who[256];
  if (!module || module->kind == WEFT_SOURCE)
    snprintf(who, sizeof who, "the %s", result.kind);
  else
    snprintf(who, sizeof who, "%s '%s'", result.kind, module->label);
  snprintf(result.text, sizeof result.text, "%s, with %.0f%% of %s", who,
           100 * WEFT_MIN(busiest->most / busiest->available, 1), busiest->name);
  return result;
}

bottleneck bottleneck_of(const weft_job *job) {
  const weft_report *report = weft_job_report(job);
  const weft_outline *outline = weft_job_outline(job);
  resource serial = {"the time, one batch after another", report->seconds};
  resource workers = {"the workers' time", report->seconds * report->threads};
  resource streams = {"the slots' time on the device", report->seconds * report->working_slots};
  double copies = 0;
  for (uint32_t i = 0; i < outline->module_count; i++) {
    const weft_module_view *module = &outline->modules[i];
    module_times times = module_times_of(report, module->label);
    bool commits = module->kind == WEFT_ANALYZER || module->kind == WEFT_WRITER;
    charge(&serial, module, commits ? times.host - times.spawned : times.reading);
    charge(&workers, module, times.host);
    charge(&streams, module, times.device);
    copies += times.copies;
  }
  charge(&streams, NULL, copies);
  serial.used = serial.most; /* such stages overlap one another */
  if (workers.used <= report->seconds * report->slots && report->slots < report->threads)
    workers.available = report->seconds * report->slots;

  const resource *resources[] = {&serial, &workers, &streams}, *busiest = NULL;
  double highest = 0.25;
  for (size_t i = 0; i < WEFT_COUNT_OF(resources) && report->seconds > 0; i++) {
    if (resources[i]->used <= highest * resources[i]->available) continue;
    busiest = resources[i];
    highest = busiest->used / busiest->available;
  }
  return busiest
             ? describe(busiest)
             : (bottleneck){"none", "no one stage; the time went on starting, ending or waiting"};
}
