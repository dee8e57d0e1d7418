/* The modules of a job and the products between them. None of this changes once the job runs,
 * except where a member says so. */
#ifndef WEFT_CORE_GRAPH_H
#define WEFT_CORE_GRAPH_H

#include <stdatomic.h>
#include <weft/internal/arena.h>
#include <weft/internal/outline.h>
#include <weft/output.h>

#include "config/problems.h"
#include "config/spec.h"
#include "memory/scope.h"

/* A kind of memory, with the backend that works in it. In the order of the WEFT_ON_ flags. */
typedef enum place { PLACE_HOST, PLACE_SIM, PLACE_CUDA, PLACE_COUNT } place;

typedef struct node node;

typedef struct product {
  node *producer;
  const char *name, *full_name;
  const weft_schema *schema;
  weft_extent extent;
  bool accumulates;
  uint32_t index;                /* in the graph */
  uint32_t readers[PLACE_COUNT]; /* among the modules that run */
  bool downloaded;               /* made on a device and read elsewhere */
  uint32_t download_lane;
  const weft_port *keeper;    /* if set, only the events that its filters pass are downloaded */
  struct product *next_range; /* the same conditions for other runs */
  struct constant *constant;  /* the table itself, if it has no events */
} product;

typedef enum port_use { PORT_INPUT, PORT_REQUIRE, PORT_VETO, PORT_OUTPUT } port_use;

/* A module's filters are ports too, so that whatever follows dependencies follows them. */
struct weft_port {
  node *owner;
  const char *name;
  port_use use;
  uint32_t index; /* in the owner */
  product *product;
  const weft_schema *schema; /* of the module's view; null if it takes any table */
  const weft_port *guards;   /* of a filter: the one input that it applies to, or null for all */
  place place;               /* where the product is read */
  weft_port *next;
};

typedef struct log_limit {
  uint64_t passed, dropped;
  double last;
} log_limit;

struct node {
  const spec_module *spec;
  const weft_module_type *type;
  const char *label;
  void *self;
  weft_port *ports, **last_port;
  uint32_t port_count;
  enum { NODE_NEW, NODE_CONNECTING, NODE_CONNECTED } build;
  bool faulty, must_destroy, in_place, needed;

  /* Set for the modules that run. */
  uint32_t index;
  place place;
  const weft_implementation *code;
  uint32_t lane;   /* which of a slot's streams it queues on */
  bool lane_taken; /* a consumer continues there */
  bool marks;      /* another lane will wait for its products */
  node *original;  /* of a twin: the module whose results it checks */

  /* These change while the job runs. */
  scope lasting; /* what it allocates outside batches */
  bool begun;
  _Atomic uint64_t events_seen;
  log_limit log[WEFT_LOG_ERROR + 1];

  /* So do these, for an analyzer or output. */
  uint64_t turn;          /* the batch that may commit next; under the job's lock */
  weft_progress resumed;  /* it holds what lies before this already */
  weft_progress progress; /* it has seen what lies before this */
  uint64_t written, rejected, failed;
};

typedef struct node_list {
  uint32_t count;
  node **items;
} node_list;

typedef struct graph {
  arena memory;
  problems problems;
  node_list all;                             /* as configured, then those that Weft adds */
  node_list created;                         /* each after those it depends on */
  node_list needed;                          /* the same, of those that run; by node.index */
  node_list producers, committers, services; /* of those; producers include source and filters */
  node *source;
  node *counter; /* a second source, to count the events of one that cannot seek */
  uint32_t product_count;
  uint32_t lane_count; /* lane 0 is the host's */
  place *lane_places;
  uint32_t shared_lanes[PLACE_COUNT]; /* one stream for all slots of a device, or 0 */
  weft_outline outline;
} graph;

#define FOR_EACH_PORT(port, of) for (weft_port *port = (of)->ports; port; port = port->next)
#define FOR_EACH_NODE(it, list)                                                                    \
  for (node * it, **it##_at = (list).items;                                                        \
       it##_at != (list).items + (list).count && (it = *it##_at); it##_at++)

static inline bool node_is(const node *self, weft_kind kind) {
  return self->type->kind == kind;
}

static inline bool node_commits(const node *self) {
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

/* Whether the port is a filter on the input `guarded`; for null, on the whole module. */
static inline bool port_filters(const weft_port *port, const weft_port *guarded) {
  return (port->use == PORT_REQUIRE || port->use == PORT_VETO) && port->guards == guarded;
}

/* nodes.c */
const char *place_name(place where);
weft_status place_named(const char *backend, place *where);
const char *node_role(const node *self);
weft_status node_explain(const node *self, weft_status status);
weft_status graph_add_node(weft_job *job, const spec_module *spec, node **added);
weft_status node_add_port(graph *g, node *self, const char *name, port_use use, weft_port **port);
weft_status node_add_output(graph *g, node *self, const char *name, const weft_schema *schema,
                            weft_extent extent, weft_port **port);
product *node_output(const node *self, const char *name);

/* connect.c: resolves a module's references and creates it, after those it depends on. Mistakes go
 * to `problems`, and leave it faulty. */
weft_status graph_connect(weft_job *job, node *self);

/* build.c */
weft_status graph_build(weft_job *job);
void graph_destroy(graph *g);

/* plan.c: which modules run, where, and on which streams. */
void graph_mark_needed(node *self);
weft_status node_run_on(node *self, place where, bool insist);
weft_status graph_plan(graph *g);

/* validate.c: adds a twin and a comparison for each device module that runs. */
weft_status graph_add_validation(weft_job *job);

/* outline.c */
weft_module_view node_view(const node *self);
weft_status graph_outline(graph *g);

#endif
