/* The file of --report. It is emptied when the job begins to read, so that a killed job leaves no
 * earlier report behind, and a refused one destroys none. A process has one. */
#ifndef WEFT_APP_REPORT_FILE_H
#define WEFT_APP_REPORT_FILE_H

#include <weft/job.h>

/* Adds the service that watches the job. `path` is borrowed. */
weft_status report_file_prepare(const char *path, weft_registry *registry, weft_config *config);

/* `job` is null if it could not be made. */
weft_status report_file_write(const char *path, const weft_job *job, const weft_error *error);

#endif
