#include <weft/module.h>

extern const weft_module_type hits_type, pairs_type;

WEFT_PLUGIN(&hits_type, &pairs_type);
