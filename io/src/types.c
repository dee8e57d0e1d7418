#include <weft/internal/io_types.h>

extern const weft_module_type discard_type;

const weft_module_type *const weft_io_types[] = {
    &discard_type,
    NULL,
};
