/* Bringing a module its inputs: in its memory, in order on its stream, and only for its events.
 * Copies to a device are made here, by the first module there that reads the product. */
#ifndef WEFT_CORE_INPUTS_H
#define WEFT_CORE_INPUTS_H

#include "batch/attempt.h"

/* Whether all that the module reads, its filters too, has been made and can be brought to it. */
bool inputs_are_ready(const attempt *self, const node *module);

/* Fills the step's `inputs`. */
weft_status inputs_gather(attempt *self, step *reader);

/* The attempt's events in the module's own memory. */
weft_status inputs_events(attempt *self, step *reader, weft_events *events);

/* Whether the host has the decisions of all filters on an input and on its module. */
bool input_is_decided(const attempt *self, const weft_port *input);

/* Queues the dropping of the events that they reject, on the device where `*table` was made. */
weft_status input_select_at_producer(attempt *self, const weft_port *input, slot_stream *on,
                                     const weft_table **table);

#endif
