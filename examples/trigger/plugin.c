#include <weft/module.h>

extern const weft_module_type hits_type, doublets_type, quadruplets_type, fit_type;

WEFT_PLUGIN(&hits_type, &doublets_type, &quadruplets_type, &fit_type);
