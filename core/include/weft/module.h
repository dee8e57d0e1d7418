/* What a module's author includes. Fill in a weft_module_type, and name it in WEFT_PLUGIN.
 *
 * A module gives the same bits for any backend, batch size, slots and threads if it
 *
 * - computes each event from its own rows, its id, conditions and parameters, and never from its
 *   place in the batch;
 * - writes every row that it publishes;
 * - uses no atomic sum of floats, no floating-point accumulator and no vendor's library;
 * - keeps to the rules of <weft/kernel.h>, and uses <weft/math.h> in host code.
 *
 * Since: 0.1. */
#ifndef WEFT_MODULE_H
#define WEFT_MODULE_H

#include <weft/context.h>
#include <weft/fields.h>
#include <weft/products.h>

/* What a module is for, which decides when it is called.
 *
 * Producers and filters run only if an analyzer or output needs them. They are called on many
 * batches at once, and perhaps again on the same events. So they keep nothing between batches, and
 * have no side effects such as counters or files. If a hook of theirs returns an error:
 *
 * - WEFT_ERROR_MEMORY: Weft empties its caches, sets later batches back, and then halves this one.
 *   An event that never fits fails.
 * - WEFT_ERROR_UNAVAILABLE, WEFT_ERROR_DEVICE, WEFT_ERROR_MISUSE or WEFT_ERROR_CONFIG: the job
 *   stops, since that is no event's fault.
 * - Any other: Weft runs halves of the batch until it has found the event, and fails that, as
 *   weft_fail_event() does. Skipping an event for WEFT_ERROR_IO also records a warning.
 *
 * Analyzers and outputs see each event once, one batch at a time and in input order, after all
 * producers of the batch have succeeded. They may change their struct. Their failure stops the job.
 * So does any hook on a batch that takes longer than `options.timeout`. */
typedef enum weft_kind {
  WEFT_PRODUCER, /* makes tables from other tables; the default */
  WEFT_FILTER,   /* a producer whose first output is a weft_decisions table of WEFT_PER_EVENT */
  WEFT_ANALYZER, /* adds to accumulators and histograms */
  WEFT_WRITER,   /* an entry of `outputs`, called after the analyzers; see <weft/output.h> */
  /* Puts tables of WEFT_NO_EVENTS in `host.produce`, before the first event that needs them. With
   * `runs` or `lumis` it is called at most once for each range, and a block that none covers stops
   * the job. It may read other conditions, and is then called again whenever one of those changes.
   * Its tables are uploaded once to each device. */
  WEFT_CONDITIONS,
  /* Puts tables of WEFT_NO_EVENTS in `host.produce`, after the last event. It reads accumulators,
   * conditions and other summaries. `weft merge` runs it again on the sums of the shards. */
  WEFT_SUMMARY,
  WEFT_SOURCE, /* gives the events; see <weft/source.h> */
  WEFT_SERVICE /* watches the job; see <weft/service.h> */
} weft_kind;

/* What a module does with a batch, on the host or on a device. Unless it is an output, none of
 * these is called if no event of the batch passed its filters. */
typedef struct weft_implementation {
  /* Optional. It begins work, and `produce` follows when that has finished; see weft_then(). */
  weft_hook acquire;
  union {
    weft_hook produce; /* gets the inputs, and puts the outputs */
    weft_hook consume; /* the same hook, as analyzers and outputs call it */
  };
  /* On the host only, in place of `acquire` and `produce`. It is called for each event that passed,
   * as a batch of one. In a producer or filter, WEFT_ERROR_DATA fails that event alone. */
  weft_hook each_event;
  /* For analyzers and outputs, and optional: work that comes before `consume` and changes nothing
   * lasting, not even an accumulator. Like a producer it runs on many batches at once, can fail an
   * event and can be run again. `consume` sees the same events and inputs, and what this left in
   * weft_state() and scratch memory. Since: 0.2. */
  weft_hook prepare;
  void *reserved_[4];
} weft_implementation;

enum {
  WEFT_ON_CPU = 1, /* the backend `cpu`, as a flag for a type's `backends` */
  WEFT_ON_SIM = 2, /* the backend `sim`, as such a flag */
  WEFT_ON_CUDA = 4 /* the backend `cuda`, as such a flag */
};

struct weft_signal;

/* Describes a type of module. Write it with designated initializers, and leave out what it does not
 * need. A program can also fill one at run time, and give it to weft_registry_add(). */
typedef struct weft_module_type {
  const char *name;         /* what a configuration gives as `type` */
  const char *help;         /* a line for `weft describe` */
  weft_kind kind;           /* a producer, if left out */
  size_t size;              /* of the module's struct, which starts zeroed; see weft_self() */
  const weft_field *fields; /* its parameters, inputs and outputs; see <weft/fields.h> */
  size_t state_size;        /* the bytes of weft_state() */
  void *data;               /* anything of the program's, for weft_type_data() */

  /* `host` sees host memory, and runs on the CPU whatever the job's backend. `device` sees device
   * memory, which only the kernels that it launches may touch. A type with both uses `host` on the
   * backend `cpu`, and on any that `backends` leaves out. */
  weft_implementation host, device;
  /* The backends on which `device` can run, as flags such as WEFT_ON_CUDA; 0 is all. On any other,
   * a type with no `host` is refused. */
  unsigned backends;

  /* Each of these may change the struct: no other hook of the module runs meanwhile, but for `tick`
   * and `observe`. `create` checks the parameters, and has no side effects, since a job may only be
   * checked. `begin_job` comes before the first event, and may open files. `begin_run` and
   * `end_run` come before and after all batches of a run, so with either, runs cannot overlap.
   * `end_job` follows a `begin_job` that succeeded, whatever weft_outcome_of() says. */
  weft_hook create, begin_job, begin_run, end_run, end_job;
  /* Frees what the module allocated itself. It comes last, even if `create` failed. */
  void (*destroy)(void *self);

  /* The bytes of weft_workspace(). */
  size_t workspace_size;
  /* Sets up a slot's workspace on that slot's device, before its first batch and again after memory
   * was short. If it fails for any reason but memory, the job stops, whatever `on_error` says. */
  weft_hook create_workspace;
  /* Follows a `create_workspace` that succeeded, on any thread. */
  void (*destroy_workspace)(void *workspace);

  /* For an analyzer or output that keeps no results: a resumed job need not give it the earlier
   * events. Without this, a job cannot be resumed if an analyzer has no accumulators. */
  bool stateless;

  /* For outputs and services: called about ten times a second, alongside their other hooks. It
   * should not wait for those, since the same thread watches for modules that hang. */
  weft_hook tick;

  /* A source's hooks that fill a batch; see <weft/source.h>. */
  weft_hook read, load;
  /* Moves a source to the first event whose position is not below this one. */
  weft_status (*seek)(weft_context *ctx, uint64_t position);
  /* Gives a position beyond all of a source's events. A source has both this and `seek`, or
   * neither. */
  weft_status (*tell_end)(weft_context *ctx, uint64_t *position);

  /* Tells a service what the job does, from many threads at once; see <weft/service.h>. */
  void (*observe)(void *self, const struct weft_signal *signal);

  /* For an analyzer that changes nothing but its accumulators: it is called on many batches at
   * once. It still sees each event once. On the host each slot has accumulators of its own, so it
   * needs no atomics there. Since: 0.2. */
  bool unordered;

  /* For a source: its `load` may be called again for a batch, so that short memory only slows the
   * job. What it had put and allocated is dropped first, and weft_state() is as `read` left it.
   *
   * For conditions: `produce` may be called again for a range, so its tables are dropped after
   * their use. Conditions that choose their intervals, or read others that vary, always are.
   *
   * Since: 0.2. */
  bool can_reload;

  /* The most calls on batches that a job makes at once, over all its modules of this type; 0 is no
   * limit. A batch that has to wait holds no thread. `read`, `create_workspace`, `tick` and spawned
   * work do not count, so code that needs a lock must still take it there. Since: 0.2. */
  uint32_t max_concurrent_calls;

  /* For an analyzer: it skips the events whose `passed` is 0. An input with one row per event keeps
   * the rows of rejected events, so the job warns of such an analyzer behind a filter unless it
   * sets this. Since: 0.2. */
  bool checks_passed;

  /* Its WEFT_ANY_INPUT and WEFT_PRODUCTS fields take columns of arrays and texts, and it steps
   * through their values by weft_value_size(). Without this, such an input is refused, and an
   * output does not get such a result unasked. Since: 0.2. */
  bool any_columns;

  /* Follows `create`, once it is known which columns other modules read. Readers are pruned before
   * the modules that they read. Like `create` it has no side effects. See weft_prune_output().
   * Since: 0.2. */
  weft_hook prune;

  /* For conditions that ask a database, say: `produce` is called whenever the job comes to a block
   * that it has no tables for. See weft_run_of(), weft_lumi_of() and weft_set_interval().
   * Since: 0.2. */
  bool chooses_intervals;
} weft_module_type;

/* The version of the binary interface. A plugin that was built for another is refused. */
#define WEFT_ABI 2

/* What a plugin offers. WEFT_PLUGIN defines it. */
typedef struct weft_plugin {
  uint32_t abi;                         /* WEFT_ABI, as the plugin was built */
  const weft_module_type *const *types; /* its module types, ended by null */
} weft_plugin;

/* Makes a shared library a plugin. Write it once, with the addresses of the types. No two plugins
 * of a job may have a type of the same name.
 *
 *   WEFT_PLUGIN(&hot_pixels_type, &other_type); */
#define WEFT_PLUGIN(...)                                                                           \
  static const weft_module_type *const weft_plugin_types_[] = {__VA_ARGS__, NULL};                 \
  WEFT_API const weft_plugin weft_plugin_entry;                                                    \
  const weft_plugin weft_plugin_entry = {WEFT_ABI, weft_plugin_types_}

#endif
