#include <weft/module.h>

extern const weft_module_type count_type, find_type, lookup_type;

WEFT_PLUGIN(&count_type, &find_type, &lookup_type);
