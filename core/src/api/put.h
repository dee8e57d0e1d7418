/* What the calls that put outputs share. */
#ifndef WEFT_CORE_PUT_H
#define WEFT_CORE_PUT_H

#include "api/context.h"

product_instance *output_instance(const weft_context *ctx, const weft_port *port);

/* Checks that the module may put this output now. */
weft_status output_open(weft_context *ctx, weft_port *port, bool opaque,
                        product_instance **instance);

/* Readers rely on what an output declares. `like` is null for rows of its own. */
weft_status output_expect_rows(weft_context *ctx, const weft_port *port, const weft_port *like);

/* The table shares `offsets`, or has its own if that is null. */
weft_status output_put(weft_context *ctx, weft_port *port, uint64_t capacity, uint32_t *offsets,
                       weft_table **table);

/* `what` is "rows" or "values". */
weft_status output_check_size(const weft_port *port, uint64_t count, const char *what);

/* Each of these fails with WEFT_ERROR_MISUSE, naming `call`, unless the module has put the table.
 */
weft_status output_table(weft_context *ctx, const char *call, weft_port *port,
                         table_buffer **table);
weft_status output_list(weft_context *ctx, const char *call, weft_port *port, uint32_t column,
                        weft_column_data **list);

/* A view does not know its port, so its list is found by the address of the starts. */
weft_status output_find_list(weft_context *ctx, const char *call, const uint32_t *start,
                             weft_port **port, uint32_t *column);

#endif
