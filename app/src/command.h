/* What a command declares, and what it gets. Parsing and help come from the declaration. */
#ifndef WEFT_APP_COMMAND_H
#define WEFT_APP_COMMAND_H

#include <stdbool.h>
#include <stdint.h>
#include <weft/status.h>

typedef struct option {
  const char *name;  /* without the dashes */
  const char *value; /* such as "FILE"; null for a flag */
  const char *help;
} option;

typedef struct given_option {
  const char *name, *value;
} given_option;

/* The strings are borrowed from argv. */
typedef struct arguments {
  int operand_count, option_count;
  const char **operands;
  given_option *options; /* in the order given */
  const char *program;   /* argv[0] */
} arguments;

enum { ANY_NUMBER = INT32_MAX };

typedef struct command {
  const char *name;
  const char *operands; /* such as "OUT FILE..." */
  int least, most;      /* how many operands */
  const char *summary;  /* one line */
  const char *details;  /* more lines for its own help; may be null */
  const char *example;
  const option *options; /* ends with {0}; may be null */

  /* A failure's message, unless empty, is printed. See command_exit_status(). */
  weft_status (*run)(const arguments *args);
} command;

#define COMMAND(name) extern const command name##_command;
#include "commands.h"
#undef COMMAND

/* Prints a failure's message. WEFT_ERROR_CONFIG gives 2, and any other failure 1. */
int command_exit_status(weft_status status);

/* For a command that has said all itself, and returns WEFT_OK. */
void command_conclude(int exit_status);

/* `argv` follows the command's name. Give `args` to arguments_clear() even if this fails. */
weft_status arguments_parse(const command *self, int argc, char **argv, arguments *args);
void arguments_clear(arguments *args);

/* The option's last value, or null if it is not given. */
const char *option_text(const arguments *args, const char *name);
bool option_flag(const arguments *args, const char *name);

/* These leave `*value` as it is if the option is not given. */
weft_status option_integer(const arguments *args, const char *name, uint64_t least, uint64_t most,
                           uint64_t *value);
weft_status option_real(const arguments *args, const char *name, double least, double most,
                        double *value);

/* Whether all of `text` is a whole number from 0 to `most`. */
bool integer_parse(const char *text, uint64_t most, uint64_t *value);

#endif
