/* The words of an expression. */
#ifndef WEFT_EXPRESSIONS_TOKENS_H
#define WEFT_EXPRESSIONS_TOKENS_H

#include "refusal.h"

typedef struct token {
  enum { TOKEN_END, TOKEN_NAME, TOKEN_INTEGER, TOKEN_FLOAT, TOKEN_TEXT, TOKEN_SYMBOL } kind;
  uint32_t begin, end;
  const char *
      text; /* as it is spelt; of a TOKEN_TEXT, what is between the quotes. Keywords are symbols. */
  int64_t integer;
  double real;
} token;

/* The one that begins at or after that byte. */
token read_token(workshop *shop, const source_text *in, uint32_t from);

#endif
