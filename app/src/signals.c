#include "signals.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_int caught, handlers_running;
static weft_job *_Atomic target;

static void handle(int number) {
  static const char notice[] = "weft: stopping; a second signal ends the job at once\n";
  int none = 0, saved = errno;
  if (!atomic_compare_exchange_strong(&caught, &none, number)) _exit(128 + number);
  handlers_running++;
  weft_job *job = target;
  if (job) weft_job_stop(job);
  handlers_running--;
  WEFT_UNUSED ssize_t written = write(STDERR_FILENO, notice, sizeof notice - 1);
  errno = saved;
}

void signals_catch(void) {
  struct sigaction action = {.sa_handler = handle, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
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
