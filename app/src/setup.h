/* From a command line to a job: what `run`, `check` and `graph` share. */
#ifndef WEFT_APP_SETUP_H
#define WEFT_APP_SETUP_H

#include "command.h"

#include <weft/internal/program.h>
#include <weft/weft.h>

/* clang-format off */
#define SETUP_OPTIONS                                                                              \
  {"set", "KEY=VALUE", "override a key with a YAML value; may be repeated"},                       \
  {"backend", "NAME", "auto, cpu, cuda or sim"},                                                   \
  {"threads", "N", "worker threads"},                                                              \
  {"slots", "N", "batches in flight"},                                                             \
  {"batch", "N", "the most events of a batch"},                                                    \
  {"max-events", "N", "stop after this many"},                                                     \
  {"events", "LIST", "only these: RUN:LUMI:EVENT,RUN:LUMI:FIRST-LAST"},                            \
  {"log-level", "LEVEL", "debug, info, warning or error"}
/* clang-format on */

/* Starts zeroed. Give it to setup_clear() whatever has failed. */
typedef struct setup {
  weft_registry *registry;
  weft_config *config;
  weft_job_options options;
  weft_job *job;
} setup;

/* For all later calls. Borrows `extension`, which may be null. */
void setup_extend(const weft_extension *extension);

/* Makes a registry of the built-in types, and those of the extension. */
weft_status setup_registry(setup *self);

/* Does that, loads the first operand, and applies the SETUP_OPTIONS. */
weft_status setup_load(setup *self, const arguments *args);

/* Makes the job that the arguments describe, and hands it to `show` without running it. */
weft_status setup_show(const arguments *args,
                       weft_status (*show)(const arguments *args, const weft_job *job));

void setup_clear(setup *self);

#endif
