/* Tests one module with no configuration file: C arrays in, tables out, on any backend. It runs a
 * real job around the module. Not thread-safe. See docs/testing.md. */
#ifndef WEFT_HARNESS_H
#define WEFT_HARNESS_H

#include <weft/job.h>

typedef struct weft_harness weft_harness;

/* `type` is borrowed, and is neither an output nor a service. The caller owns the result. */
WEFT_API weft_status weft_harness_create(const weft_module_type *type, const char *backend,
                                         weft_harness **harness);

/* Accepts null. */
WEFT_API void weft_harness_destroy(weft_harness *harness);

/* Sets a parameter of the module to a YAML value, or a job's option such as "options.batch". */
WEFT_API weft_status weft_harness_set(weft_harness *harness, const char *key, const char *yaml);

/* Without this call there are as many events as the inputs have. `ids` is borrowed; null stands for
 * run 1, lumi 1 and numbers from 1. */
WEFT_API void weft_harness_events(weft_harness *harness, uint32_t count, const weft_event_id *ids);

/* Gives an input a view of host arrays, which are borrowed. Of the view's sizes, set `events` and
 * (for any number of rows per event) `offsets`; or for conditions, `capacity`.
 *
 *   weft_harness_input(harness, "pulses", pulses, &(pulses){.events = 2, .height = heights}) */
#define weft_harness_input(harness, name, table, ...)                                              \
  weft_harness_input_view_(harness, name, &table##_schema, WEFT_AS_((table *)0, (__VA_ARGS__)))

/* Runs the job and returns what it does; a backend with no device is WEFT_ERROR_UNAVAILABLE. May be
 * called again. `options` may be null. */
WEFT_API weft_status weft_harness_run(weft_harness *harness, const weft_job_options *options);

/* Fills a view with an output or accumulator, for all events and in host memory. It is borrowed
 * until the next run. */
#define weft_harness_output(harness, name, table, view)                                            \
  weft_harness_output_view_(harness, name, &table##_schema, WEFT_AS_((table *)0, view))

/* What the macros call. */
WEFT_API weft_status weft_harness_input_view_(weft_harness *harness, const char *name,
                                              const weft_schema *schema, const void *view);
WEFT_API weft_status weft_harness_output_view_(weft_harness *harness, const char *name,
                                               const weft_schema *schema, void *view);

#endif
