/* Expressions as trees. The grammar is Python's, with C's `&&`, `||` and `!` besides. */
#ifndef WEFT_EXPRESSIONS_SYNTAX_H
#define WEFT_EXPRESSIONS_SYNTAX_H

#include "refusal.h"

enum { LONGEST_EXPRESSION = 4000, DEEPEST_EXPRESSION = 100 };

/* With each kind, its children. */
typedef enum syntax_kind {
  SYNTAX_INTEGER,
  SYNTAX_FLOAT,
  SYNTAX_TEXT,
  SYNTAX_NAME,
  SYNTAX_NOTHING,   /* a bound of a slice that is left out */
  SYNTAX_ATTRIBUTE, /* the object; `text` is the name */
  SYNTAX_INDEX,     /* the object, the index */
  SYNTAX_SLICE,     /* the object, both bounds */
  SYNTAX_CALL,      /* the arguments; `text` is the function */
  SYNTAX_UNARY,     /* the operand; `text` is the operator */
  SYNTAX_BINARY,    /* the operands, likewise */
  SYNTAX_LOGIC,     /* two or more operands of one `and` or `or`, in either spelling */
  SYNTAX_COMPARE,   /* the operands; each but the first has its relation as its `label` */
  SYNTAX_IF,        /* the value, the condition, the other value */
  SYNTAX_TUPLE,     /* the items */
  SYNTAX_GENERATOR, /* the element, then the clauses */
  SYNTAX_FOR,       /* a clause: what it goes through, then the names */
  SYNTAX_FILTER     /* a clause: the condition */
} syntax_kind;

typedef struct syntax {
  syntax_kind kind;
  const source_text *in;
  uint32_t begin, end, mark; /* bytes of the text */
  const char *text;
  const char *label; /* the keyword of an argument, or a relation */
  int64_t integer;
  double real;
  bool parenthesised;
  unsigned depth, count;
  struct syntax *first, *last, *next;
} syntax;

#define FOR_EACH_CHILD(child, parent)                                                              \
  for (const syntax *child = (parent)->first; child; child = child->next)

/* Both borrow `in`. */
const syntax *parse_expression(workshop *shop, const source_text *in);

/* Clauses such as "a in Jet if a.pt > 30 for b in Muon". The first is returned. */
const syntax *parse_clauses(workshop *shop, const source_text *in);

static inline bool is_spelt(const syntax *self, const char *text) {
  return self->text && strcmp(self->text, text) == 0;
}

#endif
