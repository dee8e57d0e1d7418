#include <weft/weft.h>

#include <weft/internal/basics.h>
#include <weft/internal/expression_types.h>
#include <weft/internal/io_types.h>
#include <weft/internal/kinds.h>
#include <weft/internal/pixel_types.h>
#include <weft/internal/services_types.h>

extern const weft_module_type empty_type, count_filter_type, lumi_mask_type, prescale_type;
static const weft_module_type *const general_types[] = {&empty_type, &count_filter_type,
                                                        &lumi_mask_type, &prescale_type, NULL};

const char *weft_version(void) {
  return WEFT_VERSION;
}

weft_status weft_registry_add_builtins(weft_registry *registry) {
  const weft_module_type *const *packages[] = {general_types, weft_expression_types, weft_io_types,
                                               weft_pixel_types, weft_services_types};
  for (size_t i = 0; i < WEFT_COUNT_OF(packages); i++)
    for (const weft_module_type *const *type = packages[i]; *type; type++)
      WEFT_TRY(weft_registry_add_builtin(registry, *type));
  return WEFT_OK;
}
