/* Finds the mistakes in a module type that the compiler cannot. Each is WEFT_ERROR_MISUSE. */
#ifndef WEFT_CORE_DECLARATION_H
#define WEFT_CORE_DECLARATION_H

#include <weft/module.h>

weft_status declaration_check(const weft_module_type *type);

/* The one check of a port and its schema, whether it is declared or added in `create`. Of the
 * field it needs the name, kind, schema and extent. */
weft_status declaration_check_port(const weft_module_type *type, const weft_field *port);

/* For a filter's first output. `schema` is null if it has none. */
weft_status declaration_check_decisions(const weft_schema *schema, weft_extent extent);

#endif
