/* The summaries run in a job of their own, with no events. In it each analyzer has become
 * conditions under the same label, which publish the sums. */
#include <weft/internal/summarize.h>

#include <string.h>
#include <weft/internal/tables.h>

#include "config/entry.h"
#include "registry/registry.h"

typedef struct {
  weft_summarize_options options;
  weft_port **ports;  /* for each sum */
  weft_error failure; /* of `check` or `take`, which is no module's */
} request;

/* The name of the sum among the module's outputs, or null if it is another module's. */
static const char *name_in(const weft_named_table *sum, const char *label) {
  size_t length = strlen(label);
  return strncmp(sum->origin, label, length) == 0 && sum->origin[length] == '.'
             ? sum->origin + length + 1
             : NULL;
}

static weft_status declare_sums(weft_context *ctx) {
  const request *asked = weft_type_data(ctx);
  for (uint32_t i = 0; i < asked->options.count; i++) {
    const char *name = name_in(&asked->options.sums[i], weft_label(ctx));
    if (name)
      WEFT_TRY(weft_add_output(ctx, name, asked->options.sums[i].table->schema, WEFT_NO_EVENTS,
                               &asked->ports[i]));
  }
  return WEFT_OK;
}

static weft_status publish_sums(weft_context *ctx) {
  const request *asked = weft_type_data(ctx);
  for (uint32_t i = 0; i < asked->options.count; i++) {
    const weft_table *sum = asked->options.sums[i].table;
    if (name_in(&asked->options.sums[i], weft_label(ctx)))
      WEFT_TRY(weft_put_copy(ctx, asked->ports[i], sum, 0));
  }
  return WEFT_OK;
}

static weft_status read_nothing(weft_context *ctx WEFT_UNUSED) {
  return WEFT_OK;
}

typedef struct {
  weft_products products;
} taker;

static const weft_field taker_fields[] = {WEFT_PRODUCTS(taker, products, "", .optional = true),
                                          {0}};

static weft_status hand_over(weft_context *ctx, const weft_summarize_options *options) {
  const weft_products *kept = &((const taker *)weft_self(ctx))->products;
  WEFT_TRY(options->check(options->data, weft_provenance_of(ctx)));
  for (uint32_t i = 0; i < kept->count; i++) {
    const weft_table *table;
    WEFT_TRY(weft_get_table(ctx, kept->items[i].port, &table));
    if (table) WEFT_TRY(options->take(options->data, kept->items[i].origin, table));
  }
  return WEFT_OK;
}

static weft_status take_summaries(weft_context *ctx) {
  request *asked = weft_type_data(ctx);
  weft_error_keep(&asked->failure, hand_over(ctx, &asked->options));
  return WEFT_OK;
}

/* The copy shares the value's children, so neither may change. */
static weft_status graft(arena *memory, entry *parent, const entry *value) {
  entry *copy;
  WEFT_TRY(ARENA_NEW(memory, copy, 1));
  *copy = *value;
  entry_append(parent, copy);
  return WEFT_OK;
}

static weft_status keep_module(weft_config *reduced, const weft_registry *registry,
                               const entry *module) {
  arena *memory = &reduced->memory;
  const entry *name = entry_given(module, "type");
  const weft_module_type *type;
  if (!name || !name->text) return WEFT_OK;
  WEFT_TRY(weft_registry_find(registry, name->text, &type));
  if (type->kind == WEFT_SUMMARY)
    return graft(memory, entry_find(reduced->root, "modules"), module);
  if (type->kind != WEFT_ANALYZER) return WEFT_OK;
  entry *stand_in =
      entry_add(memory, entry_find(reduced->root, "conditions"), module->key, ENTRY_MAP, NULL);
  entry *kind = entry_add(memory, stand_in, "type", ENTRY_TEXT, "_sums");
  WEFT_TRY(weft_allocated(kind));
  stand_in->origin = kind->origin = module->origin;
  return WEFT_OK;
}

/* Once its patterns are expanded, the source's section alone may be over a configuration's limits.
 * In a job's provenance, each line of a section but the first is indented. */
static weft_status parse_without_source(const weft_summarize_options *options,
                                        weft_config **config) {
  char *yaml = strdup(options->configuration);
  WEFT_TRY(weft_allocated(yaml));
  char *source = strstr(yaml, "\nsource:\n"), *end = source;
  if (source) {
    do end = strchrnul(end + 1, '\n');
    while (*end && end[1] == ' ');
    memmove(source, end, strlen(end) + 1);
  }
  weft_status status = weft_config_parse(options->name, yaml, config);
  free(yaml);
  return status;
}

static weft_status reduce(const entry *root, weft_registry *registry, weft_config **reduced) {
  WEFT_TRY(weft_config_parse(
      "summaries",
      "{options: {backend: cpu, threads: 1}, source: {type: _nothing}, conditions: {},"
      " modules: {}, outputs: {_take: {type: _take}}}",
      reduced));
  ENTRY_FOR_ITEMS(plugin, entry_given(root, "plugins"))
    WEFT_TRY(weft_registry_load(registry, plugin->text ? plugin->text : ""));
  ENTRY_FOR_EACH(provider, entry_given(root, "conditions"))
    WEFT_TRY(graft(&(*reduced)->memory, entry_find((*reduced)->root, "conditions"), provider));
  ENTRY_FOR_EACH(module, entry_given(root, "modules"))
    WEFT_TRY(keep_module(*reduced, registry, module));
  return WEFT_OK;
}

weft_status weft_summarize(const weft_registry *registry, const weft_summarize_options *options) {
  request asked = {*options};
  const weft_module_type types[] = {
      {.name = "_nothing", .kind = WEFT_SOURCE, .read = read_nothing},
      {.name = "_sums",
       .kind = WEFT_CONDITIONS,
       .data = &asked,
       .create = declare_sums,
       .host.produce = publish_sums},
      {.name = "_take",
       .kind = WEFT_WRITER,
       .size = sizeof(taker),
       .fields = taker_fields,
       .any_columns = true,
       .data = &asked,
       .end_job = take_summaries},
  };
  weft_registry *extended = NULL;
  weft_config *config = NULL, *reduced = NULL;
  weft_job *job = NULL;
  weft_status status = WEFT_NEW(asked.ports, options->count);
  if (status == WEFT_OK) status = parse_without_source(options, &config);
  if (status == WEFT_OK) status = registry_copy(registry, &extended);
  for (size_t i = 0; status == WEFT_OK && i < WEFT_COUNT_OF(types); i++)
    status = weft_registry_add(extended, &types[i]);
  if (status == WEFT_OK) status = reduce(config->root, extended, &reduced);
  if (status == WEFT_OK) status = weft_job_create(extended, reduced, NULL, &job);
  if (status == WEFT_OK) status = weft_job_run(job);
  weft_job_destroy(job);
  weft_config_destroy(reduced);
  weft_config_destroy(config);
  weft_registry_destroy(extended);
  free(asked.ports);
  /* A file that has changed explains a failure of the job too. */
  return asked.failure.status != WEFT_OK ? weft_error_raise(&asked.failure) : status;
}
