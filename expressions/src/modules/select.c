#include "modules/module.h"

typedef struct {
  expression_module base;
  const weft_tree *from, *clauses, *where, *order_by, *columns;
  uint32_t limit;
} selector;

/* Rows of the output, and which of the loops' turns each is. */
typedef struct {
  level *rows, *turns;
  node *places;
} choice;

static node *sort_key(compiler *c, loops *over, const weft_tree *order_by) {
  const syntax *at = expression_in(c, order_by, "order_by");
  const value key = as_number(c, evaluate(c, at), at);
  loops_add_error(c, over, key.error);
  return key.kind == KIND_FLOAT ? unary(&c->graph, OP_ORDER, key.word) : key.word;
}

static choice choose_rows(compiler *c, loops *over, node *key, const uint32_t *limit) {
  graph *g = &c->graph;
  level *events = &g->events, *turns = c->scope.level;
  if (limit && *limit == 1) { /* which needs no sorting */
    node *best = reduce(g, LEAST_INTEGER, key ? key : integer(g, 0), over->mask, turns, events);
    level *rows = expand(g, events, binary(g, OP_ILE, integer(g, 0), best));
    return (choice){rows, turns, lift(g, best, rows)};
  }
  loops_compact(c, over);
  level *kept_turns = c->scope.level;
  if (!key && !limit) return (choice){kept_turns, turns, lift(g, place(g, turns), kept_turns)};

  node *count = count_within(g, kept_turns, events), *first = first_within(g, kept_turns, events);
  level *rows =
      expand(g, events, binary(g, OP_IMIN, count, integer(g, limit ? *limit : WEFT_MAX_ROWS)));
  node *places = offset_by(g, first, rank_in(g, rows));
  if (key) places = offset_by(g, first, gather(g, sort_order(g, key, kept_turns), places));
  return (choice){rows, kept_turns, places};
}

static node *for_chosen(compiler *c, node *old, const void *data) {
  const choice *chosen = data;
  return value_at(&c->graph, old, chosen->turns, chosen->places);
}

/* So the columns are computed only for the rows that are kept. */
static void move_names(compiler *c, const binding *names, const choice *chosen) {
  if (!names) return;
  move_names(c, names->outer, chosen);
  bind_name(c, names->name, with_nodes(c, names->value, for_chosen, chosen));
}

static void add_variables(expression_module *self, const binding *names, const syntax *at) {
  if (!names) return;
  add_variables(self, names->outer, at);
  add_column(self, names->name, &names->value, NULL, 1, at);
}

static void compile(void *module) {
  selector *self = module;
  expression_module *base = module;
  compiler *c = base->compiler;
  if (!self->from && !self->clauses)
    refuse(&base->shop, "it needs `from` a table, or `for` with a loop");
  c->columns = self->columns;
  loops over;
  loops_begin(c, &over, &c->graph.events);
  add_loops(c, &over, self->from, self->clauses);
  if (self->where) {
    const syntax *at = expression_in(c, self->where, "where");
    loops_filter(c, &over, as_truth(c, evaluate(c, at), at));
  }
  node *key = self->order_by ? sort_key(c, &over, self->order_by) : NULL;
  node *turn = rank_in_event(&c->graph, c->scope.level);
  const choice chosen =
      choose_rows(c, &over, key, weft_given(c->ctx, "limit") ? &self->limit : NULL);
  const binding *names = c->scope.names;
  base->error = loops_end(c, &over);
  base->rows = c->scope.level = chosen.rows;
  c->chosen = chosen.rows;
  c->turn = for_chosen(c, turn, &chosen);
  move_names(c, names, &chosen);

  const source_text *in =
      self->from ? text_in(c, self->from, "from") : text_in(c, self->clauses, "for");
  const syntax whole = {.in = in, .end = (uint32_t)strlen(in->text)};
  if (c->row) *c->row = with_nodes(c, *c->row, for_chosen, &chosen);
  for (uint32_t i = 0; c->row && i < c->row->table->schema->column_count; i++) {
    const char *name = c->row->table->schema->columns[i].name;
    const value column = attribute_of(c, *c->row, name, &whole);
    add_column(base, name, &column, NULL, 1, &whole);
  }
  if (self->columns)
    add_named_columns(base, self->columns);
  else
    add_variables(base, c->scope.names, &whole);
  declare_output(base, "rows");
  base->run.like = chosen.rows->table;
  if (base->run.like)
    require_ok(&base->shop, weft_share_rows(c->ctx, base->run.output, base->run.like->port));
}

static weft_status create(weft_context *ctx) {
  return module_create(ctx, compile);
}

const weft_module_type select_type = {
    .name = "select",
    .help = "Makes a table of chosen rows, or of combinations of rows, with new columns.",
    .size = sizeof(selector),
    .fields =
        (const weft_field[]){
            WEFT_PARAM(selector, from,
                       "the table whose rows and columns it keeps, or an expression that gives "
                       "rows; the result is LABEL.rows",
                       .optional = true),
            FOR_FIELD(selector,
                      "in place of `from`: loops such as `a, b in combinations(Muon, 2)`. With no "
                      "`columns`, a row has a column for each loop variable"),
            WEFT_PARAM(selector, where, "an expression that says which rows to keep",
                       .optional = true),
            WEFT_PARAM(selector, order_by,
                       "an expression by which the rows of each event rise, such as -pt for the "
                       "hardest first; ties keep their order, and NaN comes last",
                       .optional = true),
            WEFT_PARAM(selector, limit, "the most rows to keep in each event", .optional = true,
                       .max = WEFT_MAX_ROWS),
            WEFT_PARAM(selector, columns,
                       "a map of new columns' names to expressions. Each may use those before it, "
                       "which `where` and `order_by` cannot",
                       .optional = true),
            {0},
        },
    EXPRESSION_HOOKS,
    .host.produce = run_on_host,
    .device.produce = run_on_device,
};
