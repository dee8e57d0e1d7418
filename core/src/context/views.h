#ifndef WEFT_CORE_VIEWS_H
#define WEFT_CORE_VIEWS_H

#include "context/context.h"

/* Fills a struct that WEFT_TABLE declared with `schema`, which the table fits. */
void view_fill(void *view, const weft_schema *schema, const weft_table *table);

/* Fails with WEFT_ERROR_MISUSE unless the port is one of the module's own, of that use. */
weft_status port_expect(const weft_context *ctx, const weft_port *port, port_use use);

#endif
