#include "types.h"

#include <weft/internal/pixel_types.h>

const weft_module_type *const weft_pixel_types[] = {
    &pixel_cabling_type, &pixel_gains_type, &pixel_unpack_type, &pixel_cluster_type, NULL,
};
