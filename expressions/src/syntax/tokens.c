#include "syntax/tokens.h"

#include <errno.h>
#include <locale.h>
#include <math.h>

/* The longer come first. */
static const char *const symbols[] = {
    "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "::", "->", "+", "-", "*", "/", "%",
    "<",  ">",  "&",  "|",  "^",  "~",  "!",  "(",  ")",  "[",  "]",  ",",  ".", ":", "=", "?"};
static const char *const keywords[] = {"and", "or", "not", "if",    "else",
                                       "for", "in", "is",  "lambda"};

static bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/* Any character beyond ASCII counts as a letter. */
static bool is_in_name(char c) {
  return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c & 0x80);
}

static double parse_real(workshop *shop, const char *digits, char **end) {
  const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
  require_ok(shop, weft_allocated(plain));
  const double real = strtod_l(digits, end, plain);
  freelocale(plain);
  return real;
}

static void read_number(workshop *shop, const source_text *in, token *self) {
  const char *first = in->text + self->begin, *at = first;
  const char prefix = first[0] == '0' ? (char)(first[1] | 0x20) : '\0';
  const int base = prefix == 'x' ? 16 : prefix == 'o' ? 8 : prefix == 'b' ? 2 : 10;
  while (is_in_name(*at) ||
         (base == 10 && (*at == '.' || ((*at == '+' || *at == '-') && (at[-1] | 0x20) == 'e'))))
    at++;
  self->end = (uint32_t)(at - in->text);

  char *digits = allocate(shop, (size_t)(at - first) + 1, 1), *end = digits;
  for (const char *c = first + (base == 10 ? 0 : 2); c < at; c++)
    if (*c != '_') *end++ = *c;
  self->kind = base == 10 && strpbrk(digits, ".eE") ? TOKEN_FLOAT : TOKEN_INTEGER;
  errno = 0;
  if (self->kind == TOKEN_FLOAT)
    self->real = parse_real(shop, digits, &end);
  else
    self->integer = strtoll(digits, &end, base);
  const bool overflows = self->kind == TOKEN_INTEGER && errno == ERANGE;
  if (*end || end == digits)
    refuse_at(
        shop, in, self->begin, "'%.*s' is not a number%s", (int)WEFT_MIN(at - first, 40), first,
        end > digits && strspn(end, "fFuUlL") == strlen(end) ? "; leave out the letters at its end"
                                                             : "");
  if (overflows)
    refuse_at(shop, in, self->begin, "this integer does not fit in 64 bits with a sign");
  if (self->kind == TOKEN_INTEGER && base == 10 && *digits == '0' && self->integer)
    refuse_at(shop, in, self->begin, "an integer cannot begin with 0; write 0o for an octal one");
}

token read_token(workshop *shop, const source_text *in, uint32_t from) {
  from += (uint32_t)strspn(in->text + from, " \t\r\n");
  const char *at = in->text + from;
  token self = {TOKEN_END, from, from, ""};
  if (!*at) return self;
  if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
    read_number(shop, in, &self);
    return self;
  }
  if (from == strspn(in->text, "+-") && strcmp(at, ".inf") == 0) /* as YAML spells it */
    return (token){TOKEN_FLOAT, from, from + 4, "", .real = INFINITY};
  if (*at == '"' || *at == '\'') {
    const char *close = strchr(at + 1, *at), *escape = strchr(at, '\\');
    if (!close) refuse_at(shop, in, from, "this text has no closing quote");
    if (escape && escape < close)
      refuse_at(shop, in, (size_t)(escape - in->text), "a text cannot hold a backslash");
    return (token){TOKEN_TEXT, from, (uint32_t)(close + 1 - in->text),
                   print(shop, "%.*s", (int)(close - at - 1), at + 1)};
  }
  while (is_in_name(in->text[self.end])) self.end++;
  if (self.end > from) {
    self.kind = TOKEN_NAME;
    self.text = print(shop, "%.*s", (int)(self.end - from), at);
    for (size_t i = 0; i < WEFT_COUNT_OF(keywords); i++)
      if (strcmp(self.text, keywords[i]) == 0) self.kind = TOKEN_SYMBOL;
    return self;
  }
  for (size_t i = 0; i < WEFT_COUNT_OF(symbols); i++)
    if (strncmp(at, symbols[i], strlen(symbols[i])) == 0)
      return (token){TOKEN_SYMBOL, from, from + (uint32_t)strlen(symbols[i]), symbols[i]};
  refuse_at(shop, in, from, "this character has no meaning in an expression%s",
            *at == ';' || *at == '{' ? ", which has no statements" : "");
}
