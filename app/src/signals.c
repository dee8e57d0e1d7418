#include "signals.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>
#include <weft/internal/basics.h>

static atomic_int caught, interrupts, handlers_running;
static weft_job *_Atomic target;

static void handle(int number) {
  static const char notice[] = "weft: stopping; a second Ctrl-C (SIGINT) ends the job at once\n";
  int none = 0, saved = errno;
  if (number == SIGINT && ++interrupts > 1) _exit(128 + number);
  if (!atomic_compare_exchange_strong(&caught, &none, number)) return;
  handlers_running++;
  weft_job *job = target;
  if (job) weft_job_stop(job);
  handlers_running--;
  WEFT_UNUSED ssize_t written = write(STDERR_FILENO, notice, sizeof notice - 1);
  errno = saved;
}

void signals_catch(void) {
  const struct sigaction action = {.sa_handler = handle, .sa_flags = SA_RESTART};
  /* Even if they are ignored: a shell does that to SIGINT for all that a script starts with &. */
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  static const int unless_ignored[] = {SIGHUP, SIGXCPU, SIGUSR1, SIGUSR2};
  for (size_t i = 0; i < WEFT_COUNT_OF(unless_ignored); i++) {
    struct sigaction inherited;
    sigaction(unless_ignored[i], NULL, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaction(unless_ignored[i], &action, NULL);
  }
  /* A job outlives the reader of its messages. */
  signal(SIGPIPE, SIG_IGN);
}

void signals_stop_job(weft_job *job) {
  target = job;
  if (job && caught) weft_job_stop(job);
  while (!job && handlers_running) sched_yield();
}

int signals_caught(void) {
  return caught;
}
