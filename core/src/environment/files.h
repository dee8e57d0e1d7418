/* The files that a job reads and writes, kept so that none replaces another. The environment owns
 * them. They are used only while the job is created. */
#ifndef WEFT_CORE_FILES_H
#define WEFT_CORE_FILES_H

#include "graph/graph.h"

/* Starts zeroed. */
typedef struct job_files {
  arena memory;
  bool has_inputs; /* they are looked up for the first file that is written */
  struct job_file *first;
} job_files;

/* See weft_will_write(). */
weft_status files_add_written(job_files *self, const job_spec *spec, const node *writer,
                              const char *path);

#endif
