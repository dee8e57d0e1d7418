/* The intermediate form: what a module computes for a whole batch, as a graph of nodes.
 *
 * A *level* is a set of *instances*: the events, the rows of a table, or the turns of a loop. Each
 * instance has a parent in the level above, and the children of one parent lie together, in order.
 * An instance's *place* counts from the level's first, and its *rank* from its parent's first
 * child.
 *
 * A node has a value for each instance of its level, which is the deepest of its operands'. So what
 * does not depend on a loop is computed outside it. Equal nodes are made only once.
 *
 * A node with a *hole* in it describes the elements of an array. It is never computed; a loop over
 * the array fills the hole with its rank. */
#ifndef WEFT_EXPRESSIONS_GRAPH_H
#define WEFT_EXPRESSIONS_GRAPH_H

#include "graph/operations.h"
#include "refusal.h"

typedef struct node node;
typedef struct level level;

/* A table that the module reads. */
typedef struct input {
  const char *name, *origin;
  weft_port *port;
  const weft_schema *schema; /* before pruning */
  weft_extent extent;
  level *rows; /* shared by tables with the same rows; null for conditions */
  uint32_t index;
  struct input *next;
} input;

struct level {
  level *parent; /* null for the events */
  unsigned depth;
  const input *table; /* whose rows these are; or else */
  node *count;        /* of each parent's children */
  bool repeats;       /* it may visit a row many times */
  level *next;

  uint32_t slot; /* the plan's; 0 until it has one */
};

typedef enum column_part { COLUMN_VALUES, COLUMN_STARTS, COLUMN_LENGTHS } column_part;

struct node {
  /* These say which node it is. */
  operation op;
  weft_type type; /* of an array in memory */
  node *operands[3];
  level *level;   /* null if it is the same for all */
  const void *of; /* the input of a column or size, the level that is bounded or reduced, or the
                     column that is searched */
  uint64_t constant;

  uint32_t holes; /* a bit for each that it has */
  bool unsure;    /* as an index, it may be out of range where its result is not used */
  bool is_flag;   /* it is 0 or 1 */
  double bound;   /* on its magnitude, as an integer */
  unsigned depth;

  node *next_in_bucket;
  struct {
    uint32_t walk;  /* the last that came by */
    node *becomes;  /* in that walk */
    uint32_t array; /* the plan's, that holds its values; or 0 */
    uint32_t order; /* in the pass that is being planned */
  } notes;
};

enum { BUCKETS = 1024, MOST_NODES = 100000, DEEPEST_NODE = 1000, DEEPEST_LEVEL = 32 };

typedef struct graph {
  workshop *shop;
  level events, *levels;
  input *inputs;
  uint32_t input_count, node_count, walk;
  node *buckets[BUCKETS];
} graph;

/* nodes.c */

node *intern(graph *g, node model);
node *integer(graph *g, int64_t number);
node *real(graph *g, double number);

static inline bool is_constant(const node *self) {
  return self->op == OP_CONSTANT;
}

static inline bool equals(const node *self, int64_t number) {
  return is_constant(self) && self->constant == (uint64_t)number;
}

/* Notes a bound that the operands' own do not show. */
static inline node *at_most(node *self, double bound) {
  self->bound = fmin(self->bound, bound);
  return self;
}

/* Arithmetic. Operands that it does not have are null. */
node *compute(graph *g, operation op, node *a, node *b, node *c, uint64_t constant);

static inline node *unary(graph *g, operation op, node *a) {
  return compute(g, op, a, NULL, NULL, 0);
}

static inline node *binary(graph *g, operation op, node *a, node *b) {
  return compute(g, op, a, b, NULL, 0);
}

static inline node *choose(graph *g, node *condition, node *yes, node *no) {
  return compute(g, OP_CHOOSE, condition, yes, no, 0);
}

static inline node *negated(graph *g, node *flag) {
  return binary(g, OP_XOR, flag, integer(g, 1));
}

/* Either flag may be null, which is true. */
static inline node *both(graph *g, node *a, node *b) {
  return a && b ? binary(g, OP_AND, a, b) : a ? a : b;
}

/* The same number, to be checked wherever it serves as an index. */
node *unsure(graph *g, node *index);

/* The value of `source` at that place of its level or array. An unsure index that is out of range
 * gives 0. */
node *gather(graph *g, node *source, node *index);

/* How many of the `count` values of a column from `first` on are below the float `wanted`, or for
 * `right` not above it. They must rise. */
node *search(graph *g, const node *sorted, node *first, node *count, node *wanted, bool right);

/* A node like one that has a hole, with other operands. */
node *rebuild(graph *g, const node *old, node *const *of);

node *hole(graph *g, unsigned which);

/* A copy with `rank` in that hole. */
node *fill_hole(graph *g, node *self, unsigned which, node *rank);

/* levels.c */

/* Null stands above all levels. */
level *deeper(level *a, level *b);
bool is_within(const level *inner, const level *outer);

level *table_level(graph *g, const input *table);

/* `count` is from 0 on. */
level *expand(graph *g, level *parent, node *count);

/* The value that each instance of `to` has from its ancestor. */
node *lift(graph *g, node *self, level *to);

node *place(graph *g, level *of);
node *rank_in(graph *g, level *of);
node *rank_in_event(graph *g, level *of);

/* For each instance of `outer`: the place of its first descendant in `inner`, and their number. */
node *first_within(graph *g, level *inner, level *outer);
node *count_within(graph *g, level *inner, level *outer);

/* What `self` is at those places of the level `in`. Indices are computed anew, and not stored. */
node *value_at(graph *g, node *self, level *in, node *places);

/* Only those of `mask` count, for the least; it may be null. */
node *reduce(graph *g, reduction how, node *values, node *mask, level *inner, level *outer);

/* For each instance, the rank of the one that takes its place once its event's are sorted by key.
 */
node *sort_order(graph *g, node *keys, level *in);

/* A word of the event's id: its number, or else its run and lumi. */
node *id_word(graph *g, bool number);

/* Whether the event has passed the module's filters. */
node *passed(graph *g);

/* An array of an input. A list's values, and those of conditions, have no level. */
node *column_array(graph *g, const input *table, uint32_t column, column_part part, weft_type type);

/* The rows of conditions, or with a column the capacity of its list. */
enum { NO_COLUMN = UINT32_MAX >> 2 };
node *input_size(graph *g, const input *table, uint32_t column);

static inline uint32_t column_of(const node *array) {
  return (uint32_t)(array->constant >> 2);
}

/* sums.c */

/* OP_IADD or OP_ISUB, in the form that is cheapest to compute. Its level may be above theirs. */
node *index_sum(graph *g, operation op, node *a, node *b);

static inline node *offset_by(graph *g, node *first, node *rank) {
  return index_sum(g, OP_IADD, first, rank);
}

#endif
