/* <weft/ports.h>: adding ports in `create`, pruning them, and asking about them. */
#include <string.h>
#include <weft/internal/histograms.h>

#include "api/context.h"
#include "graph/build.h"
#include "graph/relations.h"
#include "registry/declaration.h"

/* The module, which may be changed while it is created. */
static node *being_created(const weft_context *ctx) {
  return ctx->building->all.items[ctx->module->id];
}

/* A port that is added must pass the same check as one that is declared. */
static weft_status check(weft_context *ctx, const char *call, const weft_field *field,
                         weft_port **port) {
  *port = NULL;
  WEFT_TRY(context_expect(ctx, STAGE_CREATE, call));
  return weft_explain(declaration_check_port(ctx->module->type, field), "%s of '%s'", call,
                      field->name ? field->name : "");
}

weft_status weft_add_input(weft_context *ctx, const char *name, const char *origin,
                           const weft_schema *schema, weft_extent extent, weft_port **port) {
  weft_field field = {.name = name, .kind = WEFT_FIELD_INPUT, .schema = schema, .extent = extent};
  WEFT_TRY(check(ctx, "weft_add_input", &field, port));
  if (!origin) return weft_fail(WEFT_ERROR_MISUSE, "its input '%s' names no product", name);
  if (!schema) field.kind = WEFT_FIELD_PRODUCTS; /* which takes tables with no events too */
  WEFT_TRY(node_add_input(ctx->building, being_created(ctx), name, origin, &field, port));
  return *port ? WEFT_OK : weft_fail(WEFT_ERROR_CONFIG, "'%s' has a mistake", origin);
}

weft_status weft_add_inputs(weft_context *ctx, weft_texts products, weft_products *inputs) {
  WEFT_TRY(context_expect(ctx, STAGE_CREATE, "weft_add_inputs"));
  uint32_t first_port = ctx->module->port_count;
  for (uint32_t i = 0; i < products.count; i++) {
    const char *origin = products.items[i], *dot = strchr(origin, '.');
    weft_port *port;
    WEFT_TRY(weft_add_input(ctx, dot ? dot + 1 : origin, origin, NULL, WEFT_ROWS, &port));
  }
  return node_list_products(ctx->building, being_created(ctx), first_port, true, inputs);
}

weft_status weft_add_output(weft_context *ctx, const char *name, const weft_schema *schema,
                            weft_extent extent, weft_port **port) {
  weft_field field = {.name = name, .kind = WEFT_FIELD_OUTPUT, .schema = schema, .extent = extent};
  WEFT_TRY(check(ctx, "weft_add_output", &field, port));
  return node_add_output(ctx->building, being_created(ctx), &field, port);
}

weft_status weft_add_accumulator(weft_context *ctx, const char *name, const weft_schema *schema,
                                 uint64_t rows, weft_port **port) {
  weft_field field = {
      .name = name, .kind = WEFT_FIELD_ACCUMULATOR, .schema = schema, .extent = WEFT_NO_EVENTS};
  WEFT_TRY(check(ctx, "weft_add_accumulator", &field, port));
  WEFT_TRY(node_add_output(ctx->building, being_created(ctx), &field, port));
  return weft_size_port_(ctx, *port, rows);
}

weft_status weft_share_rows(weft_context *ctx, weft_port *port, weft_port *like) {
  WEFT_TRY(context_expect(ctx, STAGE_CREATE, "weft_share_rows"));
  WEFT_TRY(context_expect_port(ctx, port, port ? port->use : PORT_INPUT));
  WEFT_TRY(context_expect_port(ctx, like, like ? like->use : PORT_INPUT));
  return port_share_rows(port, like);
}

weft_status weft_add_histogram(weft_context *ctx, const char *name, const weft_binning *binning,
                               weft_port **port) {
  weft_field field = {.name = name,
                      .kind = WEFT_FIELD_ACCUMULATOR,
                      .schema = weft_binning_schema(binning),
                      .extent = WEFT_NO_EVENTS,
                      .binning = binning};
  WEFT_TRY(check(ctx, "weft_add_histogram", &field, port));
  return node_add_output(ctx->building, being_created(ctx), &field, port);
}

static void warn_of_floats(weft_context *ctx, const weft_port *accumulator) {
  const weft_schema *schema = accumulator->schema;
  for (uint32_t c = 0; c < schema->column_count; c++)
    if (schema->columns[c].type == WEFT_F32)
      weft_log(ctx, WEFT_LOG_WARNING,
               "the column '%s' of its accumulator '%s' is a float, which stops counting at 2^24; "
               "a histogram sums exactly: see WEFT_HISTOGRAM",
               schema->columns[c].name, accumulator->name);
}

weft_status weft_size_port_(weft_context *ctx, weft_port *port, uint64_t rows) {
  WEFT_TRY(context_expect(ctx, STAGE_CREATE, "weft_size_accumulator"));
  WEFT_TRY(context_expect_port(ctx, port, PORT_OUTPUT));
  if (!port->product->accumulates)
    return weft_fail(WEFT_ERROR_MISUSE, "'%s' is not an accumulator", port->name);
  if (port->product->binning)
    return weft_fail(WEFT_ERROR_MISUSE, "the histogram '%s' has its size from its axes",
                     port->name);
  if (rows == 0 || rows > WEFT_MAX_ROWS)
    return weft_fail(WEFT_ERROR_CONFIG, "its accumulator '%s' must have 1 to %u rows", port->name,
                     WEFT_MAX_ROWS);
  port->product->accumulator_rows = (uint32_t)rows;
  warn_of_floats(ctx, port);
  return WEFT_OK;
}

weft_status weft_labels(weft_context *ctx, weft_texts *labels) {
  WEFT_TRY(context_expect(ctx, STAGE_CREATE, "weft_labels"));
  const char **items, *own = weft_original_label(ctx);
  WEFT_TRY(ARENA_NEW(&ctx->building->memory, items, ctx->env->spec->module_count));
  *labels = (weft_texts){0, items};
  for (uint32_t i = 0; i < ctx->env->spec->module_count; i++) {
    const spec_module *it = &ctx->env->spec->modules[i];
    const weft_kind kind = it->type->kind;
    const bool is_read = kind == WEFT_PRODUCER || kind == WEFT_FILTER || kind == WEFT_SOURCE ||
                         kind == WEFT_CONDITIONS;
    const bool is_listed = labels->count && strcmp(items[labels->count - 1], it->label) == 0;
    if (is_read && !is_listed && strcmp(it->label, own) != 0) items[labels->count++] = it->label;
  }
  return WEFT_OK;
}

weft_status weft_outputs_of(weft_context *ctx, const char *label, weft_texts *names) {
  WEFT_TRY(context_expect(ctx, STAGE_CREATE, "weft_outputs_of"));
  return graph_list_outputs(ctx->building, being_created(ctx), label, names);
}

const weft_column *weft_column_wanted(const weft_context *ctx, const char *output,
                                      const char *column) {
  return graph_column_wanted(ctx->env->graph, ctx->module, output, column);
}

weft_product weft_product_of(weft_port *port) {
  return port ? port_describe(port) : (weft_product){0};
}

const char *weft_link_target(weft_port *input, uint32_t column) {
  const weft_schema *schema = port_describe(input).schema;
  if (column >= schema->column_count) return NULL;
  const weft_port *target = link_target_input(input, &schema->columns[column]);
  return target ? target->name : NULL;
}

const char *weft_link_origin(weft_port *input, uint32_t column) {
  const weft_schema *schema = port_describe(input).schema;
  const product *target =
      column < schema->column_count ? link_target(input->product, &schema->columns[column]) : NULL;
  return target ? target->full_name : NULL;
}

bool weft_have_same_rows(const weft_port *a, const weft_port *b) {
  const row_origin *of_a = &a->product->rows, *of_b = &b->product->rows;
  return rows_root(of_a) == rows_root(of_b) && !rows_differ_by_filter(a, of_a, b, of_b);
}

const weft_binning *weft_binning_of(const weft_port *port) {
  return port ? port->product->binning : NULL;
}

weft_status weft_follow_tables(weft_context *ctx, weft_port *const *ports, uint32_t count) {
  WEFT_TRY(context_expect(ctx, STAGE_CREATE, "weft_follow_tables"));
  node *self = being_created(ctx);
  const bool is_source = node_is(self, WEFT_SOURCE);
  if (!(is_source || node_is(self, WEFT_WRITER)) || !implemented(&self->type->device))
    return weft_fail(WEFT_ERROR_MISUSE,
                     "weft_follow_tables is for a source or an output with `device` hooks");
  if (is_source && !self->type->can_reload)
    return weft_fail(WEFT_ERROR_MISUSE, "weft_follow_tables needs a source with `can_reload`");
  self->follows_tables = true;
  for (uint32_t i = 0; i < count; i++) {
    WEFT_TRY(context_expect_port(ctx, ports[i], is_source ? PORT_OUTPUT : PORT_INPUT));
    const weft_extent extent = ports[i]->product->extent;
    if (extent != WEFT_ROWS && extent != WEFT_PER_EVENT)
      return weft_fail(WEFT_ERROR_MISUSE, "weft_follow_tables: '%s' is no table with events",
                       ports[i]->name);
    ports[i]->may_follow = true;
  }
  return WEFT_OK;
}

bool weft_is_on_device(const weft_context *ctx, const weft_port *port) {
  return port->on_device && !(port->use == PORT_OUTPUT && ctx->env->source_spares_device);
}

weft_status weft_prune_output(weft_context *ctx, weft_port *port, const weft_schema **left) {
  WEFT_TRY(context_expect(ctx, STAGE_PRUNE, "weft_prune_output"));
  WEFT_TRY(context_expect_port(ctx, port, PORT_OUTPUT));
  if (port_is_field(port) ||
      (port->product->extent != WEFT_ROWS && port->product->extent != WEFT_PER_EVENT))
    return weft_fail(WEFT_ERROR_MISUSE,
                     "'%s' cannot be pruned: it must have events, and come from weft_add_output",
                     port->name);
  return port_drop_unread(ctx->building, port, left);
}

weft_status weft_prune_input(weft_context *ctx, weft_port *port, weft_texts columns) {
  WEFT_TRY(context_expect(ctx, STAGE_PRUNE, "weft_prune_input"));
  WEFT_TRY(context_expect_port(ctx, port, PORT_INPUT));
  if (port->schema)
    return weft_fail(WEFT_ERROR_MISUSE, "'%s' cannot be pruned: it names its columns", port->name);
  return port_keep_columns(ctx->building, port, columns);
}
