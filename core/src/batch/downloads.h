/* Bringing a device's products to the host. A copy from one backend to another goes through
 * there too. A slot has one device of each, so nothing moves between the GPUs of a job. */
#ifndef WEFT_CORE_DOWNLOADS_H
#define WEFT_CORE_DOWNLOADS_H

#include "batch/attempt.h"

/* Moves the products of a step that is done towards the host, as far as it can without waiting.
 * It takes either those whose download waits for an output's filters, or the others. Returns
 * whether they have all arrived. Failures go to the attempt. */
bool downloads_advance(attempt *self, const step *producer, bool filtered);

#endif
