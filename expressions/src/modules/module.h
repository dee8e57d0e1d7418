/* What the five module types share. Each compiles its expressions in `create`. In `prune`, when it
 * is known which columns are read, it plans the steps for those. */
#ifndef WEFT_EXPRESSIONS_MODULE_H
#define WEFT_EXPRESSIONS_MODULE_H

#include "meaning/meaning.h"
#include "run/run.h"

/* Rows of an input, from which a wide column or a list has its values. */
typedef struct column_source {
  const input *table;
  uint32_t column;
  node *rows; /* -1 where it is not from this one */
} column_source;

typedef struct output_column {
  weft_column column;
  node *error;

  node *word; /* of each row, or of each value of a list that is computed */
  weft_type stored_as;
  level *values;          /* of such a list */
  node *start, *length;   /* of any list */
  column_source *sources; /* in place of `word` */
  uint32_t source_count;
} output_column;

/* It begins the struct of each type. */
typedef struct expression_module {
  runnable run;
  workshop shop;
  compiler *compiler;
  level *rows; /* of the output, or those that fill the histogram */
  node *error; /* of each event, whatever is read */
  output_column *columns;
  uint32_t column_count;
  sink fill; /* of a histogram */
} expression_module;

/* module.c */

/* The body of a `create` hook. `compile` gets the module. */
weft_status module_create(weft_context *ctx, void (*compile)(void *module));
weft_status module_prune(weft_context *ctx);
void module_destroy(void *module);

/* The one expression that a parameter, or an item of one, holds. */
const source_text *text_in(compiler *c, const weft_tree *tree, const char *key);
const syntax *expression_in(compiler *c, const weft_tree *tree, const char *key);

/* Adds the loops of `from` or `for`. Either or both may be null. */
void add_loops(compiler *c, loops *over, const weft_tree *from, const weft_tree *clauses);

/* The rows that an expression such as `from` names, as an array. */
value rows_named(compiler *c, const syntax *at);

#define FOR_FIELD(module, text)                                                                    \
  { "for", WEFT_FIELD_TREE, offsetof(module, clauses), .help = (text), .optional = true }

/* For a type whose file has a function `create`. */
#define EXPRESSION_HOOKS                                                                           \
  .state_size = sizeof(run_state), .create = create, .prune = module_prune,                        \
  .destroy = module_destroy

/* columns.c */

/* One of the values for each row: the first whose flag in `chosen` is set, or else the last. It
 * replaces a column of the same name. Of several, all are numbers or come unchanged from columns
 * that are alike. */
void add_column(expression_module *self, const char *name, const value *values, node *const *chosen,
                uint32_t count, const syntax *at);

/* From a map of names to expressions, each of which sees those before it. */
void add_named_columns(expression_module *self, const weft_tree *columns);

void declare_output(expression_module *self, const char *name);

/* Plans the steps for the columns that are left in the output. */
void plan_output(expression_module *self, const weft_schema *left);

#endif
