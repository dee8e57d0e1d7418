#include "shard.h"

#include "command.h"
#include "slurm.h"

#include <stdio.h>
#include <string.h>
#include <weft/internal/basics.h>

#define refuse(...) weft_fail(WEFT_ERROR_CONFIG, __VA_ARGS__)

typedef struct {
  const char *rank, *size, *local_rank;
  bool (*misleads)(void); /* whether those are set although it did not start this process */
} launcher;

/* Nearest to the process first: mpirun in a Slurm job inherits the variables of that job. */
static const launcher launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", slurm_pmi_is_inherited},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", slurm_is_outside_step},
    {"SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID", slurm_is_outside_step},
};

/* Leaves `*value` as it is if the variable is not set. */
static weft_status read_variable(const char *name, uint64_t *value) {
  const char *text = getenv(name);
  if (!text || integer_parse(text, UINT32_MAX, value)) return WEFT_OK;
  return refuse("%s is '%s', not a whole number", name, text);
}

static weft_status take(uint64_t shard, uint64_t shards, uint64_t local_rank,
                        weft_job_options *options) {
  options->shard = (uint32_t)shard;
  options->shards = (uint32_t)shards;
  options->local_rank = (uint32_t)local_rank;
  if (shard < shards) return WEFT_OK;
  return refuse("there is no shard %u of %u; they count from 0", options->shard, options->shards);
}

static const launcher *find_launcher(void) {
  for (const launcher *each = launchers; each < launchers + WEFT_COUNT_OF(launchers); each++)
    if (getenv(each->rank) && getenv(each->size) && !(each->misleads && each->misleads()))
      return each;
  return NULL;
}

static weft_status from_launcher(const launcher *found, weft_job_options *options) {
  uint64_t rank = 0, size = 0;
  WEFT_TRY(read_variable(found->rank, &rank));
  WEFT_TRY(read_variable(found->size, &size));
  uint64_t local_rank = rank;
  WEFT_TRY(
      read_variable(getenv(found->local_rank) ? found->local_rank : "SLURM_LOCALID", &local_rank));
  return take(rank, size, local_rank, options);
}

static weft_status from_array(weft_job_options *options) {
  uint64_t id = 0, count = 0, first = 0, step = 1;
  WEFT_TRY(read_variable("SLURM_ARRAY_TASK_ID", &id));
  WEFT_TRY(read_variable("SLURM_ARRAY_TASK_COUNT", &count));
  WEFT_TRY(read_variable("SLURM_ARRAY_TASK_MIN", &first));
  WEFT_TRY(read_variable("SLURM_ARRAY_TASK_STEP", &step));
  uint64_t regular_last = first + (count - 1) * step, last = regular_last;
  WEFT_TRY(read_variable("SLURM_ARRAY_TASK_MAX", &last));
  if (step == 0 || id < first || last != regular_last)
    return refuse("the job array has gaps; write --shard I/N");
  return take((id - first) / step, count, (id - first) / step, options);
}

static weft_status from_environment(weft_job_options *options) {
  const launcher *found = find_launcher();
  bool array = getenv("SLURM_ARRAY_TASK_ID") && getenv("SLURM_ARRAY_TASK_COUNT");
  if (!found && !array)
    return refuse("found no rank in the environment; start it with srun or mpirun, or in a Slurm "
                  "job array, or write --shard I/N");
  if (found) WEFT_TRY(from_launcher(found, options));
  return array && options->shards <= 1 ? from_array(options) : WEFT_OK;
}

static weft_status from_text(const char *text, weft_job_options *options) {
  char first[32];
  size_t length = strcspn(text, "/");
  snprintf(first, sizeof first, "%.*s", (int)length, text);
  uint64_t shard, shards;
  if (!text[length] || length >= sizeof first || !integer_parse(first, UINT32_MAX, &shard) ||
      !integer_parse(text + length + 1, UINT32_MAX, &shards))
    return refuse("expected I/N, such as 2/8, or auto");
  return take(shard, shards, shard, options);
}

weft_status shard_choose(const char *text, weft_job_options *options) {
  weft_status status =
      strcmp(text, "auto") == 0 ? from_environment(options) : from_text(text, options);
  return weft_explain(status, "--shard %s", text);
}
