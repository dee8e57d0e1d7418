#include "meaning/meaning.h"

static value evaluate_tuple(compiler *c, const syntax *at) {
  value *items = NEW(c->graph.shop, value, at->count), tuple = {KIND_TUPLE, .items = items};
  FOR_EACH_CHILD(child, at) {
    value *item = &items[tuple.item_count++];
    *item = evaluate(c, child);
    tuple.error = first_error(c, tuple.error, item->error);
    item->error = NULL;
  }
  return tuple;
}

static value evaluate_generator(compiler *c, const syntax *at) {
  loops over;
  const value element = loops_over(c, &over, at);
  return loops_collect(c, &over, element, at->first);
}

static value evaluate_lazily(compiler *c, const syntax *at) {
  switch (at->kind) {
  case SYNTAX_INTEGER: return number_of(KIND_INTEGER, integer(&c->graph, at->integer));
  case SYNTAX_FLOAT: return number_of(KIND_FLOAT, real(&c->graph, at->real));
  case SYNTAX_TEXT: return (value){KIND_TEXT, .literal = at->text};
  case SYNTAX_NAME: return evaluate_name(c, at);
  case SYNTAX_ATTRIBUTE: return evaluate_attribute(c, at);
  case SYNTAX_INDEX: return evaluate_index(c, at);
  case SYNTAX_SLICE: return evaluate_slice(c, at);
  case SYNTAX_CALL: return evaluate_call(c, at);
  case SYNTAX_UNARY: return evaluate_unary(c, at);
  case SYNTAX_BINARY: return evaluate_binary(c, at);
  case SYNTAX_LOGIC: return evaluate_logic(c, at);
  case SYNTAX_COMPARE: return evaluate_comparison(c, at);
  case SYNTAX_IF: return evaluate_conditional(c, at);
  case SYNTAX_TUPLE: return evaluate_tuple(c, at);
  case SYNTAX_GENERATOR: return evaluate_generator(c, at);
  default: mistake(c, at, "expected a value");
  }
}

/* As in NumPy, an array fails as a whole if any element does, even one that is never used. */
value evaluate(compiler *c, const syntax *at) {
  value result = evaluate_lazily(c, at);
  if (result.kind != KIND_ARRAY || !result.items->error) return result;
  loops over;
  loops_over_array(c, &over, &result);
  result.error = loops_end(c, &over);
  value element = *result.items;
  element.error = NULL;
  result.items = kept(c, element);
  return result;
}
