/* Four-vectors, and angles between them. */
#include "meaning/meaning.h"

#include <weft/internal/tables.h>

static const char *const properties[] = {"px", "py", "pz", "energy", "pt", "eta", "phi", "mass"};
enum { PT = COMPONENTS, ETA, PHI, MASS };
const weft_texts vector_properties = {WEFT_COUNT_OF(properties), properties};

static const char *missing_column(const input *table) {
  for (int p = PT; p <= MASS; p++) {
    const int found = weft_schema_find(table->schema, properties[p]);
    const weft_column *column = found < 0 ? NULL : &table->schema->columns[found];
    if (!column || column->list || column->row_of || !weft_column_is_scalar(column))
      return properties[p];
  }
  return NULL;
}

bool has_momentum(const input *table) {
  return !missing_column(table);
}

static node *square(graph *g, node *x) {
  return binary(g, OP_MUL, x, x);
}

static node *sum_of_squares(graph *g, node *const *terms, int count) {
  return count == 1
             ? square(g, *terms)
             : binary(g, OP_ADD_SQUARE, sum_of_squares(g, terms, count - 1), terms[count - 1]);
}

/* They are computed for all rows of the table, once, however many combinations need them. */
value as_vector(compiler *c, value self, const syntax *at) {
  graph *g = &c->graph;
  if (self.kind == KIND_VECTOR) return self;
  if (self.kind != KIND_ROW)
    mistake(c, at, "expected a row or a four-vector, but this is %s", describe(c, &self));
  const input *table = self.table;
  if (!has_momentum(table))
    mistake(
        c, at,
        "rows add as four-vectors if they have pt, eta, phi and mass, and '%s' has no number '%s'",
        table->name, missing_column(table));
  node *row = table->rows ? place(g, table->rows) : self.word, *of[WEFT_COUNT_OF(properties)];
  for (int p = PT; p <= MASS; p++) {
    const value column =
        column_value(c, table, (uint32_t)weft_schema_find(table->schema, properties[p]), row, at);
    of[p] = float_word(c, &column);
  }
  of[PX] = binary(g, OP_MUL, of[PT], unary(g, OP_cos, of[PHI]));
  of[PY] = binary(g, OP_MUL, of[PT], unary(g, OP_sin, of[PHI]));
  of[PZ] = binary(g, OP_MUL, of[PT], unary(g, OP_sinh, of[ETA]));
  of[ENERGY] =
      unary(g, OP_sqrt, sum_of_squares(g, (node *[]){of[PX], of[PY], of[PZ], of[MASS]}, 4));
  value vector = {KIND_VECTOR, first_error(c, self.error, self.on_use)};
  for (int p = 0; p < COMPONENTS; p++)
    vector.momentum[p] = table->rows ? gather(g, of[p], self.word) : of[p];
  return vector;
}

value add_vectors(compiler *c, const value *a, const value *b, const syntax *at) {
  value sum = as_vector(c, *a, at->first);
  const value other = as_vector(c, *b, at->last);
  sum.error = first_error(c, sum.error, other.error);
  for (int p = 0; p < COMPONENTS; p++)
    sum.momentum[p] = binary(&c->graph, OP_ADD, sum.momentum[p], other.momentum[p]);
  return sum;
}

static node *mass_of(graph *g, node *const *momentum) {
  node *squared = square(g, momentum[ENERGY]);
  for (int p = PX; p <= PZ; p++) squared = binary(g, OP_SUB_SQUARE, squared, momentum[p]);
  return unary(g, OP_ROOT_OR_0, squared);
}

bool vector_property(compiler *c, const value *vector, const char *name, value *found) {
  graph *g = &c->graph;
  node *const *momentum = vector->momentum;
  int p = 0;
  while (p <= MASS && strcmp(properties[p], name) != 0) p++;
  if (p > MASS) return false;
  *found = (value){KIND_FLOAT, vector->error};
  if (p < COMPONENTS) found->word = momentum[p];
  if (p == PT || p == ETA) found->word = unary(g, OP_sqrt, sum_of_squares(g, momentum, 2));
  if (p == ETA) found->word = unary(g, OP_asinh, binary(g, OP_DIV, momentum[PZ], found->word));
  if (p == PHI) found->word = binary(g, OP_atan2, momentum[PY], momentum[PX]);
  if (p == MASS) found->word = mass_of(g, momentum);
  return true;
}

/* A number stands for itself. */
static value difference(compiler *c, const value *operands, const char *name, const syntax *at) {
  value of[2];
  for (int i = 0; i < 2; i++) {
    const syntax *argument = i ? at->last : at->first;
    const bool is_angle = is_number(&operands[i]) && is_spelt(at, "delta_phi");
    if (!is_angle && operands[i].kind != KIND_ROW && operands[i].kind != KIND_VECTOR)
      mistake(c, argument, "%s takes rows or four-vectors, but this is %s", at->text,
              describe(c, &operands[i]));
    of[i] = as_number(c, is_angle ? operands[i] : attribute_of(c, operands[i], name, argument),
                      argument);
  }
  return (value){KIND_FLOAT, first_error(c, of[0].error, of[1].error),
                 binary(&c->graph, OP_SUB, float_word(c, &of[0]), float_word(c, &of[1]))};
}

value delta_phi(compiler *c, const value *operands, const syntax *at) {
  graph *g = &c->graph;
  value angle = difference(c, operands, "phi", at);
  node *turn = real(g, 2 * M_PI), *turns = unary(g, OP_RINT, binary(g, OP_DIV, angle.word, turn));
  angle.word = binary(g, OP_SUB, angle.word, binary(g, OP_MUL, turns, turn));
  return angle;
}

value delta_r(compiler *c, const value *operands, const syntax *at) {
  const value eta = difference(c, operands, "eta", at), phi = delta_phi(c, operands, at);
  return (value){
      KIND_FLOAT, first_error(c, eta.error, phi.error),
      unary(&c->graph, OP_sqrt, sum_of_squares(&c->graph, (node *[]){eta.word, phi.word}, 2))};
}
