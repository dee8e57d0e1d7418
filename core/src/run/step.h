/* Taking one module through one attempt. Failures go to slot_fail(). */
#ifndef WEFT_CORE_STEP_H
#define WEFT_CORE_STEP_H

#include "run/slot.h"

/* step.c */

/* Finds which events pass, and puts the module's inputs in place. They must be ready. */
weft_status step_prepare(slot *owner, step *self);

/* Goes as far as it can without waiting. */
void step_advance(slot *owner, step *self);

/* inputs.c */
bool step_inputs_ready(const slot *owner, const step *self);
weft_status step_choose_events(slot *owner, step *self);
weft_status step_gather_inputs(slot *owner, step *self);

/* The attempt's events in the module's own memory. */
weft_status step_events(slot *owner, step *self, weft_events *events);

/* Whether the host has the decisions of all filters on an input and on its module. */
bool input_is_decided(const slot *owner, const weft_port *input);

/* Queues the dropping of the events that they reject, on the device where `*table` was made. */
weft_status input_select_at_producer(slot *owner, const weft_port *input, lane *on,
                                     const weft_table **table);

/* outputs.c */

/* Gives the attempt its part of what the source put while reading. */
weft_status step_take_batch_products(slot *owner, step *self);

/* Checks that the module put everything, and makes that ready for its consumers. */
weft_status step_publish(slot *owner, step *self);

/* downloads.c */

/* Moves the module's products that have a keeper, or those that have none, towards the host.
 * Returns whether all that should have arrived. */
bool step_download(slot *owner, step *self, bool with_keeper);

/* each_event.c: the hook that stands in for a module's `each_event`. */
weft_status call_for_each_event(weft_context *ctx);

#endif
