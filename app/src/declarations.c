#include "declarations.h"

#include "format.h"
#include "inspect.h"

#include <math.h>
#include <string.h>
#include <weft/internal/basics.h>
#include <weft/internal/kinds.h>
#include <weft/internal/tables.h>

static const char *const value_types[] = {
    [WEFT_FIELD_FLAG] = "flag",         [WEFT_FIELD_I32] = "i32",
    [WEFT_FIELD_U32] = "u32",           [WEFT_FIELD_I64] = "i64",
    [WEFT_FIELD_U64] = "u64",           [WEFT_FIELD_F32] = "f32",
    [WEFT_FIELD_F64] = "f64",           [WEFT_FIELD_TEXT] = "text",
    [WEFT_FIELD_TEXTS] = "texts",       [WEFT_FIELD_NUMBERS] = "numbers",
    [WEFT_FIELD_CHOICE] = "choice",     [WEFT_FIELD_BYTES] = "size",
    [WEFT_FIELD_FILE] = "file",         [WEFT_FIELD_FILES] = "files",
    [WEFT_FIELD_PRODUCTS] = "products", [WEFT_FIELD_INTEGERS] = "integers",
    [WEFT_FIELD_TREE] = "any YAML",
};

/* An input of weft_weights counts too, since its column means nothing to a user. */
static const char *histogram_type(const weft_field *field) {
  const char *table = field->schema ? field->schema->name : NULL;
  if (table && strcmp(table, weft_weights_schema.name) == 0) return "weighted histogram";
  return field->binning ? "histogram" : NULL;
}

static json_t *axes_json(const weft_binning *binning) {
  json_t *histogram = histogram_json_brief(&(weft_result){.binning = binning});
  json_t *axes = json_incref(json_object_get(histogram, "axes"));
  json_decref(histogram);
  return axes;
}

static json_t *field_json(const weft_field *field) {
  bool port = weft_field_is_port(field);
  const char *histogram = histogram_type(field);
  const char *type = !port           ? value_types[field->kind]
                     : histogram     ? histogram
                     : field->schema ? field->schema->name
                                     : "any table";
  json_t *object = json_pack("{so so so}", "name", format_json_text(field->name), "type",
                             format_json_text(type), "help", format_json_text(field->help));
  if (weft_field_is_settable(field)) {
    json_object_set_new(object, "required", json_boolean(!field->optional && !field->fallback));
    json_object_set_new(object, "default", format_json_text(field->fallback));
  }
  if (field->choices) json_object_set_new(object, "choices", format_json_text(field->choices));
  weft_range range = weft_field_range(field);
  if (isfinite(range.min)) json_object_set_new(object, "min", json_real(range.min));
  if (isfinite(range.max)) json_object_set_new(object, "max", json_real(range.max));
  if (field->binning) json_object_set_new(object, "axes", axes_json(field->binning));
  if (port && field->schema && !histogram) {
    json_object_set_new(object, "extent", json_string(weft_extent_text(field->extent)));
    json_object_set_new(object, "columns", format_json_columns(field->schema));
  }
  return object;
}

static json_t *places_json(const weft_module_type *type) {
  json_t *places = json_array();
  if (!type->device.produce || type->host.produce || type->host.each_event)
    json_array_append_new(places, json_string("host"));
  unsigned backends = !type->device.produce ? 0 : type->backends ? type->backends : ~0u;
  static const char *const names[] = {WEFT_BACKEND_NAMES};
  for (size_t i = 0; i < WEFT_COUNT_OF(names); i++)
    if (backends >> i & 1) json_array_append_new(places, json_string(names[i]));
  return places;
}

json_t *declaration_json(const weft_module_type *type) {
  json_t *object =
      json_pack("{so ss ss so so s[] s[] s[] s[]}", "name", format_json_text(type->name), "kind",
                weft_kind_name(type->kind), "section", weft_kind_section(type->kind), "help",
                format_json_text(type->help), "runs_on", places_json(type), "parameters", "inputs",
                "outputs", "accumulators");
  for (const weft_field *field = type->fields; field && field->name; field++) {
    const char *group = field->kind == WEFT_FIELD_INPUT         ? "inputs"
                        : field->kind == WEFT_FIELD_OUTPUT      ? "outputs"
                        : field->kind == WEFT_FIELD_ACCUMULATOR ? "accumulators"
                                                                : "parameters";
    json_array_append_new(json_object_get(object, group), field_json(field));
  }
  return object;
}
