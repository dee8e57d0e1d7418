#ifndef WEFT_CORE_KEPT_H
#define WEFT_CORE_KEPT_H

#include "graph/graph.h"

/* Fills the module's weft_products member, if it has one, from its connected ports. */
weft_status list_kept_products(graph *g, node *self);

#endif
