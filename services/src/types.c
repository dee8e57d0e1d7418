#include <weft/internal/services_types.h>

const weft_module_type *const weft_services_types[] = {
    NULL,
};
