#include "command.h"
#include "crash.h"
#include "format.h"
#include "setup.h"

#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <weft/internal/basics.h>
#include <weft/weft.h>

static const command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "commands.h"
};

static void print_commands(FILE *to) {
  fputs("Weft runs chains of modules over detector events, on CPUs and GPUs.\n\n"
        "Usage: weft COMMAND [ARGUMENTS]\n\n",
        to);
  for (size_t i = 0; i < WEFT_COUNT_OF(commands); i++)
    fprintf(to, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
  fputs("\n`weft COMMAND --help` says more, and `weft --version` gives the version.\n", to);
}

static void print_help(const command *self) {
  printf("Usage: weft %s%s%s%s\n\n%s\n", self->name, self->operands ? " " : "",
         self->operands ? self->operands : "", self->options ? " [OPTIONS]" : "", self->summary);
  if (self->details) printf("%s\n", self->details);
  if (self->options) puts("\nOptions:");
  for (const option *each = self->options; each && each->name; each++) {
    char usage[64];
    snprintf(usage, sizeof usage, "--%s %s", each->name, each->value ? each->value : "");
    printf("  %-22s %s\n", usage, each->help);
  }
  printf("\nExample:\n  %s\n", self->example);
}

static bool is_help(const char *word) {
  return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static weft_status find_command(const char *name, const command **found) {
  weft_nearest nearest = {.name = name};
  for (size_t i = 0; i < WEFT_COUNT_OF(commands); i++) {
    *found = commands[i];
    if (strcmp(name, commands[i]->name) == 0) return WEFT_OK;
    weft_nearest_offer(&nearest, commands[i]->name);
  }
  return weft_fail(WEFT_ERROR_CONFIG, "unknown command '%s'%s\n`weft --help` lists the commands",
                   name, nearest.hint);
}

static weft_status dispatch(int argc, char **argv) {
  bool help = strcmp(argv[1], "help") == 0;
  const command *self;
  WEFT_TRY(find_command(argv[1 + help], &self));
  for (int i = 2; i < argc && strcmp(argv[i], "--") != 0; i++) help |= is_help(argv[i]);
  if (help) {
    print_help(self);
    return WEFT_OK;
  }
  arguments args = {.program = argv[0]};
  weft_status status = arguments_parse(self, argc - 2, argv + 2, &args);
  if (status == WEFT_OK)
    status = self->run(&args);
  else
    weft_message_set("%s\n`weft %s --help` shows the usage", weft_message(), self->name);
  arguments_clear(&args);
  return status;
}

int command_exit_status(weft_status status) {
  if (status == WEFT_OK) return 0;
  for (const char *line = weft_message(); *line;) {
    int length = (int)strcspn(line, "\n");
    format_line(stderr, "weft: %.*s", length, line);
    line += length + (line[length] == '\n');
  }
  return status == WEFT_ERROR_CONFIG ? 2 : 1;
}

static int concluded;

void command_conclude(int exit_status) {
  concluded = exit_status;
}

/* Otherwise the next file to be opened would take a closed stream's number, and get its messages.
 * Each is opened the wrong way round, so that using it still fails. */
static bool occupy_closed_streams(void) {
  for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++)
    if (fcntl(number, F_GETFD) < 0 &&
        open("/dev/null", number == STDIN_FILENO ? O_WRONLY : O_RDONLY) != number)
      return false;
  return true;
}

/* `ulimit -v` counts the 64 MiB that glibc reserves for each thread's arena. Both it and `ulimit
 * -d` count the blocks that were freed within an arena, which large ones soon are by default. */
static void limit_malloc(void) {
  struct rlimit all, data;
  if (getrlimit(RLIMIT_AS, &all) != 0 || getrlimit(RLIMIT_DATA, &data) != 0) return;
  const rlim_t limit = WEFT_MIN(all.rlim_cur, data.rlim_cur);
  if (limit == RLIM_INFINITY) return;
  mallopt(M_ARENA_MAX, (int)WEFT_MIN(1 + (limit >> 30), 1024));
  if (limit < 1 << 30) mallopt(M_MMAP_THRESHOLD, 128 << 10);
}

int weft_main(int argc, char **argv, const weft_extension *extension) {
  setup_extend(extension);
  if (!occupy_closed_streams()) return 1;
  /* A line is written at once, so that shards which share a log do not mix theirs. */
  static char line[BUFSIZ];
  setvbuf(stderr, line, _IOLBF, sizeof line);
  /* Passing a file size limit then fails the write, which gets a message. */
  signal(SIGXFSZ, SIG_IGN);
  limit_malloc();
  crash_catch();
  if (argc < 2) {
    print_commands(stderr);
    return 2;
  }
  weft_status status = WEFT_OK;
  if (strcmp(argv[1], "--version") == 0)
    printf("weft %s\n", weft_version());
  else if (is_help(argv[1]) || (argc == 2 && strcmp(argv[1], "help") == 0))
    print_commands(stdout);
  else
    status = dispatch(argc, argv);
  if ((fflush(stdout) != 0 || ferror(stdout)) && status == WEFT_OK)
    status = weft_fail_errno(WEFT_ERROR_IO, "cannot write to standard output");
  return concluded ? concluded : command_exit_status(status);
}
