/* Events in and tables out, through Arrow's C interfaces. docs/arrow.md has an example. */
#ifndef WEFT_ARROW_H
#define WEFT_ARROW_H

#include <weft/arrow/abi.h>
#include <weft/job.h>

/* Connects one job to the program. */
typedef struct weft_arrow weft_arrow;

/* Adds three types to the registry: the source `arrow_in`, which reads `events`; and the analyzers
 * `arrow_out` and `arrow_device_out`, of which the job may have one. It takes `events` over even if
 * it fails. If that is null, there is no source. */
WEFT_API weft_status weft_arrow_create(weft_registry *registry, struct ArrowArrayStream *events,
                                       weft_arrow **arrow);

/* After the job and the registry. Accepts null. */
WEFT_API void weft_arrow_destroy(weft_arrow *arrow);

/* In place of weft_job_run(): starts the job on a thread of its own. `batches` gives the products
 * of `arrow_out` in input order, and then the job's failure if it has one. Releasing it stops the
 * job and waits for its end. The arrays stay valid until each is released. */
WEFT_API weft_status weft_arrow_run(weft_arrow *arrow, weft_job *job,
                                    struct ArrowArrayStream *batches);

/* The same for `arrow_device_out`. An array is ready on any stream, so it has no event. Releasing
 * it waits for the work on its GPU. */
WEFT_API weft_status weft_arrow_run_device(weft_arrow *arrow, weft_job *job,
                                           struct ArrowDeviceArrayStream *batches);

#endif
