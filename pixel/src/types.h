#ifndef PIXEL_TYPES_H
#define PIXEL_TYPES_H

#include <weft/module.h>

extern const weft_module_type pixel_cabling_type, pixel_gains_type, pixel_unpack_type,
    pixel_cluster_type;

#endif
