#include <weft/internal/pixel_types.h>

const weft_module_type *const weft_pixel_types[] = {
    NULL,
};
