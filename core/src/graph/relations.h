/* How a module's tables relate: which share their rows, and which table a link points into. These
 * calls only read the graph. */
#ifndef WEFT_CORE_RELATIONS_H
#define WEFT_CORE_RELATIONS_H

#include "graph/graph.h"

/* The product whose rows these are, if filters are left aside. */
const product *rows_root(const row_origin *rows);

/* Whether two inputs have the same rows but for a filter. If so, sets the message to say that. */
bool rows_differ_by_filter(const weft_port *a, const row_origin *a_rows, const weft_port *b,
                           const row_origin *b_rows);

/* Whether only the data can show that an input has the rows that it must: a file's tables do not
 * say which of them share rows. */
bool rows_are_unproven(const weft_port *input);

/* The product that a link in this column points into, or null if that is not known. */
const product *link_target(const product *of, const weft_column *column);

/* The input of the same module that has the rows which that link of an input needs, or null. */
const weft_port *link_target_input(const weft_port *input, const weft_column *column);

/* Fails with WEFT_ERROR_CONFIG, naming the modules, if a module's inputs break what it declares. */
weft_status relations_check(const node *reader);

/* Calls `warn` with the message set, for each wiring of the module that is likely a mistake. */
void relations_warn(const node *reader, void (*warn)(void *data, const node *reader), void *data);

#endif
