#ifndef WEFT_INTERNAL_EXPRESSION_TYPES_H
#define WEFT_INTERNAL_EXPRESSION_TYPES_H

#include <weft/module.h>

/* This package's module types. Ends with null. */
extern const weft_module_type *const weft_expression_types[];

#endif
