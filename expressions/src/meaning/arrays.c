/* Arrays, as in NumPy: arithmetic on all elements, masks, indices and slices. */
#include "meaning/meaning.h"

value as_array(compiler *c, value self, const syntax *at) {
  graph *g = &c->graph;
  if (self.kind == KIND_ARRAY) return self;
  if (self.kind != KIND_TUPLE)
    mistake(c, at, "expected a table with many rows or an array, but this is %s%s",
            describe(c, &self),
            self.kind == KIND_ROW && self.table->extent == WEFT_PER_EVENT
                ? ", which has one row per event"
            : is_number(&self) && self.stored_in && self.stored_in->extent == WEFT_ROWS
                ? print(g->shop, " of one row; for all rows, write %s.%s", self.stored_in->name,
                        self.stored_in->schema->columns[self.column].name)
                : "");
  value element =
      self.item_count ? self.items[self.item_count - 1] : number_of(KIND_INTEGER, integer(g, 0));
  for (uint32_t i = self.item_count; i-- > 0;)
    element = either(c, binary(g, OP_IEQ, hole(g, 0), integer(g, i)), self.items[i], element, at);
  return (value){KIND_ARRAY, self.error, .count = integer(g, self.item_count),
                 .items = kept(c, element)};
}

typedef struct {
  unsigned hole;
  node *rank;
} filling;

static node *fill(compiler *c, node *old, const void *data) {
  const filling *with = data;
  return fill_hole(&c->graph, old, with->hole, with->rank);
}

value element_at(compiler *c, const value *array, node *rank) {
  return with_nodes(c, *array->items, fill, &(filling){array->hole, rank});
}

value unmasked(compiler *c, value array, const syntax *at) {
  if (!array.mask) return array;
  loops over;
  const value element = loops_over_array(c, &over, &array);
  return loops_collect(c, &over, element, at);
}

bool line_up(compiler *c, value *values, uint32_t count, const syntax *at, value *array) {
  graph *g = &c->graph;
  const value *first = NULL;
  bool masks_differ = false;
  for (value *it = values; it < values + count; it++) {
    if (it->kind != KIND_ARRAY) continue;
    if (it->items->kind == KIND_ARRAY)
      mistake(c, at, "this needs arrays with one axis; index the others first");
    if (!first) first = it;
    if (first->rows_of && it->rows_of && first->count != it->count)
      mistake(c, at,
              "'%s' and '%s' do not have the same rows, so their columns do not mix. For each "
              "pair, write a generator such as (... for a in %s for b in %s)",
              first->rows_of->name, it->rows_of->name, first->rows_of->name, it->rows_of->name);
    masks_differ |= it->mask != first->mask || (it->mask && it->count != first->count);
  }
  if (!first) return false;

  *array = (value){KIND_ARRAY};
  for (value *it = values; it < values + count; it++) {
    if (it->kind == KIND_ARRAY && masks_differ) *it = unmasked(c, *it, at);
    array->error = first_error(c, array->error, it->error);
    it->error = NULL;
    if (it->kind != KIND_ARRAY) continue;
    if (!array->count)
      *array = (value){KIND_ARRAY, array->error, .count = it->count, .mask = it->mask};
    array->error = first_error(
        c, array->error,
        error_if(c, binary(g, OP_INE, array->count, it->count), at, "the arrays differ in length"));
    if (array->count != it->count) array->count = binary(g, OP_IMIN, array->count, it->count);
    if (!array->rows_of) array->rows_of = it->rows_of;
    *it = *it->items;
  }
  return true;
}

value for_each_element(compiler *c, scalar_work *work, value *operands, uint32_t count,
                       const syntax *at) {
  value array;
  const bool is_array = line_up(c, operands, count, at, &array);
  node *error = NULL;
  for (value *it = operands; it < operands + count; it++) {
    error = first_error(c, error, it->error);
    it->error = NULL;
  }
  value result = work(c, operands, at);
  result.error = first_error(c, error, result.error);
  if (!is_array) return result;
  if (result.kind == KIND_ARRAY)
    mistake(c, at, "this would be an array of arrays; write a generator");
  array.items = kept(c, result);
  return array;
}

static value as_index(compiler *c, value index, const syntax *at) {
  if (index.kind == KIND_ROW)
    return (value){KIND_INTEGER, first_error(c, index.error, index.on_use), index.rank};
  if (index.kind != KIND_INTEGER && index.kind != KIND_BOOL)
    mistake(c, at, "an index must be an integer or an array of bools, but this is %s%s",
            describe(c, &index), index.kind == KIND_TEXT ? "; a column is written with a dot" : "");
  return as_number(c, index, at);
}

/* The result has the errors of the element and the index, and not those of the array. */
static value element_by_index(compiler *c, const value *array, value index, const syntax *at) {
  graph *g = &c->graph;
  index = as_index(c, index, at->last);
  node *from_end = binary(g, OP_ILT, index.word, integer(g, 0));
  node *rank = choose(g, from_end, binary(g, OP_IADD, index.word, array->count), index.word);
  node *inside = binary(g, OP_BELOW, rank, array->count);
  value element = element_at(
      c, array, equals(inside, 1) ? rank : unsure(g, choose(g, inside, rank, integer(g, 0))));
  node *beyond = error_if(c, negated(g, inside), at, "the index is past the end");
  element.error = first_error(c, first_error(c, index.error, beyond), element.error);
  return element;
}

static value masked(compiler *c, value array, value mask, const syntax *at) {
  value both_of[] = {array, mask}, result;
  line_up(c, both_of, 2, at, &result);
  result.mask = both(&c->graph, result.mask, both_of[1].word);
  result.items = kept(c, both_of[0]);
  return result;
}

value evaluate_index(compiler *c, const syntax *at) {
  value object = evaluate(c, at->first), index = evaluate(c, at->last), result;
  const bool is_fixed = index.kind == KIND_INTEGER && is_constant(index.word) && !index.error;
  if (object.kind == KIND_TUPLE && is_fixed && index.word->constant < object.item_count) {
    result = object.items[index.word->constant];
    result.error = object.error;
    return result;
  }
  if (index.kind == KIND_TEXT) as_index(c, index, at->last);
  object = as_array(c, object, at);
  if (index.kind == KIND_TUPLE) index = as_array(c, index, at->last);
  if (index.kind == KIND_ARRAY && index.items->kind == KIND_BOOL)
    return masked(c, object, index, at);

  object = unmasked(c, object, at);
  if (index.kind != KIND_ARRAY) {
    result = element_by_index(c, &object, index, at);
  } else {
    if (object.items->kind == KIND_ARRAY)
      mistake(c, at, "this would be an array of arrays; write a generator");
    const value element = element_by_index(c, &object, *index.items, at);
    result = (value){KIND_ARRAY,
                     index.error,
                     .count = index.count,
                     .mask = index.mask,
                     .items = kept(c, element),
                     .rows_of = index.rows_of};
  }
  result.error = first_error(c, object.error, result.error);
  return result;
}

/* Within 0 and the count, as Python clamps it. */
static node *slice_bound(compiler *c, const syntax *at, node *count, node *otherwise,
                         node **error) {
  graph *g = &c->graph;
  if (at->kind == SYNTAX_NOTHING) return otherwise;
  const value given = as_index(c, evaluate(c, at), at);
  node *zero = integer(g, 0),
       *from_end = binary(g, OP_IMAX, binary(g, OP_IADD, given.word, count), zero);
  *error = first_error(c, *error, given.error);
  return choose(g, binary(g, OP_ILT, given.word, zero), from_end,
                binary(g, OP_IMIN, given.word, count));
}

value evaluate_slice(compiler *c, const syntax *at) {
  graph *g = &c->graph;
  const value whole = unmasked(c, as_array(c, evaluate(c, at->first), at), at);
  value part = {KIND_ARRAY, whole.error, .hole = whole.hole};
  node *first = slice_bound(c, at->first->next, whole.count, integer(g, 0), &part.error);
  node *end = slice_bound(c, at->last, whole.count, whole.count, &part.error);
  part.count = binary(g, OP_IMAX, binary(g, OP_ISUB, end, first), integer(g, 0));
  part.items = kept(c, element_at(c, &whole, offset_by(g, first, hole(g, whole.hole))));
  return part;
}
