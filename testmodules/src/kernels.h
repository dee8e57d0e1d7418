/* The kernels of the test modules. Host implementations work the same results out by themselves. */
#ifndef WEFT_TESTMODULES_KERNELS_H
#define WEFT_TESTMODULES_KERNELS_H

#include <weft/events.h>
#include <weft/kernel.h>
#include <weft/testmodules.h>

enum { FIRST_HIT_PER_EVENT = 10000, SAMPLE_ROOM = 3 };

WEFT_KERNEL(delay, (uint32_t, microseconds)) {
  WEFT_FOR_ELEMENTS(i, 1) weft_sleep(microseconds);
}

WEFT_KERNEL(trap, (uint32_t, lanes)) {
  WEFT_FOR_ELEMENTS(i, lanes) weft_trap();
}

/* Without `in`, it starts from the events' numbers. `other` may be null too. */
WEFT_KERNEL(scale, (const weft_event_id *, ids), (const uint64_t *, in), (const uint64_t *, other),
            (uint64_t, times), (uint64_t, plus), (uint32_t, count), (uint64_t *, out)) {
  WEFT_FOR_ELEMENTS(e, count) {
    out[e] = (in ? in[e] : ids[e].event) * times + plus + (other ? other[e] : 0);
  }
}

WEFT_KERNEL(flip_bit, (uint64_t *, values), (uint32_t, index)) {
  WEFT_FOR_ELEMENTS(i, 1) values[index] ^= 1;
}

WEFT_KERNEL(grow, (test_values_out, out), (uint64_t, target), (uint32_t *, short_of_it)) {
  WEFT_FOR_ELEMENTS(e, out.events) {
    if (out.value[e] < target) out.value[e] = 2 * out.value[e] + 1;
    if (out.value[e] < target) weft_atomic_add(short_of_it, 1u);
  }
}

WEFT_KERNEL(add_table, (test_values, in), (test_values, table), (test_values_out, out)) {
  WEFT_FOR_GROUPS(e, in.events) {
    WEFT_LOCAL uint64_t sum;
    WEFT_ONCE sum = in.value[e];
    WEFT_FOR_LANES(r, table.capacity) weft_atomic_add(&sum, table.value[r]);
    WEFT_ONCE out.value[e] = sum;
  }
}

/* It counts for events that did not pass as well: dropping their rows is the framework's job. */
WEFT_KERNEL(count_hits, (test_values, in), (uint32_t, modulo), (uint32_t *, counts)) {
  WEFT_FOR_ELEMENTS(e, in.events) counts[e] = (uint32_t)(in.value[e] % modulo);
}

/* The lists lie in falling order, with gaps. */
WEFT_KERNEL(fill_hits, (weft_events, events), (const uint32_t *, first), (test_hits_out, out)) {
  WEFT_FOR_GROUPS(e, out.events) {
    WEFT_FOR_LANES(r, out.offsets[e + 1] - out.offsets[e]) {
      uint32_t row = first[e] + r, start = (out.capacity - 1 - row) * SAMPLE_ROOM;
      out.value[row] = events.ids[e].event * FIRST_HIT_PER_EVENT + r;
      out.samples.start[row] = start;
      out.samples.length[row] = r % SAMPLE_ROOM;
      for (uint32_t s = 0; s < r % SAMPLE_ROOM; s++) out.samples.values[start + s] = r + s;
    }
  }
}

WEFT_KERNEL(sum_hits, (test_hits, hits), (test_values_out, by_hit), (test_values_out, by_event)) {
  WEFT_FOR_GROUPS(e, hits.events) {
    WEFT_LOCAL uint64_t total;
    WEFT_ONCE total = 0;
    WEFT_FOR_LANES(r, hits.offsets[e + 1] - hits.offsets[e]) {
      uint32_t row = hits.offsets[e] + r;
      uint64_t sum = hits.value[row];
      for (uint32_t s = 0; s < hits.samples.length[row]; s++)
        sum += hits.samples.values[hits.samples.start[row] + s];
      by_hit.value[row] = sum;
      weft_atomic_add(&total, sum);
    }
    WEFT_ONCE by_event.value[e] = total;
  }
}

WEFT_KERNEL(fill_bins, (weft_events, events), (test_values, in), (test_values_out, bins)) {
  WEFT_FOR_ELEMENTS(e, in.events) {
    if (events.passed[e]) weft_atomic_add(&bins.value[in.value[e] % bins.capacity], (uint64_t)1);
  }
}

WEFT_KERNEL(digest_values, (weft_events, events), (test_values, in), (uint64_t *, digest)) {
  WEFT_FOR_ELEMENTS(i, 1) {
    for (uint32_t e = 0; e < in.events; e++)
      if (events.passed[e]) *digest = *digest * 31 + in.value[e];
  }
}

#endif
