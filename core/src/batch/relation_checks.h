/* What only a batch can show about how tables relate. graph/relations.h checks the rest at set-up.
 */
#ifndef WEFT_CORE_RELATION_CHECKS_H
#define WEFT_CORE_RELATION_CHECKS_H

#include "batch/attempt.h"

/* Before a module is called. Fails if a source's tables that must share their rows do not. Warns of
 * inputs that share them but for a filter, where the producer has not declared that. */
weft_status check_input_rows(attempt *self, const step *reader);

/* After a module has published, in a job on `sim`: fails if a link is out of range. It blocks. */
weft_status check_links(attempt *self, const step *producer);

#endif
