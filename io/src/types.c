#include <weft/internal/io_types.h>

extern const weft_module_type discard_type;
extern const weft_module_type raw_file_type;

const weft_module_type *const weft_io_types[] = {
    &discard_type,
    &raw_file_type,
    NULL,
};
