/* Tests one module with no configuration file: C arrays in, tables out, on any backend. It runs a
 * real job around the module, so checks, copies and errors are those of production. Outputs,
 * services, opaque products and ports that are added at run time need a whole job instead.
 *
 *   WEFT_TRY(weft_harness_create(&hot_pixels_type, "sim", &harness));
 *   WEFT_TRY(weft_harness_set(harness, "threshold", "100"));
 *   WEFT_TRY(weft_harness_input(harness, "digis", pixel_digis, &digis));
 *   WEFT_TRY(weft_harness_run(harness, NULL));
 *   WEFT_TRY(weft_harness_output(harness, "counts", hot_counts, &counts));
 *
 * Hooks: none; a test calls it.
 * Threads: any, but one at a time for each harness.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_HARNESS_H
#define WEFT_HARNESS_H

#include <weft/job.h>

/* One module, with its inputs and its latest results. */
typedef struct weft_harness weft_harness;

/* Makes a harness for a type on the backend of this name. Link the type into the test, or take it
 * from its plugin with weft_registry_load() and weft_registry_find().
 * Pointers: the caller owns `*harness`, which is null after a failure. `type` is borrowed until it
 *   is destroyed. */
WEFT_API weft_status weft_harness_create(const weft_module_type *type, const char *backend,
                                         weft_harness **harness);

/* Frees a harness. Accepts null.
 * Pointers: frees `harness`, and with it the results. */
WEFT_API void weft_harness_destroy(weft_harness *harness);

/* Sets a parameter of the module to a YAML value, or an option of the job such as "options.batch"
 * or "options.sim.seed". */
WEFT_API weft_status weft_harness_set(weft_harness *harness, const char *key, const char *yaml);

/* Gives the number of events and their ids. It is needed only if no input has events, or if the ids
 * matter. Null `ids` stand for run 1, lumi 1 and numbers from 1.
 * Pointers: `ids` is borrowed until the last run has ended. */
WEFT_API void weft_harness_events(weft_harness *harness, uint32_t count, const weft_event_id *ids);

/* Gives the input `name` a view of arrays in host memory. `table` is a name given to WEFT_TABLE.
 * Besides the columns, set the view's `events`, and for WEFT_ROWS its `events + 1` offsets. For
 * conditions, set only `capacity`.
 *
 *   weft_harness_input(harness, "pulses", pulses, &(pulses){.events = 2, .height = heights})
 *
 * Pointers: the view is copied. Its arrays are borrowed until the last run has ended. */
#define weft_harness_input(harness, name, table, ...)                                              \
  weft_harness_input_view_(harness, name, &table##_schema, WEFT_AS_((table *)0, (__VA_ARGS__)))

/* Runs the job, and returns its status. It may be called again, with other settings. `options` may
 * be null, or add a logger or `validate`. On `cuda` with no GPU it returns WEFT_ERROR_UNAVAILABLE:
 * report that as a skipped test. */
WEFT_API weft_status weft_harness_run(weft_harness *harness, const weft_job_options *options);

/* Fills `*view` with the output or accumulator `name`, for all events and in host memory.
 * Pointers: the harness owns the arrays, which last until its next run. */
#define weft_harness_output(harness, name, table, view)                                            \
  weft_harness_output_view_(harness, name, &table##_schema, WEFT_AS_((table *)0, view))

/* What the macros call. */
WEFT_API weft_status weft_harness_input_view_(weft_harness *harness, const char *name,
                                              const weft_schema *schema, const void *view);
WEFT_API weft_status weft_harness_output_view_(weft_harness *harness, const char *name,
                                               const weft_schema *schema, void *view);

#endif
