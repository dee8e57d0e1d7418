/* The `weft` program, for the Python package, whose command is the same with more module types. */
#ifndef WEFT_INTERNAL_PROGRAM_H
#define WEFT_INTERNAL_PROGRAM_H

#include <weft/internal/stored.h>

typedef struct weft_extension {
  weft_status (*add_types)(void *data, weft_registry *registry);
  void *data;
} weft_extension;

/* Returns the exit status. It installs signal handlers, so call it once, just before the process
 * ends. `extension` may be null. */
int weft_main(int argc, char **argv, const weft_extension *extension);

/* The JSON of `weft run --report`, to be given to free(). Null if memory is short. */
char *weft_report_text(const weft_job *job, const weft_error *error);

/* The `derive` of a weft_summarizer whose data is a registry. */
weft_status weft_derive_summaries(void *registry, const weft_summary_request *request);

#endif
