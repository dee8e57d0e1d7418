#include "registry/declaration.h"

#include <math.h>
#include <string.h>
#include <weft/internal/histograms.h>
#include <weft/internal/tables.h>

#include "registry/registry.h"

#define REQUIRE(condition, ...)                                                                    \
  do {                                                                                             \
    if (!(condition)) return weft_fail(WEFT_ERROR_MISUSE, __VA_ARGS__);                            \
  } while (0)

static bool runs_once(const weft_module_type *type) {
  return type->kind == WEFT_CONDITIONS || type->kind == WEFT_SUMMARY;
}

static weft_status check_schema(const weft_schema *schema, weft_extent extent) {
  REQUIRE((unsigned)extent <= WEFT_OPAQUE, "its extent is not a weft_extent");
  REQUIRE(extent != WEFT_OPAQUE || (schema->name && schema->column_count == 0),
          "WEFT_OPAQUE goes with WEFT_OPAQUE_TYPE, and the other extents with WEFT_TABLE");
  REQUIRE(schema->columns || schema->column_count == 0, "its schema's columns are null");
  for (uint32_t c = 0; c < schema->column_count; c++) {
    const weft_column *column = &schema->columns[c];
    REQUIRE(column->name && column->name[0], "its column %u has no name", c);
    WEFT_TRY(weft_column_check(column));
    REQUIRE(!column->row_of || extent != WEFT_NO_EVENTS,
            "its column '%s' is a link, which a table with no events cannot have", column->name);
    REQUIRE(weft_schema_find(schema, column->name) == (int)c, "it has two columns '%s'",
            column->name);
  }
  return WEFT_OK;
}

weft_status declaration_check_port(const weft_module_type *type, const weft_field *port) {
  const weft_schema *schema = port->schema;
  REQUIRE(port->name && port->name[0], "it has no name");
  REQUIRE(schema || port->kind == WEFT_FIELD_INPUT, "it has no schema");
  if (schema) WEFT_TRY(check_schema(schema, port->extent));
  bool has_events = port->extent == WEFT_ROWS || port->extent == WEFT_PER_EVENT;
  REQUIRE(type->kind != WEFT_SERVICE, "a service has no inputs or outputs");
  REQUIRE(!runs_once(type) || !has_events || !schema,
          "conditions and summaries have only tables of WEFT_NO_EVENTS");
  if (port->kind == WEFT_FIELD_ACCUMULATOR) {
    REQUIRE(type->kind == WEFT_ANALYZER, "only an analyzer has accumulators");
    for (uint32_t c = 0; c < schema->column_count; c++) {
      const weft_column *column = &schema->columns[c];
      REQUIRE(!column->list, "an accumulator cannot have the list column '%s'", column->name);
      REQUIRE(!column->boolean && !column->text,
              "an accumulator is a sum, so its column '%s' must hold numbers", column->name);
    }
  }
  if (port->binning) {
    REQUIRE(port->kind == WEFT_FIELD_ACCUMULATOR &&
                weft_schema_fits(schema, weft_binning_schema(port->binning)) == WEFT_OK,
            "a histogram is an accumulator of weft_counts or weft_weights");
    WEFT_TRY(weft_binning_check(port->binning));
  }
  if (port->kind == WEFT_FIELD_OUTPUT) {
    REQUIRE(type->kind != WEFT_ANALYZER && type->kind != WEFT_WRITER,
            "analyzers and outputs put no products");
    REQUIRE(runs_once(type) || port->extent != WEFT_NO_EVENTS,
            "only conditions and summaries put tables of WEFT_NO_EVENTS");
  }
  return WEFT_OK;
}

weft_status declaration_check_decisions(const weft_schema *schema, weft_extent extent) {
  REQUIRE(schema && extent == WEFT_PER_EVENT &&
              weft_schema_fits(schema, &weft_decisions_schema) == WEFT_OK,
          "a filter's first output is a weft_decisions table of WEFT_PER_EVENT");
  return WEFT_OK;
}

/* Whether a macro's arguments, as text, have the designator outside their strings. */
static bool designates(const char *written, const char *designator) {
  bool quoted = false;
  for (const char *c = written; *c; c++) {
    if (*c == '\\')
      c++;
    else if (*c == '"')
      quoted = !quoted;
    else if (!quoted && strncmp(c, designator, strlen(designator)) == 0)
      return true;
  }
  return false;
}

weft_range weft_field_range(const weft_field *field) {
  const char *written = field->written_;
  bool is_range = field->min < field->max;
  bool has_min = field->min != 0 || (written ? designates(written, ".min") : is_range);
  bool has_max = field->max != 0 || (written ? designates(written, ".max") : is_range);
  return (weft_range){has_min ? field->min : -INFINITY, has_max ? field->max : INFINITY};
}

static weft_status check_field(const weft_module_type *type, const weft_field *field) {
  static const char *const reserved[] = {"type", "backend", "require", "veto", "runs"};
  for (size_t i = 0; i < WEFT_COUNT_OF(reserved); i++)
    REQUIRE(strcmp(field->name, reserved[i]) != 0, "the name is reserved");
  for (const weft_field *earlier = type->fields; earlier != field; earlier++)
    REQUIRE(strcmp(field->name, earlier->name) != 0, "it is declared twice");
  REQUIRE(field->kind >= WEFT_FIELD_FLAG && field->kind <= WEFT_FIELD_TREE,
          "its kind is not a weft_field_kind");
  REQUIRE(field->offset < type->size, "it lies outside the module's struct; set .size");
  REQUIRE(field->kind != WEFT_FIELD_CHOICE || (field->choices && field->choices[0]),
          "it has no choices");
  weft_range range = weft_field_range(field);
  REQUIRE(range.min <= range.max, "its .min is above its .max");
  const weft_field *like = type->fields;
  while (field->like && like->name && strcmp(like->name, field->like) != 0) like++;
  REQUIRE(!field->like || (weft_field_is_port(field) && like->name && weft_field_is_port(like)),
          "`.like` is for a port, and names another");
  if (!weft_field_is_port(field)) return WEFT_OK;
  REQUIRE(!field->schema || field->schema->column_count > 0 || field->extent == WEFT_OPAQUE,
          "WEFT_OPAQUE goes with WEFT_OPAQUE_TYPE, and the other extents with WEFT_TABLE");
  return declaration_check_port(type, field);
}

/* A filter that declares no output may still add one in `create`. */
static weft_status check_filter(const weft_module_type *type) {
  FOR_EACH_FIELD(field, type->fields)
    if (field->kind == WEFT_FIELD_OUTPUT)
      return declaration_check_decisions(field->schema, field->extent);
  return type->create ? WEFT_OK : declaration_check_decisions(NULL, WEFT_PER_EVENT);
}

static weft_status check_implementations(const weft_module_type *type) {
  const weft_implementation *host = &type->host, *device = &type->device;
  REQUIRE(!device->each_event, "`each_event` is for the host only");
  REQUIRE(!host->each_event || !(host->acquire || host->produce),
          "`each_event` takes the place of `acquire` and `produce`");
  REQUIRE((!host->acquire || host->produce) && (!device->acquire || device->produce),
          "`acquire` needs a `produce` after it");
  REQUIRE(type->backends <= (WEFT_ON_CPU | WEFT_ON_SIM | WEFT_ON_CUDA),
          "`backends` takes only WEFT_ON_ flags");
  REQUIRE(type->kind == WEFT_ANALYZER || !type->unordered, "only an analyzer is `unordered`");
  REQUIRE(type->kind == WEFT_ANALYZER || type->kind == WEFT_WRITER ||
              !(host->prepare || device->prepare),
          "only an analyzer or an output has `prepare`");
  REQUIRE((!host->prepare || host->consume || host->each_event) &&
              (!device->prepare || device->consume),
          "`prepare` needs a `consume` after it");
  bool any = host->produce || host->each_event || device->produce;
  if (runs_once(type))
    REQUIRE(host->produce && !device->produce, "it needs `host.produce`, and has no device side");
  if (type->kind == WEFT_PRODUCER || type->kind == WEFT_FILTER)
    REQUIRE(any, "it needs `host.produce`, `host.each_event` or `device.produce`");
  if (type->kind == WEFT_ANALYZER)
    REQUIRE(any, "it needs `host.consume`, `host.each_event` or `device.consume`");
  if (type->kind == WEFT_SERVICE) REQUIRE(!any, "a service sees batches only through `observe`");
  return WEFT_OK;
}

static weft_status check_hooks(const weft_module_type *type) {
  if (type->kind == WEFT_SOURCE) {
    REQUIRE(type->read, "a source needs `read`");
    REQUIRE(!type->seek == !type->tell_end, "`seek` and `tell_end` come together");
  } else {
    REQUIRE(!(type->read || type->load || type->seek || type->tell_end),
            "only a source has `read`, `load`, `seek` and `tell_end`; set .kind");
  }
  REQUIRE(!type->chooses_intervals || type->kind == WEFT_CONDITIONS,
          "only conditions choose intervals; set .kind");
  REQUIRE(!type->observe || type->kind == WEFT_SERVICE, "only a service has `observe`; set .kind");
  REQUIRE(!type->tick || type->kind == WEFT_SERVICE || type->kind == WEFT_WRITER,
          "only outputs and services have `tick`");
  return check_implementations(type);
}

weft_status declaration_check(const weft_module_type *type) {
  REQUIRE((unsigned)type->kind <= WEFT_SERVICE, "its kind is not a weft_kind");
  FOR_EACH_FIELD(field, type->fields)
    WEFT_TRY(weft_explain(check_field(type, field), "field '%s'", field->name));
  if (type->kind == WEFT_FILTER) WEFT_TRY(check_filter(type));
  return check_hooks(type);
}
