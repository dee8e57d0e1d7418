/* The results that are histograms, under /histograms in the schema of Scikit-HEP's UHI. */
#ifndef WEFT_IO_HISTOGRAMS_H
#define WEFT_IO_HISTOGRAMS_H

#include "results.h"

#define HISTOGRAMS_PATH "/histograms"

/* Fills an empty group. */
weft_status histogram_write(hid_t group, const weft_result *result, bool compress);

/* Gives the result its binning and table, from the group at `path`. */
weft_status histogram_read(hid_t file, const char *path, arena *memory, weft_result *result);

#endif
