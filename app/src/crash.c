#include "crash.h"

#include "progress.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>
#include <weft/internal/basics.h>
#include <weft/internal/crash.h>
#include <weft/internal/signal_stack.h>
#include <weft/internal/text.h>

static struct {
  int number;
  const char *name;
  struct sigaction before; /* a sanitizer's, or the default */
} faults[] = {
    {SIGSEGV, "a segmentation fault"},  {SIGBUS, "a bus error"}, {SIGFPE, "an arithmetic fault"},
    {SIGILL, "an illegal instruction"}, {SIGTRAP, "a trap"},     {SIGABRT, "an abort"},
};

static const char *eraser;
static pid_t our_process;

/* Async-signal-safe. False if this thread runs no module. */
static bool blame(const char *what) {
  char place[1024], line[sizeof place + 128];
  if (!weft_describe_running_hook(place, sizeof place)) return false;
  for (char *c = place; *c; c++) memset(c, '?', weft_text_control_length(c));
  const char *const parts[] = {eraser, "weft: ", what, " in ", place, "\n"};
  char *end = line;
  for (size_t i = 0; i < WEFT_COUNT_OF(parts); i++) end = stpcpy(end, parts[i]);
  (void)!write(STDERR_FILENO, line, (size_t)(end - line));
  return true;
}

static void handle(int number, siginfo_t *info, void *context WEFT_UNUSED) {
  size_t i = 0;
  while (faults[i].number != number) i++;
  blame(faults[i].name);
  sigaction(number, &faults[i].before, NULL);
  /* Returning repeats a faulty instruction, so a debugger or core file sees the true fault. */
  bool repeats = info->si_code > 0 && number != SIGTRAP;
  if (!repeats) raise(number);
}

/* Some libraries, such as Fortran's with STOP, end the process with 0 when they fail. */
static void handle_exit(int status, void *data WEFT_UNUSED) {
  if (getpid() != our_process || !blame("a call of exit()") || status != 0) return;
  fflush(NULL);
  _exit(1);
}

void crash_catch(void) {
  static weft_signal_stack stack;
  weft_signal_stack_begin(&stack);
  eraser = progress_eraser();
  our_process = getpid();
  const struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (size_t i = 0; i < WEFT_COUNT_OF(faults); i++)
    sigaction(faults[i].number, &action, &faults[i].before);
  on_exit(handle_exit, NULL);
}
