#ifndef WEFT_TEST_RELATION_KERNELS_H
#define WEFT_TEST_RELATION_KERNELS_H

#include <weft/kernel.h>
#include <weft/table.h>

#define LINK_COLUMNS(X) X(row_of(hits), last) X(list(row_of(hits)), all)
WEFT_TABLE(links, LINK_COLUMNS);

/* Each event links to its last hit, and lists that and the row `beyond` after it. */
WEFT_KERNEL(link_to_last, (const uint32_t *, offsets), (int32_t, beyond), (links_out, out)) {
  WEFT_FOR_GROUPS(e, out.events) {
    WEFT_ONCE {
      int32_t last = (int32_t)(offsets[e + 1] - offsets[e]) - 1;
      out.last[e] = out.all.values[2 * e] = last;
      out.all.values[2 * e + 1] = last + beyond;
      out.all.start[e] = 2 * e;
      out.all.length[e] = 2;
    }
  }
}

#endif
