/* A plugin with two types, and the flaw that the build chooses. */
#include <weft/module.h>

static const weft_module_type first = {.name = "first", .kind = WEFT_SERVICE};

#ifdef FLAW_name
static const weft_module_type second = {.name = "first", .kind = WEFT_SERVICE};
#else
static const weft_module_type second = {.name = "second", .kind = WEFT_SERVICE};
#endif

#ifdef FLAW_abi
#undef WEFT_ABI
#define WEFT_ABI 999
#endif

#ifdef FLAW_entry
#define weft_plugin_entry something_else
#endif

WEFT_PLUGIN(&first, &second);
