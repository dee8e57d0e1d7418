/* A configuration checked against the declarations of its module types. It knows each module by
 * itself; how they connect is the graph's business. The spec owns everything that it points to. */
#ifndef WEFT_CORE_SPEC_H
#define WEFT_CORE_SPEC_H

#include <weft/config.h>

#include "registry/registry.h"

/* A product, filter or conditions named in the configuration. */
typedef struct spec_reference {
  const char *text;     /* "label.name" or "label" */
  const char *location; /* such as "job.yaml:12", to begin a message */
} spec_reference;

/* `require` and `veto`. */
typedef struct spec_filters {
  uint32_t require_count, veto_count;
  const spec_reference *require, *veto;
} spec_filters;

/* An input field that was given or has a default, or an entry of a WEFT_FIELD_PRODUCTS field. */
typedef struct spec_input {
  const weft_field *field;
  const char *name; /* the field's, or the entry's key */
  spec_reference product;
  /* Of an entry written as {product: ..., require: ..., veto: ..., columns: ...}. */
  spec_filters filters;
  weft_texts columns; /* none stands for all */
} spec_input;

/* Luminosity blocks, each by its lumi_key(). Both ends are included. */
typedef struct spec_interval {
  uint64_t first, last;
} spec_interval;

#define ALL_LUMIS ((spec_interval){0, UINT64_MAX})

static inline uint64_t lumi_key(uint32_t run, uint32_t lumi) {
  return (uint64_t)run << 32 | lumi;
}

static inline bool interval_has(spec_interval self, uint64_t lumi) {
  return self.first <= lumi && lumi <= self.last;
}

static inline spec_interval intervals_intersect(spec_interval a, spec_interval b) {
  return (spec_interval){WEFT_MAX(a.first, b.first), WEFT_MIN(a.last, b.last)};
}

typedef struct spec_module {
  const char *label; /* "source" for the source; shared by the run ranges of conditions */
  const char *location;
  const weft_module_type *type;
  const void *parameters; /* the module's struct, with all but ports and products filled in */
  weft_texts given;       /* the keys that the configuration names */
  uint32_t input_count;
  const spec_input *inputs;
  const char *backend; /* "cpu", "sim", "cuda", or null for the job's */
  spec_filters filters;
  weft_period per;
  spec_interval interval; /* all, unless conditions say otherwise; ranges never overlap */
  bool by_lumi;           /* it was given as `lumis` */
} spec_module;

enum { SPEC_EVENTS_TEXT = 64 };

/* `options.events`: RUN:LUMI:EVENT or RUN:LUMI:FIRST-LAST. */
typedef struct spec_events {
  uint32_t run, lumi;
  uint64_t first, last;
  char text[SPEC_EVENTS_TEXT];
} spec_events;

typedef struct spec_options {
  const char *backend; /* "auto", "cpu", "sim" or "cuda" */
  const char *backend_location;
  uint32_t threads, slots, batch; /* 0 is auto */
  uint64_t max_events;            /* UINT64_MAX if there is no limit */
  uint64_t device_memory;         /* 0 if there is no limit */
  bool skip;                      /* on_error */
  double timeout;                 /* seconds that a module's call or wait may take; 0 is for ever */
  uint32_t event_range_count;     /* 0 picks all events */
  const spec_events *event_ranges;
  weft_backend_options backend_options; /* `tuning`, and `sim` with a key per member */
} spec_options;

typedef struct job_spec {
  spec_options options;
  uint32_t module_count;
  const spec_module *modules; /* as written, by section; then those for paths and `any` */
  const char *configuration;  /* see weft_provenance */
  const char *settings;
  const char *path;    /* of the configuration; null if it is no file */
  weft_texts plugins;  /* the paths of the registry's and the configuration's */
  weft_texts warnings; /* for the job to log and record */
} job_spec;

/* Loads the configuration's plugins, for this spec alone. Reports all mistakes, a line each. */
weft_status spec_create(const weft_registry *registry, const weft_config *config, job_spec **spec);
void spec_destroy(job_spec *spec);

/* The files that one of a module's fields names, if any. */
weft_texts spec_files(const spec_module *module, const weft_field *field);

#endif
