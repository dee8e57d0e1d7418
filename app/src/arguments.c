#include "command.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <weft/internal/basics.h>

#define refuse(...) weft_fail(WEFT_ERROR_CONFIG, __VA_ARGS__)

/* `word` reads --NAME or --NAME=VALUE. */
static weft_status find_option(const command *self, const char *word, const option **found) {
  char typed[128], known[128];
  snprintf(typed, sizeof typed, "%.*s", (int)strcspn(word, "="), word);
  weft_nearest nearest = {.name = typed};
  for (*found = self->options; *found && (*found)->name; ++*found) {
    snprintf(known, sizeof known, "--%s", (*found)->name);
    if (strcmp(typed, known) == 0) return WEFT_OK;
    weft_nearest_offer(&nearest, known);
  }
  return refuse("unknown option '%s'%s", typed, nearest.hint);
}

static weft_status take_option(const command *self, int argc, char **argv, int *at,
                               given_option *given) {
  const option *found;
  WEFT_TRY(find_option(self, argv[*at], &found));
  const char *equals = strchr(argv[*at], '=');
  if (equals && !found->value) return refuse("--%s takes no value", found->name);
  *given = (given_option){found->name, equals ? equals + 1 : NULL};
  if (equals || !found->value) return WEFT_OK;
  if (++*at == argc || strncmp(argv[*at], "--", 2) == 0)
    return refuse("--%s needs a value: %s", found->name, found->value);
  given->value = argv[*at];
  return WEFT_OK;
}

weft_status arguments_parse(const command *self, int argc, char **argv, arguments *args) {
  WEFT_TRY(WEFT_NEW(args->operands, argc));
  WEFT_TRY(WEFT_NEW(args->options, argc));
  bool only_operands = false;
  for (int i = 0; i < argc; i++) {
    if (only_operands || argv[i][0] != '-' || !argv[i][1])
      args->operands[args->operand_count++] = argv[i];
    else if (strcmp(argv[i], "--") == 0)
      only_operands = true;
    else
      WEFT_TRY(take_option(self, argc, argv, &i, &args->options[args->option_count++]));
  }
  if (args->operand_count < self->least) return refuse("%s needs %s", self->name, self->operands);
  if (args->operand_count > self->most)
    return refuse("unexpected argument '%s'", args->operands[self->most]);
  return WEFT_OK;
}

void arguments_clear(arguments *args) {
  free(args->operands);
  free(args->options);
}

static const given_option *last_given(const arguments *args, const char *name) {
  for (int i = args->option_count; i-- > 0;)
    if (strcmp(args->options[i].name, name) == 0) return &args->options[i];
  return NULL;
}

const char *option_text(const arguments *args, const char *name) {
  const given_option *given = last_given(args, name);
  return given ? given->value : NULL;
}

bool option_flag(const arguments *args, const char *name) {
  return last_given(args, name) != NULL;
}

bool integer_parse(const char *text, uint64_t most, uint64_t *value) {
  char *end;
  errno = 0;
  *value = strtoull(text, &end, 10);
  return isdigit((unsigned char)text[0]) && !*end && errno == 0 && *value <= most;
}

weft_status option_integer(const arguments *args, const char *name, uint64_t least, uint64_t most,
                           uint64_t *value) {
  const char *text = option_text(args, name);
  if (!text || (integer_parse(text, most, value) && *value >= least)) return WEFT_OK;
  return refuse("--%s: '%s' is not a whole number from %" PRIu64 " to %" PRIu64, name, text, least,
                most);
}

weft_status option_real(const arguments *args, const char *name, double least, double most,
                        double *value) {
  const char *text = option_text(args, name);
  if (!text) return WEFT_OK;
  char *end;
  *value = strtod(text, &end);
  if (end != text && !*end && *value >= least && *value <= most) return WEFT_OK;
  return refuse("--%s: '%s' is not a number from %g to %g", name, text, least, most);
}
