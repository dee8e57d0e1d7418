/* Writes events in Patatrack's format or as FRD. */
#ifndef PIXEL_EVENT_FILE_H
#define PIXEL_EVENT_FILE_H

#include "packer.h"

#include <stdio.h>

/* Stops early if `file` has an error, which the caller checks. */
weft_status pixel_write_events(FILE *file, const pixel_sample *sample, const uint32_t *chips);

#endif
