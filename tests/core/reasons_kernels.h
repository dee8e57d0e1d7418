#ifndef TEST_REASONS_KERNELS_H
#define TEST_REASONS_KERNELS_H

#include <weft/reasons.h>

WEFT_KERNEL(fail_multiples, (weft_events, events), (uint32_t, of), (weft_reason, reason)) {
  WEFT_FOR_ELEMENTS(e, events.count)
    if (events.ids[e].event % of == 0) weft_fail_event_for(reason, e);
}

WEFT_KERNEL(fail_beyond, (uint32_t, events), (weft_reason, reason)) {
  WEFT_FOR_ELEMENTS(i, 1) weft_fail_event_for(reason, events);
}

WEFT_KERNEL(copy_numbers, (weft_events, events), (uint64_t *, values)) {
  WEFT_FOR_ELEMENTS(e, events.count) values[e] = events.ids[e].event;
}

WEFT_KERNEL(count_passed, (weft_events, events), (uint64_t *, count)) {
  WEFT_FOR_ELEMENTS(e, events.count) weft_atomic_add(count, (uint64_t)events.passed[e]);
}

#endif
