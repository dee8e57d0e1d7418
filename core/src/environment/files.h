/* The files that a job reads and writes, kept so that none replaces another, and none changes
 * unnoticed. The environment owns them. They are constant once the job is created. */
#ifndef WEFT_CORE_FILES_H
#define WEFT_CORE_FILES_H

#include "graph/graph.h"

/* Starts zeroed. */
typedef struct job_files {
  arena memory;
  bool has_inputs; /* they are looked up for the first file that is written */
  struct job_file *first;
  struct watched_file *watched;
} job_files;

/* See weft_will_write(). */
weft_status files_add_written(job_files *self, const job_spec *spec, const node *writer,
                              const char *path);

/* Before any module is created: notes the state of the plugins, and of the files that conditions
 * and modules name. The source looks after its own, which may grow. */
weft_status files_watch(job_files *self, const job_spec *spec);

/* Fails if one of those has changed. */
weft_status files_check_watched(const job_files *self);

/* The same for those of one module, which has just read them. */
weft_status files_check_module(const job_files *self, const spec_module *module);

#endif
