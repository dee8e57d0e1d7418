/* The commands that a user needs next, ready to paste into a shell. */
#include "outcome.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <weft/internal/text.h>

static void print_word(const char *word) {
  bool plain = word[0];
  for (const char *c = word; *c; c++) plain &= isalnum((unsigned char)*c) || strchr("_-./:,=+", *c);
  fputs(plain ? " " : " '", stderr);
  for (const char *c = word; *c; c++) {
    size_t control = weft_text_control_length(c);
    if (control == 2) fprintf(stderr, "'$'\\x%02X''", (unsigned char)*c++);
    if (*c == '\'') fputs("'\\'", stderr);
    if (control)
      fprintf(stderr, "'$'\\x%02X''", (unsigned char)*c);
    else
      fputc(*c, stderr);
  }
  if (!plain) fputc('\'', stderr);
}

/* `without` ends with null. */
static void print_command(const arguments *args, const char *const *without) {
  fputc(' ', stderr);
  print_word(args->program);
  print_word("run");
  print_word(args->operands[0]);
  for (int i = 0; i < args->option_count; i++) {
    const given_option *given = &args->options[i];
    const char *const *name = without;
    while (*name && strcmp(*name, given->name) != 0) name++;
    if (*name) continue;
    fprintf(stderr, " --%s", given->name);
    if (given->value) print_word(given->value);
  }
}

static bool keeps_output(const weft_job *job) {
  const weft_outline *outline = weft_job_outline(job);
  for (uint32_t i = 0; i < outline->module_count; i++)
    if (outline->modules[i].kind == WEFT_WRITER && strcmp(outline->modules[i].type, "discard") != 0)
      return true;
  return false;
}

void advice_print(const arguments *args, const weft_job *job, weft_status status) {
  if (option_flag(args, "diagnose")) return;
  const char *in_flight = weft_job_report(job)->in_flight;
  if (in_flight[0]) {
    fputs("To find the module and event at fault, run the events in flight one at a time:\n",
          stderr);
    print_command(
        args, (const char *const[]){"events", "force", "resume", "shard", "report", "trace", NULL});
    fputs(" --diagnose --events", stderr);
    print_word(in_flight);
    fputc('\n', stderr);
  }
  if (!keeps_output(job)) return;
  if (in_flight[0]) {
    fputs("To finish the job on the CPU:\n", stderr);
    print_command(args, (const char *const[]){"force", "resume", "backend", NULL});
    fputs(" --resume --backend cpu\n", stderr);
  } else if (status == WEFT_ERROR_STOPPED) {
    fputs("To go on from here:\n", stderr);
    print_command(args, (const char *const[]){"force", "resume", NULL});
    fputs(" --resume\n", stderr);
  }
}
