#include "format.h"
#include "setup.h"

#include <string.h>
#include <weft/internal/basics.h>
#include <weft/internal/kinds.h>
#include <weft/internal/outline.h>

/* A product is copied once for all its consumers in one memory, so only the first edge counts. */
static bool is_copy(const weft_outline *outline, const weft_edge *edge) {
  for (const weft_edge *other = outline->edges; other != edge; other++)
    if (strcmp(other->product, edge->product) == 0 && strcmp(other->used_on, edge->used_on) == 0)
      return false;
  return strcmp(edge->made_on, edge->used_on) != 0;
}

static void print_modules(const weft_outline *outline) {
  int labels = 0, types = 0;
  for (uint32_t i = 0; i < outline->module_count; i++) {
    labels = WEFT_MAX(labels, (int)strlen(outline->modules[i].label));
    types = WEFT_MAX(types, (int)strlen(outline->modules[i].type));
  }
  puts("\nModules, in order:");
  for (uint32_t i = 0; i < outline->module_count; i++) {
    const weft_module_view *module = &outline->modules[i];
    format_line(stdout, "  %-*s  %-*s  %-10s  %s%s", labels, module->label, types, module->type,
                weft_kind_name(module->kind), module->on_device ? module->backend : "host",
                format_added_module(module));
  }
}

static void print_outline(const weft_report *report, const weft_outline *outline) {
  printf("Backend: %s\n", report->backend);
  print_modules(outline);
  puts("\nCopies:");
  bool any = false;
  for (uint32_t i = 0; i < outline->edge_count; i++) {
    const weft_edge *edge = &outline->edges[i];
    if (!is_copy(outline, edge)) continue;
    format_line(stdout, "  %s  %s -> %s", edge->product, edge->made_on, edge->used_on);
    any = true;
  }
  if (!any) puts("  none");
  if (outline->unused.count) puts("\nNot run, since no output or analyzer needs them:");
  for (uint32_t i = 0; i < outline->unused.count; i++)
    format_line(stdout, "  %s", outline->unused.items[i]);
  if (outline->remarks.count) puts("\nRemarks:");
  for (uint32_t i = 0; i < outline->remarks.count; i++)
    format_line(stdout, "  %s", outline->remarks.items[i]);
}

static json_t *outline_json(const weft_report *report, const weft_outline *outline) {
  json_t *modules = json_array(), *copies = json_array(), *unused = json_array(),
         *remarks = json_array();
  for (uint32_t i = 0; i < outline->module_count; i++) {
    const weft_module_view *module = &outline->modules[i];
    json_array_append_new(
        modules, json_pack("{so so ss ss sb}", "label", format_json_text(module->label), "type",
                           format_json_text(module->type), "kind", weft_kind_name(module->kind),
                           "backend", module->backend, "on_device", module->on_device));
  }
  for (uint32_t i = 0; i < outline->edge_count; i++) {
    const weft_edge *edge = &outline->edges[i];
    if (is_copy(outline, edge))
      json_array_append_new(copies,
                            json_pack("{so ss ss}", "product", format_json_text(edge->product),
                                      "from", edge->made_on, "to", edge->used_on));
  }
  for (uint32_t i = 0; i < outline->unused.count; i++)
    json_array_append_new(unused, format_json_text(outline->unused.items[i]));
  for (uint32_t i = 0; i < outline->remarks.count; i++)
    json_array_append_new(remarks, format_json_text(outline->remarks.items[i]));
  return json_pack("{ss so so so so so}", "backend", report->backend, "backend_reason",
                   format_json_text(report->backend_reason), "modules", modules, "copies", copies,
                   "unused", unused, "remarks", remarks);
}

static weft_status show(const arguments *args, const weft_job *job) {
  if (option_flag(args, "json"))
    return format_json(stdout, outline_json(weft_job_report(job), weft_job_outline(job)));
  print_outline(weft_job_report(job), weft_job_outline(job));
  return WEFT_OK;
}

static weft_status run(const arguments *args) {
  return setup_show(args, show);
}

const command check_command = {
    .name = "check",
    .operands = "CONFIG",
    .least = 1,
    .most = 1,
    .summary = "Checks a configuration, and prints what would run where, and the copies between.",
    .example = "weft check job.yaml --backend sim",
    .options = (const option[]){SETUP_OPTIONS, {"json", NULL, "write JSON"}, {0}},
    .run = run,
};
