#include "modules/module.h"

enum { AXIS_X, AXIS_BINS, AXIS_EDGES, AXIS_CATEGORIES, AXIS_LABEL, AXIS_UNIT, AXIS_KEYS };
static const char *const axis_keys[AXIS_KEYS] = {"x",          "bins",  "edges",
                                                 "categories", "label", "unit"};

typedef struct {
  expression_module base;
  const weft_tree *x, *bins, *edges, *categories, *label, *unit;
  const weft_tree *axes, *from, *clauses, *where, *weight;
} filler;

/* Limits are expressions too, such as -pi. */
static double fixed_number(compiler *c, const weft_tree *list, uint32_t index, bool whole) {
  const syntax *at = expression_in(c, &list->items[index], list->key);
  const value number = as_number(c, evaluate(c, at), at);
  if (!is_constant(number.word) || number.error) mistake(c, at, "this must be a fixed number");
  const double found = as_float(float_word(c, &number)->constant);
  if (whole && (found != floor(found) || fabs(found) > UINT32_MAX))
    mistake(c, at, "this must be a whole number within 32 bits");
  return found;
}

static void read_bins(compiler *c, const weft_tree *const *given, const char *location,
                      weft_axis *axis) {
  workshop *shop = c->graph.shop;
  const weft_tree *bins = given[AXIS_BINS], *edges = given[AXIS_EDGES],
                  *categories = given[AXIS_CATEGORIES];
  if (!!bins + !!edges + !!categories != 1)
    refuse(shop, "%s: an axis needs one of `bins: [N, LOW, HIGH]`, `edges` and `categories`",
           location);
  const weft_tree *list = bins ? bins : edges ? edges : categories;
  if (list->kind != WEFT_TREE_LIST || (bins ? list->count != 3 : list->count < 1u + !!edges))
    refuse(shop, "%s: '%s' takes %s", list->location, list->key,
           bins    ? "[N, LOW, HIGH]; for bins of other widths, write `edges`"
           : edges ? "a list of two numbers or more"
                   : "a list of integers");
  if (bins) {
    const double count = fixed_number(c, bins, 0, true);
    if (count < 1)
      refuse(shop, "%s: 'bins' takes [N, LOW, HIGH], and N must be 1 or more", list->location);
    *axis = (weft_axis){(uint32_t)count, fixed_number(c, bins, 1, false),
                        fixed_number(c, bins, 2, false)};
    return;
  }
  double *reals = NEW(shop, double, list->count);
  int64_t *integers = NEW(shop, int64_t, list->count);
  for (uint32_t i = 0; i < list->count; i++) {
    reals[i] = fixed_number(c, list, i, categories);
    if (categories) integers[i] = (int64_t)reals[i];
  }
  *axis = edges ? (weft_axis){list->count - 1, .edges = reals}
                : (weft_axis){list->count, .categories = integers};
}

static value read_axis(compiler *c, const weft_tree *const *given, const char *location,
                       weft_axis *axis, const syntax **at) {
  if (!given[AXIS_X])
    refuse(c->graph.shop, "%s: an axis needs `x`, the expression to fill it with", location);
  *at = expression_in(c, given[AXIS_X], "x");
  const value x = evaluate(c, *at), *number = x.kind == KIND_ARRAY ? x.items : &x;
  read_bins(c, given, location, axis);
  axis->label = given[AXIS_LABEL] ? text_in(c, given[AXIS_LABEL], "label")->text : (*at)->in->text;
  if (number->stored_in) axis->unit = number->stored_in->schema->columns[number->column].unit;
  if (given[AXIS_UNIT]) axis->unit = text_in(c, given[AXIS_UNIT], "unit")->text;
  return x;
}

static void sort_keys(workshop *shop, const weft_tree *map, const weft_tree **given) {
  if (map->kind != WEFT_TREE_MAP)
    refuse(shop, "%s: expected an axis, such as {x: pt, bins: [100, 0, 500]}", map->location);
  for (uint32_t i = 0; i < map->count; i++) {
    const weft_tree *it = &map->items[i];
    weft_nearest nearest = {.name = it->key};
    int key = 0;
    while (key < AXIS_KEYS && strcmp(axis_keys[key], it->key) != 0)
      weft_nearest_offer(&nearest, axis_keys[key++]);
    if (key == AXIS_KEYS)
      refuse(shop, "%s: unknown key '%s'%s", it->location, it->key, nearest.hint);
    given[key] = it;
  }
}

/* Gives their number. */
static uint32_t read_axes(filler *self, weft_binning *binning, value *values,
                          const syntax **places) {
  compiler *c = self->base.compiler;
  const weft_tree *own[AXIS_KEYS] = {self->x,          self->bins,  self->edges,
                                     self->categories, self->label, self->unit},
                  *axes = self->axes;
  for (int key = 0; axes && key < AXIS_KEYS; key++)
    if (own[key]) refuse(c->graph.shop, "with `axes`, '%s' belongs in each axis", axis_keys[key]);
  if (!axes && !self->x)
    refuse(c->graph.shop, "it needs `x`, the expression to fill it with, or `axes`");
  if (!axes) {
    *values = read_axis(c, own, self->x->location, binning->axes, places);
    return 1;
  }
  if (axes->kind != WEFT_TREE_LIST || axes->count < 1 || axes->count > WEFT_MAX_AXES)
    refuse(c->graph.shop, "%s: 'axes' takes a list of 1 to %d axes", axes->location, WEFT_MAX_AXES);
  for (uint32_t a = 0; a < axes->count; a++) {
    const weft_tree *given[AXIS_KEYS] = {0};
    sort_keys(c->graph.shop, &axes->items[a], given);
    values[a] = read_axis(c, given, axes->items[a].location, &binning->axes[a], &places[a]);
  }
  return axes->count;
}

/* If an axis has many values, there is a fill for each. The operands then become those of one. */
static void enter_arrays(compiler *c, loops *over, value *operands, const syntax *const *places,
                         uint32_t count) {
  bool has_many = false;
  for (uint32_t o = FILL_AXES; o < count; o++) has_many |= operands[o].kind == KIND_ARRAY;
  for (uint32_t o = 0; o < FILL_AXES; o++)
    if (!has_many && operands[o].kind == KIND_ARRAY)
      mistake(c, places[o],
              "this is %s, but `x` is a single number; reduce it with any, sum or the like",
              describe(c, &operands[o]));
  value array;
  if (!line_up(c, operands, count, places[FILL_AXES], &array)) return;
  array.items = kept(c, (value){KIND_TUPLE, .items = operands, .item_count = count});
  memcpy(operands, loops_enter(c, over, &array).items, count * sizeof *operands);
}

static void compile(void *module) {
  filler *self = module;
  compiler *c = self->base.compiler;
  graph *g = &c->graph;
  weft_binning binning = {.weighted = self->weight != NULL};
  value operands[MOST_OPERANDS] = {number_of(KIND_BOOL, integer(g, 1)),
                                   number_of(KIND_INTEGER, integer(g, 1))};
  const syntax *places[MOST_OPERANDS] = {0};
  loops over;
  loops_begin(c, &over, &g->events);
  add_loops(c, &over, self->from, self->clauses);
  if (self->where)
    operands[FILL_MASK] = evaluate(c, places[FILL_MASK] = expression_in(c, self->where, "where"));
  if (self->where && operands[FILL_MASK].kind != KIND_ARRAY) {
    loops_filter(c, &over, as_truth(c, operands[FILL_MASK], places[FILL_MASK]));
    operands[FILL_MASK] = number_of(KIND_BOOL, integer(g, 1));
  }
  const uint32_t count =
      FILL_AXES + read_axes(self, &binning, operands + FILL_AXES, places + FILL_AXES);
  if (self->weight)
    operands[FILL_WEIGHT] =
        evaluate(c, places[FILL_WEIGHT] = expression_in(c, self->weight, "weight"));
  enter_arrays(c, &over, operands, places, count);
  loops_filter(c, &over, as_truth(c, operands[FILL_MASK], places[FILL_MASK]));

  level *rows = self->base.rows = c->scope.level, *outermost = rows;
  sink *fill = &self->base.fill;
  fill->op = OP_FILL;
  for (uint32_t o = self->weight ? FILL_WEIGHT : FILL_AXES; o < count; o++) {
    const value number = as_number(c, operands[o], places[o]);
    loops_add_error(c, &over, number.error);
    fill->operands[o] = lift(g, float_word(c, &number), rows);
  }
  /* A table has no rows for the events that did not pass. */
  while (outermost->depth > 1) outermost = outermost->parent;
  node *mask = both(g, over.mask, outermost->table ? NULL : passed(g));
  fill->operands[FILL_MASK] = equals(mask, 1) ? NULL : lift(g, mask, rows);
  self->base.error = loops_end(c, &over);
  const weft_status status =
      weft_add_histogram(c->ctx, "histogram", &binning, &self->base.run.output);
  if (status == WEFT_ERROR_MISUSE || status == WEFT_ERROR_CONFIG)
    refuse(g->shop, "%s", strstr(weft_message(), ": ") + 2);
  require_ok(g->shop, status);
}

static weft_status create(weft_context *ctx) {
  return module_create(ctx, compile);
}

const weft_module_type histogram_type = {
    .name = "histogram",
    .help = "Fills a histogram with an expression: once for each event, or for each of its values.",
    .kind = WEFT_ANALYZER,
    .size = sizeof(filler),
    .fields =
        (const weft_field[]){
            WEFT_PARAM(filler, x,
                       "the expression to fill it with; if that is an array, each of its values",
                       .optional = true),
            WEFT_PARAM(filler, bins, "[N, LOW, HIGH]: N equal bins", .optional = true),
            WEFT_PARAM(filler, edges, "in place of `bins`: their edges", .optional = true),
            WEFT_PARAM(filler, categories, "in place of `bins`: an integer for each",
                       .optional = true),
            WEFT_PARAM(filler, label, "the axis's label; by default the text of `x`",
                       .optional = true),
            WEFT_PARAM(filler, unit, "the axis's unit; by default that of its column",
                       .optional = true),
            WEFT_PARAM(filler, axes, "for up to four axes: a list of maps with the keys above",
                       .optional = true),
            WEFT_PARAM(filler, from, "a table, to fill once for each row", .optional = true),
            FOR_FIELD(filler, "in place of `from`: loops, to fill each time round the innermost"),
            WEFT_PARAM(
                filler, where,
                "an expression that says when to fill; an array, if `x` is one, picks its values",
                .optional = true),
            WEFT_PARAM(filler, weight, "an expression for the weight of each fill",
                       .optional = true),
            {0},
        },
    EXPRESSION_HOOKS,
    .host = {.prepare = run_on_host, .consume = run_fill},
    .device = {.prepare = run_on_device, .consume = run_fill},
    .unordered = true,
    .checks_passed = true,
};
