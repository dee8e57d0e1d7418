/* Clustering on one CPU thread. */
#ifndef PIXEL_CLUSTER_SERIAL_H
#define PIXEL_CLUSTER_SERIAL_H

#include "rules.h"

#include <weft/context.h>

/* Fills both tables, which have a row for each digi. Takes scratch memory from `ctx`. */
weft_status pixel_cluster_serially(weft_context *ctx, const pixel_cluster_input *input,
                                   const pixel_members_out *members,
                                   const pixel_clusters_out *clusters);

#endif
