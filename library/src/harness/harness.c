#include "state.h"

#include <stdio.h>
#include <string.h>
#include <weft/internal/basics.h>
#include <weft/internal/tables.h>

typedef char key_text[512];

harness_table *harness_find(const weft_harness *harness, const char *name) {
  for (uint32_t i = 0; i < harness->table_count; i++)
    if (strcmp(harness->tables[i].field->name, name) == 0) return &harness->tables[i];
  return NULL;
}

static bool is_result(const weft_field *field) {
  return (field->kind == WEFT_FIELD_OUTPUT && field->extent != WEFT_OPAQUE) ||
         field->kind == WEFT_FIELD_ACCUMULATOR;
}

static void clear(harness_table *entry) {
  weft_table *table = &entry->table;
  if (table->columns && is_result(entry->field)) {
    for (uint32_t c = 0; c < table->schema->column_count; c++) {
      free(table->columns[c].values);
      free(table->columns[c].start);
      free(table->columns[c].length);
    }
    free(table->offsets);
  }
  free(table->columns);
  *table = (weft_table){0};
}

static const char *label_of(const weft_module_type *type) {
  return type->kind == WEFT_SOURCE ? "source" : type->name;
}

weft_status weft_harness_set(weft_harness *harness, const char *key, const char *yaml) {
  if (strncmp(key, "options.", strlen("options.")) == 0)
    return weft_config_set(harness->config, key, yaml);
  weft_kind kind = harness->type->kind;
  const char *section = kind == WEFT_SOURCE       ? ""
                        : kind == WEFT_CONDITIONS ? "conditions."
                                                  : "modules.";
  key_text path;
  snprintf(path, sizeof path, "%s%s.%s", section, label_of(harness->type), key);
  return weft_config_set(harness->config, path, yaml);
}

static weft_status add_type(weft_harness *harness, weft_module_type *copy,
                            const weft_module_type *type) {
  *copy = *type;
  copy->data = harness;
  return weft_registry_add(harness->registry, copy);
}

static weft_status keep_result(weft_harness *harness, const char *name) {
  key_text key, product;
  snprintf(key, sizeof key, "outputs.harness.products.%s", name);
  snprintf(product, sizeof product, "%s.%s", label_of(harness->type), name);
  return weft_config_set_text(harness->config, key, product);
}

static weft_status set_up(weft_harness *harness, const char *backend) {
  const weft_module_type *type = harness->type;
  WEFT_TRY(weft_registry_create(&harness->registry));
  WEFT_TRY(weft_registry_add(harness->registry, type));
  WEFT_TRY(add_type(harness, &harness->source, &harness_source_type));
  WEFT_TRY(add_type(harness, &harness->conditions, &harness_conditions_type));
  WEFT_TRY(add_type(harness, &harness->keeper, &harness_keeper_type));

  WEFT_TRY(weft_config_create(&harness->config));
  WEFT_TRY(weft_config_set_text(harness->config, "options.backend", backend));
  WEFT_TRY(weft_config_set_text(harness->config, "source.type", harness->source.name));
  WEFT_TRY(weft_config_set_text(harness->config, "outputs.harness.type", harness->keeper.name));
  WEFT_TRY(weft_harness_set(harness, "type", type->name));

  uint32_t count = 0;
  while (type->fields && type->fields[count].name) count++;
  WEFT_TRY(WEFT_NEW(harness->tables, count));
  for (; harness->table_count < count; harness->table_count++) {
    const weft_field *field = &type->fields[harness->table_count];
    harness->tables[harness->table_count].field = field;
    if (is_result(field)) WEFT_TRY(keep_result(harness, field->name));
  }
  return WEFT_OK;
}

weft_status weft_harness_create(const weft_module_type *type, const char *backend,
                                weft_harness **harness) {
  *harness = NULL;
  if (type->kind == WEFT_WRITER || type->kind == WEFT_SERVICE)
    return weft_fail(WEFT_ERROR_CONFIG, "'%s' is an output or a service, which needs a whole job",
                     type->name);
  weft_harness *made;
  WEFT_TRY(WEFT_NEW(made, 1));
  made->type = type;
  weft_status status = set_up(made, backend);
  if (status == WEFT_OK)
    *harness = made;
  else
    weft_harness_destroy(made);
  return status;
}

void weft_harness_destroy(weft_harness *harness) {
  if (!harness) return;
  for (uint32_t i = 0; i < harness->table_count; i++) clear(&harness->tables[i]);
  free(harness->tables);
  weft_config_destroy(harness->config);
  weft_registry_destroy(harness->registry);
  free(harness);
}

void weft_harness_events(weft_harness *harness, uint32_t count, const weft_event_id *ids) {
  harness->events_given = true;
  harness->events = count;
  harness->ids = ids;
}

static weft_status find_table(const weft_harness *harness, const char *name, bool result,
                              harness_table **entry) {
  weft_nearest nearest = {.name = name};
  for (uint32_t i = 0; i < harness->table_count; i++) {
    *entry = &harness->tables[i];
    const weft_field *field = (*entry)->field;
    if (field->extent == WEFT_OPAQUE) continue;
    if (result ? !is_result(field) : field->kind != WEFT_FIELD_INPUT) continue;
    if (strcmp(field->name, name) == 0) return WEFT_OK;
    weft_nearest_offer(&nearest, field->name);
  }
  return weft_fail(WEFT_ERROR_CONFIG, "'%s' has no %s table '%s'%s", harness->type->name,
                   result ? "output" : "input", name, nearest.hint);
}

static weft_status read_view(const weft_field *field, const weft_schema *schema, const void *view,
                             weft_table *table) {
  *table = (weft_table){schema};
  WEFT_TRY(WEFT_NEW(table->columns, schema->column_count));
  weft_view_read(view, table);
  table->extent = field->schema ? field->extent : table->offsets ? WEFT_ROWS : WEFT_PER_EVENT;
  if ((table->extent == WEFT_ROWS) != (table->offsets != NULL))
    return weft_fail(WEFT_ERROR_CONFIG, "it has %s, so its view must have %s",
                     weft_extent_text(table->extent), table->offsets ? "no offsets" : "offsets");
  if (table->extent != WEFT_NO_EVENTS) table->capacity = weft_first_row(table, table->events);
  WEFT_FOR_ROW_BUFFERS(buffer, schema)
    if (table->capacity && !weft_buffer_at(table, buffer, 0))
      return weft_fail(WEFT_ERROR_CONFIG, "its column '%s' is null",
                       schema->columns[buffer.column].name);
  WEFT_FOR_LIST_BUFFERS(buffer, schema) {
    weft_column_data *list = &table->columns[buffer.column];
    if (list->values && !list->capacity) list->capacity = WEFT_MAX_ROWS;
  }
  return weft_table_check(table);
}

static weft_status connect_input(weft_harness *harness, const harness_table *input) {
  const char *name = input->field->name;
  key_text key, product;
  if (input->table.extent != WEFT_NO_EVENTS) {
    snprintf(product, sizeof product, "source.%s", name);
    return weft_harness_set(harness, name, product);
  }
  snprintf(key, sizeof key, "conditions.harness_%s.type", name);
  WEFT_TRY(weft_config_set_text(harness->config, key, harness->conditions.name));
  snprintf(key, sizeof key, "conditions.harness_%s.input", name);
  WEFT_TRY(weft_config_set_text(harness->config, key, name));
  snprintf(product, sizeof product, "harness_%s.%s", name, name);
  return weft_harness_set(harness, name, product);
}

weft_status weft_harness_input_view_(weft_harness *harness, const char *name,
                                     const weft_schema *schema, const void *view) {
  harness_table *input;
  WEFT_TRY(find_table(harness, name, false, &input));
  clear(input);
  weft_status status = read_view(input->field, schema, view, &input->table);
  if (status == WEFT_OK) status = connect_input(harness, input);
  if (status != WEFT_OK) clear(input);
  return weft_explain(status, "input '%s'", name);
}

static weft_status count_events(weft_harness *harness) {
  bool known = harness->events_given;
  for (uint32_t i = 0; i < harness->table_count; i++) {
    const harness_table *input = &harness->tables[i];
    if (!input->table.columns || input->table.extent == WEFT_NO_EVENTS) continue;
    if (known && input->table.events != harness->events)
      return weft_fail(WEFT_ERROR_CONFIG, "input '%s' has %u events, where there are %u",
                       input->field->name, input->table.events, harness->events);
    harness->events = input->table.events;
    known = true;
  }
  return WEFT_OK;
}

static void clear_results(weft_harness *harness) {
  for (uint32_t i = 0; i < harness->table_count; i++)
    if (is_result(harness->tables[i].field)) clear(&harness->tables[i]);
}

weft_status weft_harness_run(weft_harness *harness, const weft_job_options *options) {
  clear_results(harness);
  WEFT_TRY(count_events(harness));
  weft_job *job;
  WEFT_TRY(weft_job_create(harness->registry, harness->config, options, &job));
  weft_error error = {0};
  weft_error_keep(&error, weft_job_run(job));
  weft_job_destroy(job);
  if (error.status != WEFT_OK) clear_results(harness);
  return weft_error_raise(&error);
}

weft_status weft_harness_output_view_(weft_harness *harness, const char *name,
                                      const weft_schema *schema, void *view) {
  harness_table *output;
  WEFT_TRY(find_table(harness, name, true, &output));
  const weft_table *table = &output->table;
  if (!table->columns)
    return weft_fail(WEFT_ERROR_MISUSE, "output '%s' needs a run that succeeded", name);
  WEFT_TRY(weft_explain(weft_schema_fits(table->schema, schema), "output '%s'", name));
  weft_view_fill(view, schema, table);
  return WEFT_OK;
}
