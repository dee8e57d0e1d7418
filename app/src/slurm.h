/* sbatch exports its caller's variables. So a job that is submitted from within a step, such as the
 * shell of `srun --pty`, has that step's variables beside its own. */
#ifndef WEFT_APP_SLURM_H
#define WEFT_APP_SLURM_H

#include <stdbool.h>

/* Whether this process belongs to a batch script or to the shell of `salloc`. Those have the
 * variables of task 0, but no other task is running. */
bool slurm_is_outside_step(void);

/* Whether the PMI variables come from an `srun` of another job. */
bool slurm_pmi_is_inherited(void);

#endif
