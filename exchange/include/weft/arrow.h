/* Events in and tables out, through Arrow's C interfaces. It declares their structs, such as
 * `ArrowArrayStream`, under Arrow's own guards, so it can stand beside any other header that does.
 * A column's unit is `unit` in its field's metadata, in both directions.
 *
 * Hooks: none; a program calls it.
 * Threads: any, but one at a time for each weft_arrow.
 * Since: 0.2. */
#ifndef WEFT_ARROW_H
#define WEFT_ARROW_H

#include <weft/arrow/abi.h>
#include <weft/job.h>

/* Connects one job to the program. */
typedef struct weft_arrow weft_arrow;

/* Adds three module types to the registry. A job may have one module of the last two.
 *
 * - `arrow_in` is a source that reads `events`, a stream of records. It has the rules and keys of
 *   the source `arrays` in Python, and cannot be resumed or split into shards. If `events` is null,
 *   it is left out.
 * - `arrow_out` is an analyzer that hands its `products` to weft_arrow_run().
 * - `arrow_device_out` does the same for weft_arrow_run_device().
 *
 * Pointers: it takes `events` over, even if it fails. The caller owns `*arrow`, and gives it to
 *   weft_arrow_destroy(). After a failure it is null, and no type was added. */
WEFT_API weft_status weft_arrow_create(weft_registry *registry, struct ArrowArrayStream *events,
                                       weft_arrow **arrow);

/* Frees the connection, after its job and its registry are destroyed. Accepts null.
 * Pointers: frees `arrow`, and releases its stream of events. */
WEFT_API void weft_arrow_destroy(weft_arrow *arrow);

/* Starts the job on a thread of its own, in place of weft_job_run(). `batches` then gives the
 * products of `arrow_out` in input order, and at last the job's failure if it has one. The job
 * waits for a slow reader, and `options.timeout` counts that wait: set it to 0 if the reader may
 * pause.
 *
 * Each event that passed is a record of `run`, `lumi`, `event` and a field for each product, which
 * is a list of records or one record. Numbers and links keep their type, with no copy. Bools are
 * `bool`, texts `large_string`, fixed arrays `fixed_size_list`, and lists `large_list`.
 *
 * Pointers: the caller releases `batches`, before destroying the job; that stops the job and waits
 *   for its end. Each array is valid until it is released, even after the job has ended. */
WEFT_API weft_status weft_arrow_run(weft_arrow *arrow, weft_job *job,
                                    struct ArrowArrayStream *batches);

/* Like weft_arrow_run(), for `arrow_device_out`. The arrays stay in the memory of the job's
 * backend, and are ready on any stream, so they have no `sync_event`.
 *
 * Nothing is converted, so some types differ. Bools are the extension `arrow.bool8`. Texts are
 * `fixed_size_binary`, and end at their first zero byte. Lists are `list_view`, and the offset of
 * an empty one may be any number.
 *
 * Pointers: as for weft_arrow_run(). Releasing an array waits for the work on its GPU. */
WEFT_API weft_status weft_arrow_run_device(weft_arrow *arrow, weft_job *job,
                                           struct ArrowDeviceArrayStream *batches);

#endif
