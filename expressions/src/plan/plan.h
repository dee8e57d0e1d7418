/* A plan is the steps that compute some nodes for a batch, with the arrays and levels that they
 * use. It is made once, and is constant while the job runs. Arrays and levels count from 1. */
#ifndef WEFT_EXPRESSIONS_PLAN_H
#define WEFT_EXPRESSIONS_PLAN_H

#include "graph/graph.h"
#include "plan/instructions.h"

typedef struct planned_array {
  enum {
    ARRAY_SCRATCH,
    ARRAY_INPUT,
    ARRAY_OFFSETS,
    ARRAY_OUTPUT,
    ARRAY_PASSED,
    ARRAY_IDS,
    ARRAY_REASONS
  } kind;
  weft_type type;
  uint32_t level; /* that it has an entry for each instance of; or 0 */
  uint32_t spare; /* entries beyond those */
  const input *table;
  uint32_t column; /* of the input before pruning, or of the output after it */
  column_part part;
  uint32_t last_step;    /* that uses it, from 1 */
  uint32_t next_to_free; /* after that step; or 0 */
} planned_array;

typedef struct planned_level {
  const input *table; /* whose rows it is; or null */
  uint32_t parent, offsets;
  bool at_most_one; /* for each parent, so it needs no count from the device */
} planned_level;

/* An instruction, and what each batch fills in. */
typedef struct planned_instruction {
  instruction code;
  uint32_t array, skip; /* it starts that many entries into the array */
  const node *size;     /* the OP_SIZE that gives its constant; or null */
} planned_instruction;

typedef enum step_kind {
  STEP_PASS,
  STEP_CLEAR,   /* `to` */
  STEP_COUNT,   /* the level, whose offsets hold counts; and then wait for the total */
  STEP_OFFSETS, /* from those counts */
  STEP_PARENTS,
  STEP_COMPOSE,
  STEP_REDUCE,
  STEP_SORT,
  STEP_PUT,        /* the output, with the level's instances as its rows */
  STEP_PUT_VALUES, /* of the list `to`: one for each instance of the level, or else those of the
                      inputs in `from` */
  STEP_COPY        /* values of any width */
} step_kind;

typedef struct step {
  step_kind kind;
  uint32_t level, to;
  uint32_t *from, from_count; /* arrays, which may be 0 */
  reduction how;
  planned_instruction *code;
  uint32_t length;
  uint32_t first_to_free; /* of the scratch arrays that no later step uses; or 0 */
  bool fills;             /* the histogram, so it is left for `consume` */
} step;

typedef struct plan {
  graph *graph;
  planned_array *arrays;
  planned_level *levels;
  step *steps;
  uint32_t array_count, level_count, step_count;
} plan;

/* What a pass does with its results: OP_STORE to an array, OP_FAIL or OP_FILL. */
typedef struct sink {
  operation op;
  node *operands[MOST_OPERANDS];
  uint32_t array;
} sink;

/* plan.c */

void plan_begin(plan *self, graph *of);
uint32_t plan_add_array(plan *self, planned_array array);

/* `from` is copied. */
void plan_add_step(plan *self, step added, const uint32_t *from, uint32_t count);

/* Each of these adds the steps that it needs, unless they are there, and gives a number. */
uint32_t plan_level(plan *self, level *of);
uint32_t plan_offsets(plan *self, level *inner, level *outer);

/* An array with the node's values for that level, as that type. */
uint32_t plan_values(plan *self, node *values, level *of, weft_type type);

/* The array of a node that is one by its nature, such as a column. */
uint32_t plan_array(plan *self, node *array);

/* The operands of the sinks are of that level, or of none. */
void plan_pass(plan *self, level *over, const sink *sinks, uint32_t count);

/* Once all steps are added. */
void plan_end(plan *self);

/* Whether a pass finds the node in an array, and does not compute it. */
static inline bool is_in_memory(const node *self) {
  return self->notes.array || self->op >= OP_COLUMN;
}

/* The operands of a node that a pass needs in registers: all but the source of a gather. */
static inline node *register_operand(const node *self, int which) {
  if (is_in_memory(self)) return NULL;
  return self->op != OP_GATHER ? self->operands[which] : which == 0 ? self->operands[1] : NULL;
}

/* registers.c: adds the step, once all arrays that it reads are planned. */
void plan_instructions(plan *self, uint32_t over, const sink *sinks, uint32_t count);

#endif
