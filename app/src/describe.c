#include "declarations.h"
#include "format.h"
#include "setup.h"

#include <stdlib.h>
#include <string.h>
#include <weft/internal/basics.h>
#include <weft/internal/kinds.h>

/* Empty if there is none. */
static const char *text_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static void print_columns(const json_t *field) {
  const json_t *columns = json_object_get(field, "columns");
  for (size_t i = 0; i < json_array_size(columns); i++) {
    const json_t *column = json_array_get(columns, i);
    const char *unit = text_at(column, "unit");
    const json_t *bytes = json_object_get(column, "bytes"),
                 *shape = json_object_get(column, "shape");
    const char *target = text_at(column, "row_of");
    printf("        %-16s %s%s%s", text_at(column, "name"),
           json_is_true(json_object_get(column, "list")) ? "list of " : "",
           target[0] ? "row of " : text_at(column, "type"), target);
    if (bytes) printf("(%d)", (int)json_integer_value(bytes));
    for (size_t d = 0; d < json_array_size(shape); d++)
      printf("[%d]", (int)json_integer_value(json_array_get(shape, d)));
    printf("%s%s\n", unit[0] ? ", in " : "", unit);
  }
}

/* JSON has an infinity as a text. */
static double number_of(const json_t *value) {
  return json_is_string(value) ? strtod(json_string_value(value), NULL) : json_number_value(value);
}

static void print_axis(const json_t *axis) {
  const char *label = text_at(axis, "label"), *unit = text_at(axis, "unit");
  const json_t *edges = json_object_get(axis, "edges");
  size_t bins = (size_t)json_integer_value(json_object_get(axis, "bins"));
  printf("        %-16s %zu ", label[0] ? label : "axis", bins);
  if (json_object_get(axis, "categories"))
    printf("categories");
  else
    printf("bins from %.10g to %.10g",
           number_of(edges ? json_array_get(edges, 0) : json_object_get(axis, "low")),
           number_of(edges ? json_array_get(edges, bins) : json_object_get(axis, "high")));
  printf("%s%s\n", unit[0] ? ", in " : "", unit);
}

static void print_field(const json_t *field) {
  const json_t *min = json_object_get(field, "min"), *max = json_object_get(field, "max");
  const json_t *required = json_object_get(field, "required");
  printf("  %s: %s", text_at(field, "name"),
         text_at(field, text_at(field, "choices")[0] ? "choices" : "type"));
  if (text_at(field, "extent")[0]) printf(", %s", text_at(field, "extent"));
  if (min) printf(", from %.15g", json_real_value(min));
  if (max) printf("%s to %.15g", min ? "" : ", up", json_real_value(max));
  if (text_at(field, "default")[0])
    printf(", default %s", text_at(field, "default"));
  else if (required)
    printf(", %s", json_is_true(required) ? "required" : "optional");
  printf("\n      %s\n", text_at(field, "help"));
  print_columns(field);
  const json_t *axes = json_object_get(field, "axes");
  for (size_t a = 0; a < json_array_size(axes); a++) print_axis(json_array_get(axes, a));
}

static void print_type(const json_t *type) {
  static const char *const groups[][2] = {{"parameters", "Parameters"},
                                          {"inputs", "Inputs"},
                                          {"outputs", "Outputs"},
                                          {"accumulators", "Accumulators"}};
  printf("%s: %s\n\nKind: %s, listed under '%s'\nRuns on:", text_at(type, "name"),
         text_at(type, "help"), text_at(type, "kind"), text_at(type, "section"));
  const json_t *places = json_object_get(type, "runs_on");
  for (size_t i = 0; i < json_array_size(places); i++)
    printf("%s %s", i ? "," : "", json_string_value(json_array_get(places, i)));
  putchar('\n');
  for (size_t g = 0; g < WEFT_COUNT_OF(groups); g++) {
    const json_t *fields = json_object_get(type, groups[g][0]);
    if (json_array_size(fields)) printf("\n%s:\n", groups[g][1]);
    for (size_t i = 0; i < json_array_size(fields); i++) print_field(json_array_get(fields, i));
  }
}

/* A list, since a source and an output may share the name. */
static weft_status describe_one(const weft_registry *registry, const char *name, bool json) {
  const weft_module_type *type;
  WEFT_TRY(weft_registry_find(registry, name, &type));
  json_t *list = json_array();
  WEFT_TRY(weft_allocated(list));
  for (uint32_t i = 0; (type = weft_registry_at(registry, i)); i++)
    if (strcmp(type->name, name) == 0) json_array_append_new(list, declaration_json(type));
  if (json) return format_json(stdout, list);
  for (size_t i = 0; i < json_array_size(list); i++) {
    if (i > 0) putchar('\n');
    print_type(json_array_get(list, i));
  }
  json_decref(list);
  return WEFT_OK;
}

static weft_status describe_all(const weft_registry *registry, bool json) {
  static const weft_kind order[] = {WEFT_SOURCE,   WEFT_CONDITIONS, WEFT_PRODUCER, WEFT_FILTER,
                                    WEFT_ANALYZER, WEFT_SUMMARY,    WEFT_WRITER,   WEFT_SERVICE};
  json_t *list = json ? json_array() : NULL;
  for (size_t k = 0; k < WEFT_COUNT_OF(order); k++) {
    const weft_module_type *type;
    for (uint32_t i = 0; (type = weft_registry_at(registry, i)); i++) {
      if (type->kind != order[k]) continue;
      if (json)
        json_array_append_new(list, declaration_json(type));
      else
        printf("%-10s  %-18s %s\n", weft_kind_name(type->kind), type->name,
               type->help ? type->help : "");
    }
  }
  return json ? format_json(stdout, list) : WEFT_OK;
}

static weft_status describe(const arguments *args, setup *made) {
  WEFT_TRY(setup_registry(made));
  for (int i = 0; i < args->option_count; i++)
    if (strcmp(args->options[i].name, "plugin") == 0)
      WEFT_TRY(weft_registry_load(made->registry, args->options[i].value));
  bool json = option_flag(args, "json");
  return args->operand_count ? describe_one(made->registry, args->operands[0], json)
                             : describe_all(made->registry, json);
}

static weft_status run(const arguments *args) {
  setup made = {0};
  weft_status status = describe(args, &made);
  setup_clear(&made);
  return status;
}

const command describe_command = {
    .name = "describe",
    .operands = "[TYPE]",
    .most = 1,
    .summary = "Lists the module types, or one's parameters, inputs and outputs.",
    .example = "weft describe count_filter",
    .options =
        (const option[]){
            {"plugin", "PATH", "also load this plugin; may be repeated"},
            {"json", NULL, "write a JSON list of the types"},
            {0},
        },
    .run = run,
};
