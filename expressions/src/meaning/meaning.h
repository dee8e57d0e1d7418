/* From the tree of an expression to nodes, with the checks of names and types.
 *
 * Nothing here branches. Both sides of an `if` are computed, and so is an *error*: a node with the
 * code of what Python would have raised, or 0. Only errors on the way that Python would have taken
 * reach the result. A value that cannot fail has a null error, which costs nothing. */
#ifndef WEFT_EXPRESSIONS_MEANING_H
#define WEFT_EXPRESSIONS_MEANING_H

#include "graph/graph.h"
#include "syntax/syntax.h"

#include <weft/ports.h>

typedef enum kind {
  KIND_BOOL,
  KIND_INTEGER,
  KIND_FLOAT,
  KIND_TEXT,
  KIND_ROW,
  KIND_VECTOR,
  KIND_ARRAY,
  KIND_TUPLE
} kind;

enum { PX, PY, PZ, ENERGY, COMPONENTS };

typedef struct value {
  kind kind;
  node *error;
  node *word; /* a number; or a row's place in its table */
  node
      *on_use; /* an error, unless it is only passed on: a link of -1, or a u64 that is too large */

  const input *table; /* of a row */
  node *rank;         /* of a row in its event */
  node *momentum[COMPONENTS];
  const char *literal; /* a text in quotes */

  /* An array. Its element and mask have the hole. A tuple has only `items`. */
  node *count, *mask;
  const struct value *items; /* the element, or the tuple's */
  uint32_t item_count;
  unsigned hole;
  const input *rows_of; /* the table whose rows it has, before the mask */

  /* What comes from a column unchanged. `row` is set if it is all that the row has there, and
   * `item` if it is a number or text, or an array of those end to end from there. */
  const input *stored_in;
  uint32_t column;
  node *row, *item;

  bool is_cast; /* to this type, by a function such as float32 */
  weft_type type;
} value;

typedef struct binding {
  const char *name;
  value value;
  struct binding *outer;
} binding;

/* A flag without which the result at hand is not used, so loops for it may be left out. */
typedef struct guard {
  node *flag;
  const struct guard *outer;
} guard;

typedef struct scope {
  binding *names;
  level *level;
  const guard *guards;
} scope;

typedef struct compiler {
  graph graph;
  weft_context *ctx;
  scope scope;
  value *row;               /* of `from`, whose columns are names; or null */
  const level *chosen;      /* the rows that a `select` keeps; or null */
  node *turn;               /* for each of those, which of its event's turns it was */
  const weft_tree *columns; /* that the module will define; or null */
  const char **failures;
  uint32_t failure_count, draws;
} compiler;

#define mistake(c, at, ...) refuse_at((c)->graph.shop, (at)->in, (at)->mark, __VA_ARGS__)

/* evaluate.c */
value evaluate(compiler *c, const syntax *at);

/* values.c */

static inline value number_of(kind of, node *word) {
  return (value){of, .word = word};
}

static inline bool is_number(const value *self) {
  return self->kind <= KIND_FLOAT;
}

/* Such as "a float" or "a row of 'Jet'". */
const char *describe(compiler *c, const value *self);

/* An error where the flag is set. Its message quotes that part of the expression. */
node *error_if(compiler *c, node *flag, const syntax *at, const char *cause);
node *first_error(compiler *c, node *a, node *b);

/* The error where the flag is set, which it always is if it is null. */
node *error_where(compiler *c, node *flag, node *error);

/* Refuses what is no number, and adds the error of using it. */
value as_number(compiler *c, value self, const syntax *at);
node *float_word(compiler *c, const value *number);
value as_truth(compiler *c, value self, const syntax *at);

/* One of two numbers, rows or four-vectors. It has no error. */
value either(compiler *c, node *flag, value yes, value no, const syntax *at);

/* A copy in which each node has gone through `change`. */
value with_nodes(compiler *c, value self, node *(*change)(compiler *c, node *old, const void *data),
                 const void *data);

/* The deepest that it depends on; at least the events. */
level *level_of(compiler *c, const value *self);

const value *kept(compiler *c, value self);
void bind_name(compiler *c, const char *name, value to);
void add_guard(compiler *c, node *flag);

/* tables.c */

const input *input_of(compiler *c, const char *origin);

/* A sequence of rows; a row, if it has one per event; or a filter's decision. */
value table_value(compiler *c, const input *table, const syntax *at);
value column_value(compiler *c, const input *table, uint32_t column, node *row, const syntax *at);

/* What a link of -1 is. */
value no_row(compiler *c, const input *table, const syntax *at);

/* A column of a row, or a property of a four-vector; of each, in an array. */
value attribute_of(compiler *c, value object, const char *name, const syntax *at);

/* The table that a column of links points into, or null. */
const input *linked_table(compiler *c, const input *table, uint32_t column);

/* names.c */

value evaluate_name(compiler *c, const syntax *at);
value evaluate_attribute(compiler *c, const syntax *at);

/* The deepest level of the names that it uses. */
level *level_of_names(compiler *c, const syntax *at);

/* arrays.c */

/* Tuples become arrays; all else is refused. */
value as_array(compiler *c, value self, const syntax *at);
value element_at(compiler *c, const value *array, node *rank);

/* The same elements, with no mask. */
value unmasked(compiler *c, value array, const syntax *at);

/* Gives the arrays among the values one length and mask, and replaces them by their elements.
 * Returns false if there is none, and else gives an array that lacks only its element. */
bool line_up(compiler *c, value *values, uint32_t count, const syntax *at, value *array);

/* Does `work` on values that are no arrays, or on each element of those that are. It need not look
 * at their errors. */
typedef value scalar_work(compiler *c, const value *operands, const syntax *at);
value for_each_element(compiler *c, scalar_work *work, value *operands, uint32_t count,
                       const syntax *at);

value evaluate_index(compiler *c, const syntax *at);
value evaluate_slice(compiler *c, const syntax *at);

/* loops.c */

/* Loops within each other, from the level `top` down to the scope's. */
typedef struct loops {
  scope outside;
  level *top;
  node *mask;                      /* of the turns that count in the innermost; or null */
  node *errors[DEEPEST_LEVEL + 1]; /* by the depth of their level */
} loops;

void loops_begin(compiler *c, loops *self, level *top);
void loops_add_error(compiler *c, loops *self, node *error);
void loops_filter(compiler *c, loops *self, value truth);

/* Adds a loop over the array, and gives its element. */
value loops_enter(compiler *c, loops *self, const value *array);

/* Adds the clauses from this one on, and binds their names. */
void loops_add_clauses(compiler *c, loops *self, const syntax *first);

/* Adds a level with only the turns that count, if there are others. */
void loops_compact(compiler *c, loops *self);

/* Goes back to the scope outside, and gives the first error of any turn. */
node *loops_end(compiler *c, loops *self);

/* The same for `any`: no turn after the first with the flag counts. `*found` says if there is one.
 */
node *loops_end_at(compiler *c, loops *self, node *flag, node **found);

/* Begins loops over a generator or an array, and gives the element, whose error they have. */
value loops_over(compiler *c, loops *self, const syntax *sequence);
value loops_over_array(compiler *c, loops *self, const value *array);

/* Ends the loops, with an array of their elements. */
value loops_collect(compiler *c, loops *self, value element, const syntax *at);

/* operators.c */
value evaluate_unary(compiler *c, const syntax *at);
value evaluate_binary(compiler *c, const syntax *at);
scalar_work binary_of_scalars;
value integer_arithmetic(compiler *c, const char *symbol, node *a, node *b, const syntax *at);

/* conditions.c */
value evaluate_logic(compiler *c, const syntax *at);
value evaluate_comparison(compiler *c, const syntax *at);
value evaluate_conditional(compiler *c, const syntax *at);

/* Of two numbers. */
node *is_less(compiler *c, const value *a, const value *b);

/* functions.c */
value evaluate_call(compiler *c, const syntax *at);

/* reductions.c: each takes a call. */
value call_len(compiler *c, const syntax *at);
value call_sum(compiler *c, const syntax *at);
value call_extreme(compiler *c, const syntax *at);
value call_argument_of_extreme(compiler *c, const syntax *at);
value call_any_or_all(compiler *c, const syntax *at);

/* vectors.c */
bool has_momentum(const input *table);

/* Of a row or four-vector. */
value as_vector(compiler *c, value self, const syntax *at);
value add_vectors(compiler *c, const value *a, const value *b, const syntax *at);

/* False if a four-vector has no property of that name. */
bool vector_property(compiler *c, const value *vector, const char *name, value *found);
extern const weft_texts vector_properties;

value delta_phi(compiler *c, const value *operands, const syntax *at);
value delta_r(compiler *c, const value *operands, const syntax *at);

#endif
