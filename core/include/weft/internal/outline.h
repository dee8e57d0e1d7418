/* What a job would run, for `weft check` and `weft graph`. All of it is borrowed from the job. */
#ifndef WEFT_INTERNAL_OUTLINE_H
#define WEFT_INTERNAL_OUTLINE_H

#include <weft/job.h>
#include <weft/service.h>

/* A product going from one module to another. */
typedef struct weft_edge {
  uint32_t from, to;   /* indices of modules */
  const char *product; /* such as "unpack.digis" */
  enum { WEFT_EDGE_INPUT, WEFT_EDGE_REQUIRE, WEFT_EDGE_VETO } use;
  const char *made_on, *used_on; /* backends; if they differ, the product is copied */
} weft_edge;

typedef struct weft_outline {
  uint32_t module_count, edge_count;
  const weft_module_view *modules; /* each after those it depends on; services last */
  const weft_edge *edges;
  weft_texts unused;  /* the labels that no output or analyzer needs */
  weft_texts remarks; /* see weft_remark(); each begins with its module's label */
} weft_outline;

WEFT_API const weft_outline *weft_job_outline(const weft_job *job);

/* As in weft_provenance. */
WEFT_API const char *weft_job_configuration(const weft_job *job);

#endif
