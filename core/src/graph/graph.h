/* The graph: a job's modules, the products between them, and the plan of which runs where and on
 * which stream. The job owns it, and builds it with graph/build.h. From then on it is constant, so
 * any thread reads it with no lock. What changes while the job runs is in a module_state. */
#ifndef WEFT_CORE_GRAPH_H
#define WEFT_CORE_GRAPH_H

#include <weft/internal/arena.h>
#include <weft/internal/outline.h>

#include "config/problems.h"
#include "config/spec.h"
#include "memory/space.h"

typedef struct node node;

/* Where a table has its rows from. */
typedef struct row_origin {
  const struct product *product;
  const struct row_origin *like; /* of the table whose rows it shares; null if they are its own */
} row_origin;

/* An output of a module. Its values are in a product_instance, or with no events in the store. */
typedef struct product {
  node *producer;
  const weft_port *port; /* the producer's */
  const char *name, *full_name;
  const weft_schema *schema;
  weft_extent extent;
  uint32_t index;  /* in the graph; once it is planned, those of batches come first */
  row_origin rows; /* as declared */
  bool accumulates;
  weft_period per; /* of an accumulator */
  uint32_t accumulator_rows;
  const weft_binning *binning; /* of an accumulator that is a histogram */
  struct product *next_range;  /* the same conditions for other runs */

  /* The plan. */
  uint32_t readers[SPACE_COUNT];
  bool unread;                 /* it was pruned away, so it need not be put */
  bool read_where_made;        /* by a module that gets it there */
  const weft_schema *selected; /* the columns that modules behind filters read */
  bool downloaded;             /* made on a device and read elsewhere */
  uint32_t download_stream;
  /* The only reader on the host, if that is an output behind filters. Then just the events that
   * they pass are downloaded. */
  const weft_port *filtered_download_for;
} product;

/* PORT_DEMAND is the decision of a filter that comes before the module in a path. */
typedef enum port_use { PORT_INPUT, PORT_REQUIRE, PORT_VETO, PORT_DEMAND, PORT_OUTPUT } port_use;

/* A module's filters are ports too, so that whatever follows dependencies follows them. */
struct weft_port {
  node *owner;
  const char *name;
  port_use use;
  uint32_t index; /* in the owner */
  product *product;
  const weft_schema *schema;    /* of the module's view; null if it takes any table */
  const weft_schema *kept;      /* of an input with no schema: its columns; null for all */
  const weft_port *like;        /* the port whose rows it shares, as declared */
  const weft_port *filters;     /* of an input: those that apply to it alone */
  const weft_port *next_filter; /* of a filter: the next in that list, or in the module's */
  memory_space space;           /* where the product is read */
  bool may_follow;              /* it was given to weft_follow_tables() */
  bool on_device;               /* and its table is on its module's device */
  weft_port *next;
};

/* The events that pass a path's prescale and its first few filters. */
typedef struct demand {
  const node *path;
  uint32_t filters;
  const struct demand *next;
} demand;

/* A path's filters are its ports after its decision, in order. */
#define FOR_FIRST_FILTERS(port, path, count)                                                       \
  for (weft_port *port = (path)->ports->next; port && port->index <= (count); port = port->next)

/* A module. */
struct node {
  uint32_t id; /* in graph.all */
  const spec_module *spec;
  const weft_module_type *type;
  const char *label;
  void *self; /* weft_self() */
  weft_port *ports, **last_port;
  uint32_t port_count;
  const weft_port *filters; /* those on the whole module */
  node *original;           /* of a validation clone: the module whose results it checks */
  bool compares;            /* a clone with its original */
  bool in_place;            /* see weft_leave_in_place() */
  bool follows_tables;      /* see weft_follow_tables() */

  /* Of conditions. */
  node *next_range;
  bool varies;     /* so its tables are in payloads */
  bool is_derived; /* from others that vary */
  bool is_stored;  /* by an output, so it is loaded before the first event */

  /* For building. */
  enum { NODE_NEW, NODE_CONNECTING, NODE_CONNECTED, NODE_ORDERED } build;
  bool faulty;           /* it has a mistake, or depends on a module that has */
  bool stream_continued; /* a reader goes on in its stream */

  /* The plan, for the modules that run. */
  bool needed;
  uint32_t index;                                 /* in graph.needed */
  uint32_t step_index, path_index, varying_index; /* in the graph's lists of those, if it is one */
  const demand *demands; /* it runs on the events of any of these; on all if there is none */
  memory_space space;
  const weft_implementation *code;
  uint32_t stream;        /* which of a slot's streams it queues on */
  bool records_event;     /* another stream will wait for its products */
  uint32_t first_of_type; /* if its type limits its calls: the index under which they are counted */
};

typedef struct node_list {
  uint32_t count;
  node **items;
} node_list;

typedef struct graph {
  arena memory;
  node_list all;       /* as configured, then those that Weft adds */
  node_list created;   /* each after those it depends on */
  node_list needed;    /* the same, of those that run */
  node_list producers; /* of those: the source, producers and filters */
  node_list consumers; /* the analyzers, then the outputs */
  node_list services;
  node_list steps; /* all that have a part in a batch */
  node_list paths;
  node_list varying; /* the first range of such conditions, each after its inputs */
  node *source;
  node *counter; /* a second source, to count the events of one that cannot seek */
  uint32_t product_count, batch_product_count;
  bool has_accumulators, has_run_hooks;
  bool goes_by_lumi;     /* so a batch ends with its luminosity block */
  uint32_t stream_count; /* of each slot; stream 0 is the host's */
  memory_space *stream_spaces;
  uint32_t shared_streams[SPACE_COUNT]; /* the one that all slots of a device share, or 0 */
  weft_outline outline;

  /* For building. */
  problems problems;
  struct remark {
    const char *text;
    struct remark *before;
  } * last_remark;
  weft_status (*create)(void *data, node *module);
  void *create_data;
} graph;

#define FOR_EACH_PORT(port, of) for (weft_port *port = (of)->ports; port; port = port->next)
#define FOR_EACH_NODE(it, list)                                                                    \
  for (node * it, **it##_at = (list).items;                                                        \
       it##_at != (list).items + (list).count && (it = *it##_at); it##_at++)

static inline bool node_is(const node *self, weft_kind kind) {
  return self->type->kind == kind;
}

static inline bool node_is_consumer(const node *self) {
  return node_is(self, WEFT_ANALYZER) || node_is(self, WEFT_WRITER);
}

static inline bool node_runs_once(const node *self) {
  return node_is(self, WEFT_CONDITIONS) || node_is(self, WEFT_SUMMARY);
}

static inline bool implemented(const weft_implementation *code) {
  return code->acquire || code->produce || code->each_event;
}

/* Whether the port reads something that each batch makes. */
static inline bool port_reads_batch(const weft_port *port) {
  return port->use != PORT_OUTPUT && port->product->extent != WEFT_NO_EVENTS;
}

/* Where it is made, unless a batch says otherwise. */
static inline memory_space product_space(const product *self) {
  return self->producer->follows_tables && !self->port->on_device ? SPACE_HOST
                                                                  : self->producer->space;
}

/* An output skips the events that its own filters reject, so their rows need not be hidden. */
static inline bool port_keeps_rejected(const weft_port *input) {
  return node_is(input->owner, WEFT_WRITER) && !input->on_device;
}

/* The columns that the module sees through the port. */
static inline const weft_schema *port_schema(const weft_port *port) {
  return port->schema ? port->schema : port->kept ? port->kept : port->product->schema;
}

weft_product port_describe(weft_port *port);

/* Whether one of its type's fields declares the output. Otherwise the module has added it. */
bool port_is_field(const weft_port *output);

/* The output of this name, or for null the first. Null if there is none. */
product *node_output(const node *self, const char *name);

/* What messages call it, such as "module" or "output". */
const char *node_role(const node *self);

/* Puts the module's role and label before the message of a failure. */
weft_status node_explain(const node *self, weft_status status);

#endif
