/* Inflates chunks on a module's device, and undoes their shuffle. */
#ifndef WEFT_IO_INFLATION_H
#define WEFT_IO_INFLATION_H

#include "inflate_kernels.h"

#include <weft/context.h>

/* `tasks` is host scratch memory, and complete but for `marks` and `plain`. Once the work is done,
 * `*verdicts` has an inflate_verdict for each. */
weft_status inflation_start(weft_context *ctx, inflate_task *tasks, uint32_t count,
                            uint8_t **verdicts);

#endif
