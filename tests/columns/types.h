#ifndef TEST_COLUMNS_TYPES_H
#define TEST_COLUMNS_TYPES_H

#include <weft/module.h>

extern const weft_module_type drawn_type, drawn_conditions_type, copy_type;
extern const weft_module_type hit_maker_type, fitter_type, covariance_sum_type;

#endif
