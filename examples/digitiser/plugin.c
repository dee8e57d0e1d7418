#include <weft/module.h>

extern const weft_module_type source_type, baseline_type;

WEFT_PLUGIN(&source_type, &baseline_type);
