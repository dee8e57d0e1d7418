#include <weft/internal/expression_types.h>

extern const weft_module_type select_type, define_type, cut_type, concat_type, histogram_type;

const weft_module_type *const weft_expression_types[] = {&select_type, &define_type,    &cut_type,
                                                         &concat_type, &histogram_type, NULL};
