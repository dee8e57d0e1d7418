/* What a program includes to run jobs. Link `Weft::weft` in CMake, or `weft` with pkg-config.
 *
 * - List the module types, with weft_registry_create() and weft_registry_add_builtins().
 * - Configure the job, with weft_config_load() or weft_config_set().
 * - Call weft_job_create(), weft_job_run() and weft_job_report().
 * - Destroy the job, the configuration and the registry.
 *
 * To feed events and take results, add a source and an analyzer of your own, or use <weft/arrow.h>.
 * Tables belong to their batch, so copy what you need later, or call weft_keep().
 *
 * Since: 0.1. */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include <weft/job.h>

/* Gives the version of the library, such as "0.2.0". <weft/version.h> has that of the headers.
 * Hooks: any, or outside a job.
 * Threads: any.
 * Pointers: the text is static. */
WEFT_API const char *weft_version(void);

/* Adds the sources, conditions, modules, outputs and services that come with the library.
 * Hooks: none; a program calls it.
 * Threads: any, but no other may use the registry meanwhile.
 * Pointers: arguments are borrowed only for the call. */
WEFT_API weft_status weft_registry_add_builtins(weft_registry *registry);

#endif
