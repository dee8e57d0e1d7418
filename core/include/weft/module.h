/* What a module's author includes: the declaration of a module type, and its context. */
#ifndef WEFT_MODULE_H
#define WEFT_MODULE_H

#include <weft/context.h>
#include <weft/fields.h>
#include <weft/products.h>

typedef enum weft_kind {
  /* These can be run again, on many batches at once, so they keep nothing between batches. */
  WEFT_PRODUCER,
  WEFT_FILTER, /* its first output is a weft_decisions table, per event */
  /* These see each event once, one batch at a time and in input order, after all producers of the
   * batch have succeeded. Their failure stops the job. */
  WEFT_ANALYZER,
  WEFT_WRITER, /* an entry of `outputs` */
  /* These are called once, on the host, and publish tables with no events. */
  WEFT_CONDITIONS, /* before the first event; or once for each interval, if they vary */
  WEFT_SUMMARY,    /* after the last, with accumulators, summaries or conditions as inputs */
  WEFT_SOURCE,     /* see <weft/source.h> */
  WEFT_SERVICE     /* see <weft/service.h> */
} weft_kind;

/* What a module does with a batch. */
typedef struct weft_implementation {
  /* Optional. `produce` follows when what it began has finished; see weft_then(). */
  weft_hook acquire;
  union {
    weft_hook produce;
    weft_hook consume; /* the same hook, as analyzers and outputs call it */
  };
  /* Host only, in place of the others: called for each event that passed, as a batch of one. An
   * error of WEFT_ERROR_DATA fails that event alone. */
  weft_hook each_event;
  /* Analyzers only, and optional: work on the batch that comes before `consume` and changes nothing
   * lasting. Like a producer it runs on many batches at once, can fail an event and can be run
   * again. `consume` sees the same events and inputs, and what it left in weft_state(). */
  weft_hook prepare;
  void *reserved_[4];
} weft_implementation;

enum { WEFT_ON_CPU = 1, WEFT_ON_SIM = 2, WEFT_ON_CUDA = 4 };

struct weft_signal;

/* Write it with designated initializers; all but `name` may be left out. */
typedef struct weft_module_type {
  const char *name;
  const char *help;
  weft_kind kind;
  size_t size; /* of the module's struct, which starts zeroed and is weft_self() */
  const weft_field *fields;
  size_t state_size; /* of weft_state() */
  void *data;        /* weft_type_data(), for a program that registers its own types */

  /* `host` sees host memory. `device` launches kernels on weft_stream_of(). A type with both uses
   * `host` on the cpu backend. */
  weft_implementation host, device;
  unsigned backends; /* the WEFT_ON_ flags that `device` is limited to; 0 is all */

  /* Each of these runs while no other hook of the module does, but for `tick` and `observe`.
   * `create` checks the parameters and has no side effects, since a job may only be checked.
   * `destroy` follows even if it failed. `end_job` follows a `begin_job` that succeeded, whatever
   * weft_outcome_of() says. */
  weft_hook create, begin_job, begin_run, end_run, end_job;
  void (*destroy)(void *self);

  /* A workspace belongs to one slot and device, and is set up on its first batch, and again after
   * memory was short. Scratch memory taken in `create_workspace` lasts as long. `destroy_workspace`
   * follows if that succeeded, on any thread. */
  size_t workspace_size;
  weft_hook create_workspace;
  void (*destroy_workspace)(void *workspace);

  /* An analyzer or output that has no results, so a resumed job may skip events for it. */
  bool stateless;

  /* Outputs and services: called about ten times a second, alongside their other hooks. The
   * watchdog shares its thread, so it should not wait for them. */
  weft_hook tick;

  /* Sources. */
  weft_hook read, load;
  weft_status (*seek)(weft_context *ctx, uint64_t position);
  weft_status (*tell_end)(weft_context *ctx, uint64_t *position);

  /* Services. */
  void (*observe)(void *self, const struct weft_signal *signal);

  /* An analyzer that changes nothing but its accumulators, so it is called on many batches at once.
   * It still sees each event once. On the host each batch in flight has its own accumulators. */
  bool unordered;

  /* A source whose `load` may be called again for a batch, so that short memory only slows the job.
   * What it had put and allocated is dropped first, and weft_state() is as `read` left it.
   * Or conditions whose `produce` may be called again, so that a range is dropped after its use. */
  bool can_reload;

  /* The most calls on batches that a job makes at once, over all its modules of this type; 0 is no
   * limit. A batch that has to wait holds no worker. `read` and `create_workspace` do not count. */
  uint32_t max_concurrent_calls;

  /* An analyzer that skips the events which did not pass. Without this, a job warns if it is behind
   * a filter and has an input with one row per event, since that keeps the rows of rejected events.
   */
  bool checks_passed;

  /* Its WEFT_ANY_INPUT and WEFT_PRODUCTS take columns of arrays and texts, whose values are wider
   * than their `type`. Otherwise such an input is refused, and such a result is not listed. */
  bool any_columns;

  /* Follows `create`, once it is known which columns other modules read; they are pruned first.
   * Like `create` it has no side effects. See weft_prune_output(). */
  weft_hook prune;

  /* Conditions whose `produce` is called for weft_run_of() and weft_lumi_of(), whenever the job
   * comes to a block that it has no tables for. See weft_set_interval(). */
  bool chooses_intervals;
} weft_module_type;

#define WEFT_ABI 2

typedef struct weft_plugin {
  uint32_t abi;
  const weft_module_type *const *types; /* ends with null */
} weft_plugin;

/* Once in a plugin, with the addresses of its types: WEFT_PLUGIN(&hot_pixels_type, &other_type); */
#define WEFT_PLUGIN(...)                                                                           \
  static const weft_module_type *const weft_plugin_types_[] = {__VA_ARGS__, NULL};                 \
  WEFT_API const weft_plugin weft_plugin_entry;                                                    \
  const weft_plugin weft_plugin_entry = {WEFT_ABI, weft_plugin_types_}

#endif
