#include "setup.h"

#include <stdio.h>
#include <string.h>
#include <weft/internal/basics.h>
#include <weft/internal/outline.h>
#include <weft/internal/text.h>

/* Within a quoted label, where Graphviz gives a meaning to backslashes and to entities. */
static weft_status print_text(const char *text) {
  char *valid = weft_text_as_utf8(text);
  WEFT_TRY(weft_allocated(valid));
  for (const char *c = valid; *c; c++) {
    if (*c == '"' || *c == '\\') putchar('\\');
    size_t control = weft_text_control_length(c);
    if (control) c += control - 1;
    putchar(control ? ' ' : *c);
    if (*c == '&') fputs("amp;", stdout);
  }
  free(valid);
  return WEFT_OK;
}

static weft_status print_module(uint32_t index, const weft_module_view *module) {
  static const char *const shapes[] = {
      [WEFT_PRODUCER] = "box",    [WEFT_FILTER] = "hexagon",  [WEFT_ANALYZER] = "box3d",
      [WEFT_WRITER] = "cylinder", [WEFT_CONDITIONS] = "note", [WEFT_SUMMARY] = "tab",
      [WEFT_SOURCE] = "cylinder",
  };
  if (module->kind == WEFT_SERVICE) return WEFT_OK;
  printf("  m%u [shape=%s, fillcolor=\"%s\", label=\"", index, shapes[module->kind],
         module->on_device ? "#cdeccd" : "#eeeeee");
  WEFT_TRY(print_text(module->label));
  fputs("\\n", stdout);
  WEFT_TRY(print_text(module->type));
  printf("\\n%s\"];\n", module->on_device ? module->backend : "host");
  return WEFT_OK;
}

static weft_status print_edge(const weft_edge *edge) {
  printf("  m%u -> m%u [label=\" ", edge->from, edge->to);
  const char *dot = strchr(edge->product, '.');
  WEFT_TRY(print_text(edge->use == WEFT_EDGE_REQUIRE ? "require"
                      : edge->use == WEFT_EDGE_VETO  ? "veto"
                      : dot                          ? dot + 1
                                                     : edge->product));
  bool copied = strcmp(edge->made_on, edge->used_on) != 0;
  if (copied) printf("\\n copy to %s", edge->used_on);
  printf(" \"%s%s];\n", copied ? ", color=\"#c0392b\", penwidth=2" : "",
         edge->use == WEFT_EDGE_INPUT ? "" : ", style=dashed");
  return WEFT_OK;
}

static weft_status show(const arguments *args, const weft_job *job) {
  (void)args;
  const weft_outline *outline = weft_job_outline(job);
  puts("digraph job {\n"
       "  node [style=filled, fontname=Helvetica, fontsize=11];\n"
       "  edge [fontname=Helvetica, fontsize=9];");
  for (uint32_t i = 0; i < outline->module_count; i++)
    WEFT_TRY(print_module(i, &outline->modules[i]));
  for (uint32_t i = 0; i < outline->edge_count; i++) WEFT_TRY(print_edge(&outline->edges[i]));
  puts("}");
  return WEFT_OK;
}

static weft_status run(const arguments *args) {
  return setup_show(args, show);
}

const command graph_command = {
    .name = "graph",
    .operands = "CONFIG",
    .least = 1,
    .most = 1,
    .summary = "Prints what `check` does as a Graphviz graph.",
    .details = "Device modules are green, copies red, and filters' decisions dashed.",
    .example = "weft graph job.yaml | dot -Tsvg -o job.svg",
    .options = (const option[]){SETUP_OPTIONS, {0}},
    .run = run,
};
