#include "format.h"
#include "outcome.h"

#include <string.h>
#include <weft/internal/basics.h>

static const char *plural(uint32_t count) {
  return count == 1 ? "" : "s";
}

static void print_modules(const weft_report *report, const weft_outline *outline) {
  int width = 10;
  for (uint32_t i = 0; i < outline->module_count; i++)
    width = WEFT_MAX(width, (int)strlen(outline->modules[i].label));
  bool has_heading = false;
  for (uint32_t i = 0; i < outline->module_count; i++) {
    const weft_module_view *module = &outline->modules[i];
    module_times times = module_times_of(report, module->label);
    if (times.host == 0) continue;
    if (!has_heading)
      fprintf(stderr, "%-*s  %-7s %9s %9s %9s\n", width + 2, "Seconds", "on", "host", "device",
              "copies");
    has_heading = true;
    format_line(stderr, "  %-*s  %-7s %9.3f %9.3f %9.3f%s", width, module->label, module->backend,
                times.host, times.device, times.copies, format_added_module(module));
  }
}

/* A path's figures are what reached and passed each step, and then what passed it. */
static void print_paths(const weft_report *report) {
  const char *path = NULL;
  for (const weft_figure *it = report->figures; it < report->figures + report->figure_count; it++) {
    const char *dot = strrchr(it->name, '.');
    if (strcmp(it->group, "paths") != 0 || !dot || strcmp(dot, ".reached") != 0) continue;
    if (!path) fprintf(stderr, "%-40s %15s %15s\n", "Paths", "reached", "passed");
    const bool is_new = !path || strcmp(path, it->label) != 0;
    format_line(stderr, "  %-18s %-19.*s %15s %15s", is_new ? it->label : "", (int)(dot - it->name),
                it->name, format_count(it[0].value).text, format_count(it[1].value).text);
    path = it->label;
  }
}

void summary_print(const weft_job *job) {
  const weft_report *report = weft_job_report(job);
  fprintf(stderr, "Events        %s read, %s written, %s rejected, %s failed\n",
          format_count(report->events_read).text, format_count(report->events_written).text,
          format_count(report->events_rejected).text, format_count(report->events_failed).text);
  fprintf(stderr, "Rate          %s events/s over %.3f s\n",
          format_count(report->seconds > 0 ? report->events_read / report->seconds : 0).text,
          report->seconds);
  fprintf(stderr, "Backend       %s: %u device%s, %u thread%s, %u slot%s, batches of up to %u\n",
          report->backend, report->devices, plural(report->devices), report->threads,
          plural(report->threads), report->slots, plural(report->slots), report->batch);
  fprintf(stderr, "Copied        %s to the device, %s to the host\n",
          format_bytes(report->bytes_to_device).text, format_bytes(report->bytes_to_host).text);
  if (strcmp(report->backend, "cpu") == 0 && report->bytes_to_device + report->bytes_to_host == 0)
    fprintf(stderr, "Peak memory   %s\n",
            format_bytes(report->peak_device_bytes + report->peak_host_bytes).text);
  else
    fprintf(stderr, "Peak memory   %s on the device, %s on the host\n",
            format_bytes(report->peak_device_bytes).text,
            format_bytes(report->peak_host_bytes).text);
  print_paths(report);
  print_modules(report, weft_job_outline(job));
  format_line(stderr, "Limited by    %s", bottleneck_of(job).text);
}
