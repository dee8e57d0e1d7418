/* A module type's declaration as JSON, from which `weft describe` also prints its text. */
#ifndef WEFT_APP_DECLARATIONS_H
#define WEFT_APP_DECLARATIONS_H

#include <jansson.h>
#include <weft/module.h>

json_t *declaration_json(const weft_module_type *type);

#endif
