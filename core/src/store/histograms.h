/* What sets a histogram apart from other accumulators: it is filled through a view with its axes,
 * and its part on a device is a longer table. That has several copies of the bins, then a word that
 * a wrong fill sets, then the lookup of each axis. */
#ifndef WEFT_CORE_HISTOGRAMS_H
#define WEFT_CORE_HISTOGRAMS_H

#include <weft/histogram.h>

#include "store/store.h"

/* Before its parts are made: gives the entry its view. */
weft_status histogram_begin(store *self, const product *of);

/* A store_filler for its part on a device. */
weft_status histogram_make_part(const store_entry *entry, device_table *part,
                                const scoped_allocator *in, weft_stream *stream);

weft_histogram_out histogram_view(const store *self, const product *of, const weft_table *part);

/* Adds a part that is in host memory, or has been copied there. */
void histogram_add_part(store *self, const product *of, weft_table *sum, const weft_table *part);

/* After all parts are added: fails if a fill did not suit the histogram. */
weft_status histogram_check_fills(const store *self, const product *of);

#endif
