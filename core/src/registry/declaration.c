/* Finds the mistakes in a module type's declaration that the compiler cannot. */
#include "registry/registry.h"

#include <string.h>
#include <weft/internal/basics.h>

#define REQUIRE(condition, ...)                                                                    \
  do {                                                                                             \
    if (!(condition)) return weft_fail(WEFT_ERROR_MISUSE, __VA_ARGS__);                            \
  } while (0)

static bool runs_once(const weft_module_type *type) {
  return type->kind == WEFT_CONDITIONS || type->kind == WEFT_SUMMARY;
}

static weft_status check_schema(const weft_field *field) {
  const weft_schema *schema = field->schema;
  REQUIRE(schema || field->kind == WEFT_FIELD_INPUT, "it has no schema");
  if (!schema) return WEFT_OK;
  REQUIRE((unsigned)field->extent <= WEFT_OPAQUE, "its extent is not a weft_extent");
  REQUIRE((schema->column_count == 0) == (field->extent == WEFT_OPAQUE),
          "WEFT_OPAQUE goes with WEFT_OPAQUE_TYPE, and the other extents with WEFT_TABLE");
  for (uint32_t i = 0; field->kind == WEFT_FIELD_ACCUMULATOR && i < schema->column_count; i++)
    REQUIRE(!schema->columns[i].list, "an accumulator cannot have the list column '%s'",
            schema->columns[i].name);
  return WEFT_OK;
}

static weft_status check_port(const weft_module_type *type, const weft_field *field) {
  WEFT_TRY(check_schema(field));
  bool has_events = field->extent == WEFT_ROWS || field->extent == WEFT_PER_EVENT;
  REQUIRE(type->kind != WEFT_SERVICE, "a service has no inputs or outputs");
  REQUIRE(!runs_once(type) || !has_events || !field->schema,
          "conditions and summaries have only tables of WEFT_NO_EVENTS");
  REQUIRE(field->kind != WEFT_FIELD_ACCUMULATOR || type->kind == WEFT_ANALYZER,
          "only an analyzer has accumulators");
  if (field->kind != WEFT_FIELD_OUTPUT) return WEFT_OK;
  REQUIRE(type->kind != WEFT_ANALYZER && type->kind != WEFT_WRITER,
          "analyzers and outputs publish no products");
  REQUIRE(runs_once(type) || field->extent != WEFT_NO_EVENTS,
          "only conditions and summaries publish tables of WEFT_NO_EVENTS");
  return WEFT_OK;
}

static weft_status check_field(const weft_module_type *type, const weft_field *field) {
  static const char *const reserved[] = {"type", "backend", "require", "veto", "runs"};
  for (size_t i = 0; i < WEFT_COUNT_OF(reserved); i++)
    REQUIRE(strcmp(field->name, reserved[i]) != 0, "the name is reserved");
  for (const weft_field *earlier = type->fields; earlier != field; earlier++)
    REQUIRE(strcmp(field->name, earlier->name) != 0, "it is declared twice");
  REQUIRE(field->kind >= WEFT_FIELD_FLAG && field->kind <= WEFT_FIELD_ACCUMULATOR,
          "its kind is not a weft_field_kind");
  REQUIRE(field->offset < type->size, "it lies outside the module's struct; set .size");
  REQUIRE(field->kind != WEFT_FIELD_CHOICE || (field->choices && field->choices[0]),
          "it has no choices");
  REQUIRE(field->min <= field->max, "its .min is above its .max");
  return field->kind >= WEFT_FIELD_INPUT ? check_port(type, field) : WEFT_OK;
}

static bool decides_first(const weft_module_type *type) {
  FOR_EACH_FIELD(field, type->fields)
    if (field->kind == WEFT_FIELD_OUTPUT)
      return field->extent == WEFT_PER_EVENT &&
             strcmp(field->schema->name, weft_decisions_schema.name) == 0;
  return false;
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
  REQUIRE(!type->observe || type->kind == WEFT_SERVICE, "only a service has `observe`; set .kind");
  REQUIRE(!type->tick || type->kind == WEFT_SERVICE || type->kind == WEFT_WRITER,
          "only outputs and services have `tick`");
  return check_implementations(type);
}

weft_status declaration_check(const weft_module_type *type) {
  REQUIRE((unsigned)type->kind <= WEFT_SERVICE, "its kind is not a weft_kind");
  FOR_EACH_FIELD(field, type->fields)
    WEFT_TRY(weft_explain(check_field(type, field), "field '%s'", field->name));
  REQUIRE(type->kind != WEFT_FILTER || decides_first(type),
          "a filter's first output is a weft_decisions table of WEFT_PER_EVENT");
  return check_hooks(type);
}
