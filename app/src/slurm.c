#include "slurm.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long long number_in(const char *variable, long long otherwise) {
  const char *text = getenv(variable);
  return text ? strtoll(text, NULL, 10) : otherwise;
}

/* Empty if it cannot be read. */
static void read_proc(long long process, const char *name, char *text, size_t size) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%lld/%s", process, name);
  FILE *file = fopen(path, "re");
  text[file ? fread(text, 1, size - 1, file) : 0] = '\0';
  if (file) fclose(file);
}

/* The daemon that starts a batch script calls itself "slurmstepd: [JOB.batch]". */
static bool task_is_script(void) {
  char text[1024];
  read_proc(number_in("SLURM_TASK_PID", 0), "status", text, sizeof text);
  const char *parent = strstr(text, "\nPPid:");
  if (!parent) return false;
  read_proc(strtoll(parent + strlen("\nPPid:"), NULL, 10), "cmdline", text, sizeof text);
  return strstr(text, "slurmstepd: [") == text && strstr(text, ".batch");
}

/* A container may hide the daemon. Slurm sets SLURM_NTASKS and SLURM_GTIDS, the ranks on this node,
 * for a script too, and they seldom fit an inherited step. */
static bool step_does_not_fit(void) {
  const char *ranks = getenv("SLURM_GTIDS");
  if (ranks && strcmp(ranks, "0") == 0 && number_in("SLURM_STEP_TASKS_PER_NODE", 1) > 1)
    return true;
  return number_in("SLURM_STEP_NUM_TASKS", 0) > number_in("SLURM_NTASKS", INT64_MAX);
}

bool slurm_is_outside_step(void) {
  if (!getenv("SLURM_JOB_ID")) return false;
  /* Scripts and shells have no number, or one just below 2^32 that may be written as negative. */
  long long step = number_in("SLURM_STEP_ID", getenv("SLURM_STEP_NUM_TASKS") ? 0 : -1);
  return step < 0 || step > INT32_MAX || task_is_script() || step_does_not_fit();
}

/* srun sets PMI_JOBID to JOB.STEP. The mpirun of MPICH leaves that, and sets MPI_LOCALRANKID. */
bool slurm_pmi_is_inherited(void) {
  if (!getenv("SLURM_JOB_ID") || !getenv("PMI_JOBID") || getenv("MPI_LOCALRANKID")) return false;
  return number_in("PMI_JOBID", 0) != number_in("SLURM_JOB_ID", 0) && slurm_is_outside_step();
}
