/* What a module declares of how its tables relate. */
#ifndef WEFT_INTERNAL_RELATIONS_H
#define WEFT_INTERNAL_RELATIONS_H

#include <weft/ports.h>

/* Whether `.like` says that two ports of a module have the same rows, directly or through others.
 */
bool weft_ports_are_alike(const weft_port *a, const weft_port *b);

#endif
